"""Each task reads new input by --separator, --no-header and --columns."""

import pytest

TOKENS = "The DT B-NP\ndog NN I-NP\nran VBD O\n\n" * 4
FLAGS = ("--separator", ":", "--no-header", "--columns")

# For each task: what to ingest, that file, a new row, its columns and its label.
TASKS = {
    "text": (
        "documents",
        "text,label\n" + "good,a\nbad,b\n" * 4,
        "b:good:bad",
        "label,_,text",
        "b",
    ),
    "table": ("table", "u,v,label\n" + "x,y,a\ny,x,b\n" * 4, "b:x:y", "label,v,u", "b"),
    "elision": ("stems", "alom,1\nhalom,1\npad,0\nkapad,0\n", "1:malom", "label,stem", "1"),
    "tag": ("conll", TOKENS, "VBD:ran", "tag,form", "VBD"),
    "chunk": ("conll", TOKENS, "O:VBD:ran", "chunk,tag,form", "O"),
}


def check(cli, model, file, columns, label):
    predicted = cli.json("predict", model, file, *FLAGS, columns)
    assert [row["label"] for row in predicted] == [label]
    assert cli.json("explain", "prediction", model, file, *FLAGS, columns)["label"] == label


@pytest.mark.parametrize("task", TASKS)
def test_predict_score_and_explain(cli, write, tmp_path, task):
    kind, training, row, columns, label = TASKS[task]
    cli("ingest", kind, write("training", training))
    if task != kind:
        cli("features", task)
    cli("train", task, "--out", model := tmp_path / "m")
    check(cli, model, file := write("new", f"{row}\n"), columns, label)
    assert cli.json("score", file, "--model", model, *FLAGS, columns)["accuracy"] == 100


def test_words(pos, cli, write, tmp_path):
    pos.train("pos", model := tmp_path / "m")
    check(cli, model, file := write("new", "noun:w1\n"), "label,word", "noun")
    assert cli.json("score", file, "--model", model, *FLAGS, "label,word")["accuracy"] == 100


def test_a_label_column_is_not_passed_over(pos, cli, write, tmp_path):
    pos.train("pos", model := tmp_path / "m")
    command = ("score", write("new.csv", "word,pos,gold\nw1,verb,noun\n"), "--model", model)
    assert "takes no --label" in cli.error(*command, "--label", "gold")
    assert cli.json(*command, "--columns", "word,_,label")["accuracy"] == 100


def test_cells_of_a_query(store, cli, write, tmp_path):
    store.features_sql("select n as instance, n % 2 as label, n % 2 as feature from range(8) t(n)")
    store.train("sql", model := tmp_path / "m")
    check(cli, model, write("new", "1:0\n"), "feature,instance", "1")


def test_svmlight_has_no_layout_to_overrule(store, cli, write, tmp_path):
    store.ingest_svmlight(file := write("rows", "1 1:1\n0 2:1\n" * 3))
    store.train("svmlight", model := tmp_path / "m")
    assert "Leave out --separator" in cli.error("predict", model, file, "--no-header")


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("good\tfine film\nbad\tdull film\ngood\tfine cast\nbad\tdull cast\n", ()),
        ("fine film\ndull film\nfine cast\ndull cast\n", ("--columns", "text")),
        ("fine film\ndull, a film\nfine cast\ndull cast\n", ("--columns", "text")),
        ("a fine film\ndull film\nfine cast\na very dull cast\n", ("--no-header",)),
    ],
)
def test_texts_with_no_header(cli, store, write, tmp_path, text, flags):
    store.ingest_documents(write("old.csv", "text,label\n" + "fine,good\ndull,bad\n" * 3))
    store.features_text()
    store.train("text", model := tmp_path / "m")
    predicted = cli.json("predict", model, write("new.tsv", text), *flags)
    assert [row["label"] for row in predicted] == ["good", "bad"] * 2


def test_columns_that_could_be_anything_are_asked_about(cli, texts, write):
    file = write("new.csv", "1,fine,7\n2,dull,8\n")
    assert "Call it text, with --columns" in cli.error("predict", texts, file)
    assert "the file has 3" in cli.error("predict", texts, file, "--columns", "text")


def test_a_choice_between_columns_of_texts_is_stated(cli, texts, write):
    cli("predict", texts, write("new.csv", "comment,review\ndull,fine\n"))
    assert "the texts are the column 'review'" in cli.err


def test_quotes_join_lines_of_texts_only_in_csv(cli, texts, write):
    lines = '"so it begins\nplain\nat 12"\nfine\n'
    command = ("predict", texts, write("new", lines), "--columns", "text")
    assert "a quote opens here and closes in line 3" in cli.error(*command)
    assert len(cli.json(*command, "--separator", "tab")) == 4
    assert len(cli.json(*command, "--separator", "comma")) == 2
    assert len(cli.json("predict", texts, write("new.csv", f"text\n{lines}"))) == 2
