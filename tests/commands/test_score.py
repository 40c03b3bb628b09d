import numpy as np
import polars as pl
import pytest

import fsel
from fsel.runtime.errors import FselError


def test_a_model_scores_as_evaluate_does(store, write, tmp_path):
    rng = np.random.default_rng(0)
    for split in ("train", "test"):
        y = rng.integers(0, 2, 200) * rng.integers(0, 2, 200)
        table = pl.DataFrame({"size": rng.normal(y), "label": np.array(["no", "yes"])[y]})
        store.ingest_table(file := write(f"{split}.csv", table.write_csv()), split=split)
    store.train("table", model := tmp_path / "m")
    expected, found = store.evaluate("table"), store.score(file, model=model)
    assert 50 < found["accuracy"] < 100
    assert all(found[key] == expected[key] for key in ("accuracy", "precision", "recall", "f1"))


def test_predictions_alone_cannot_be_scored(cli, texts, write):
    file = write("new.csv", "text,label\nfine,good\ndull,good\n")
    assert cli.json("score", file, "--model", texts)["accuracy"] == 50
    assert "--model" in cli.error("score", write("out.tsv", cli("predict", texts, file)))


@pytest.mark.parametrize(
    ("gold", "predicted", "f1"),
    [
        ("1-NP 1-NP", "B-NP E-NP", 0),
        ("B-NP E-NP B-NP E-NP", "B-NP I-NP I-NP E-NP", 0),
        ("B E B E", "B I I E", 0),
        ("B-NP I-NP O B-NP", "B-NP E-NP O S-NP", 100),
        ("B-NP I-NP O B-VP", "I-NP I-NP O I-NP", 50),
    ],
)
def test_score(write, gold, predicted, f1):
    lines = (f"w {a} {b}\n" for a, b in zip(gold.split(), predicted.split(), strict=True))
    assert fsel.score(write("tagged", "".join(lines)))["f1"] == f1


def test_a_chunk_ends_with_its_sentence(write):
    assert fsel.score(write("tagged", "a I-NP I-NP\n\nb I-NP B-NP\n"))["correct"] == 2


def test_score_reproduces_conlleval(corpora):
    found = fsel.score(corpora / "conll2000" / "conlleval-input.txt")
    line = "precision: {precision:6.2f}%; recall: {recall:6.2f}%; FB1: {f1:6.2f}"
    ours = [
        "processed {tokens} tokens with {phrases} phrases; found: {found} phrases; correct: {correct}.".format(
            **found
        ),
        ("accuracy: {accuracy:6.2f}%; " + line).format(**found),
        *(("{class:>17}: " + line + "  {found}").format(**each) for each in found["per_class"]),
    ]
    assert ours == (corpora / "conll2000" / "conlleval-result.txt").read_text().splitlines()


@pytest.mark.parametrize(
    "text",
    [
        "n n\nv n\nv v\nv v\n",
        "gold,predicted\nn,n\nv,n\nv,v\nv,v\n",
        "Results\nPredicted;Gold;Note\nn;n;x\nn;v;x\nv;v;x\nv;v;x\n",
    ],
)
def test_score_reads_a_header(write, text):
    found = fsel.score(write("scored.csv", text))
    assert (found["tokens"], found["accuracy"]) == (4, 75)
    assert [(c["class"], c["support"]) for c in found["per_class"]] == [("n", 1), ("v", 3)]


def test_score_takes_one_file(write):
    write("both/a", "n n\n")
    with pytest.raises(FselError, match="one file"):
        fsel.score(write("both/b", "n v\n").parent)


@pytest.mark.parametrize(
    ("text", "accuracy", "classes"),
    [
        ("I I\nE I\nE E\nI I\n", 75, ["E", "I"]),
        ("I O\nO O\n", 50, ["I", "O"]),
        ("B-cell B-cell\nB-cell T-cell\n", 50, ["B-cell", "T-cell"]),
        ("Polish polish\npolish polish\n", 50, ["Polish", "polish"]),
        ("1 1.0\n0 1.0\n", 50, ["0", "1"]),
        ("truth,mine\n" + "a,a\nb,a\n" * 10, 50, ["a", "b"]),
    ],
)
def test_classes_are_scored_as_they_are_written(write, text, accuracy, classes):
    found = fsel.score(write("scored", text))
    assert (found["accuracy"], found.phrases) == (accuracy, None)
    assert [each["class"] for each in found["per_class"]] == classes


def test_types_that_differ_in_case_are_errors_with_a_warning(write, caplog):
    assert fsel.score(write("tagged", "a B-person B-PERSON\nb O O\n"))["f1"] == 0
    assert "'PERSON' and 'person' count as different" in caplog.text


def test_an_inner_layer_is_not_taken_for_the_truth(write):
    file = write("tagged", "1\tBonn\tB-ORG\tB-LOC\tB-ORG\n2\tCollege\tI-ORG\tO\tI-ORG\n")
    with pytest.raises(FselError, match=r"column 3 .* or column 4"):
        fsel.score(file)
    assert fsel.score(file, columns="_,_,gold,_,predicted")["f1"] == 100
    assert fsel.score(file, columns="_,_,outer,inner,predicted", label="inner")["f1"] == 0


@pytest.mark.parametrize(
    ("other", "classes", "accuracy"), [("rest", (), 50), ("nap", "work,rest", 100)]
)
def test_only_a_made_up_rest_takes_in_other_labels(
    store, write, tmp_path, other, classes, accuracy
):
    store.ingest_table(write("train.csv", "place,label\n" + f"desk,work\nbed,{other}\n" * 10))
    store.train("table", model := tmp_path / "m", classes=classes)
    file = write("new.csv", "place,label\ndesk,work\nbed,dream\n")
    assert store.score(file, model=model)["accuracy"] == accuracy


def test_columns_that_share_no_label_are_refused(write):
    with pytest.raises(FselError, match="share no value"):
        fsel.score(write("scored", "a a checked\nb b checked\n" * 5))


def in_splits(column):
    """The word tells the label in the train split, and the opposite in the test split."""
    train = "train,good,pos\ntrain,bad,neg\n" * 4
    return f"split,{column},label\n{train}dev,good,pos\ntest,good,neg\ntest,bad,pos\ntest,bad,neg\n"


def test_of_documents_in_splits_only_the_test_split_is_scored(cli, write, tmp_path):
    cli("ingest", "documents", file := write("all.csv", in_splits("text")))
    cli("features", "text")
    cli("train", "text", "--out", model := tmp_path / "m")
    scores = cli.json("score", file, "--model", model)
    assert (scores["tokens"], round(scores["accuracy"])) == (3, 33)
    assert "Only the test split is scored, and not train or dev" in cli.err
    for name in ("train/pos/1", "train/neg/1", "dev/pos/1"):
        write(f"set/{name}", "good")
    assert cli("score", tmp_path / "set", "--model", model).startswith("1 instances\naccuracy 100")


def test_of_a_table_in_splits_only_the_test_split_is_scored(cli, write, tmp_path):
    cli("ingest", "table", file := write("all.csv", in_splits("word")))
    cli("train", "table", "--out", model := tmp_path / "m")
    scores = cli.json("score", file, "--model", model)
    assert (scores["tokens"], round(scores["accuracy"])) == (3, 33)
    unlabelled = write("new.csv", "word,label\ngood,pos\nbad,NA\n")
    assert "line 3: this row has no label" in cli.error("score", unlabelled, "--model", model)


@pytest.mark.parametrize(
    ("kind", "text"), [("conll", "Mira B-PER\nleft O\n\n"), ("svmlight", "1 1:1\n0 2:1\n")]
)
def test_training_files_are_not_scored_along_with_test_files(cli, write, tmp_path, kind, text):
    test = write("set/x.testb", text)
    cli("ingest", kind, write("set/x.train", text * 4))
    if kind == "conll":
        cli("features", "chunk", "--name", "x")
    cli("train", "x" if kind == "conll" else kind, "--out", model := tmp_path / "m")
    scores = cli.json("score", test, "--model", model)
    assert (scores["tokens"], scores["accuracy"]) == (2, 100)
    if kind == "conll":
        assert cli.json("score", test.parent, "--model", model) == scores
    else:
        assert "several splits (train, test)" in cli.error("score", test.parent, "--model", model)


def test_of_a_corpus_with_a_column_of_splits_only_the_test_split_is_scored(cli, write, tmp_path):
    training = "Mira\tB-PER\ttrain\nleft\tO\ttrain\n\n" * 4
    file = write("all.tsv", f"word\tner\tsplit\n{training}Mira\tO\ttest\nleft\tO\ttest\n")
    cli("ingest", "conll", file)
    cli("features", "chunk")
    cli("train", "chunk", "--out", model := tmp_path / "m")
    scores = cli.json("score", file, "--model", model)
    assert (scores["tokens"], scores["accuracy"]) == (2, 50)


@pytest.mark.parametrize("mark", ["B", "E"])
def test_what_predict_wrote_for_iob1_or_ioe1_scores_as_the_model_does(store, write, tmp_path, mark):
    two = {"B": "cats NN I-NP\nfish NN B-NP", "E": "cats NN E-NP\nfish NN I-NP"}[mark]
    sentence = f"the DT I-NP\ndog NN I-NP\ngives VB O\n{two}\n. . O\n\n"
    store.ingest_conll(write("train", sentence * 20))
    store.features_chunk()
    store.train("chunk", model := tmp_path / "m")
    file = write("new", sentence * 3 + sentence.replace("gives VB O", "gives VB I-NP"))
    tagged = write("tagged", "\n".join(store.predict(model, file)["line"]))
    found, expected = store.score(tagged), store.score(file, model=model)
    assert found.accuracy == expected.accuracy > 85
    assert found.f1 == expected.f1 < 100
