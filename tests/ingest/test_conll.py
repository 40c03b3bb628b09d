import lzma

import pytest

from fsel import FselError
from tests.support.corpora import conllu, stored_tokens
from tests.support.limits import capped


@pytest.mark.parametrize(
    "text",
    [
        "The DT B-NP\n# # I-NP\n\nrose VBD O\n",
        "\ufeff-DOCSTART- -X- O\r\n\r\nThe  DT B-NP \r\n# # I-NP\r\n\r\n\r\nrose VBD o",
        "form\tpos\tgold\t\nThe\tDT\tB-NP\t\n#\t#\tI-NP\t\n\t\t\nrose\tVBD\tO\t\n",
        "My corpus\nCHUNK;WORD;TAG\nB-NP;The;DT\nI-NP;#;#\n;;\nO;rose;VBD\n",
        "# global.columns = ID FORM XPOS X:CHUNK\n"
        + conllu("1 The DT B-NP", "2 # # I-NP", "", "1 rose VBD O"),
    ],
)
def test_columns_as_people_save_them(store, write, text):
    report = store.ingest_conll(write("c", text))
    assert stored_tokens(store, "sentence, form, tag, chunk") == [
        (0, "The", "DT", "B-NP"),
        (0, "#", "#", "I-NP"),
        (1, "rose", "VBD", "O"),
    ]
    assert report["read"] == len(text.splitlines())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a DT B-NP\nb NN\nc NN O\n", "line 2: 2 columns where the other lines have 3"),
        ("a DT B-NP\nb NN X-NP\nc NN O\n", "line 2: 'X-NP' is not a chunk label"),
        (
            conllu("1 a a X _ _ 0 root _ _", "1 b b X _ _ 0 root _ _"),
            "line 2: '1' is not the next id",
        ),
        (conllu("1 a a X _ _ 7 root _ _"), "line 1: '7' is not the id of a head"),
        ("\n\n", "no sentences"),
        ("a\tDT\tB-NP\nb\t\tO\n", "line 2: 'b' has no tag"),
        ("word\tpos\tsize\n\t\tcm\na\tDT\t1\n", "line 2: '' has no tag"),
        ("word\tpos\n\tDT\n\tNN\n", "the column of words is empty"),
        ("pos\tner\nNC\tO\nVMI\tO\n", "line 1: no column is named form"),
        ("1 a O\n2 b O\n3 c O\n4 d O\n5 e O\n1 f O\n", "line 6: '1' is not the next id"),
    ],
)
def test_mistakes(store, write, text, message):
    with pytest.raises(FselError, match=message):
        store.ingest_conll(write("c", text))


def test_conllu_has_only_plain_tokens(store, write):
    blank = " _" * 8
    lines = (
        f"1-2 cannot{blank}",
        "1 can can AUX _ _ 0 root _ _",
        "2 not not PART _ _ 1 advmod _ _",
        f"2.1 go{blank}",
    )
    store.ingest_conll(write("c", "# text = cannot\n" + conllu(*lines)))
    assert stored_tokens(store, "form, head, relation") == [
        ("can", -1, "root"),
        ("not", 0, "advmod"),
    ]


def test_huntag_columns_with_kr_codes(store, write):
    store.ingest_conll(write("c", "A\ta/ART\tB-N_1\nházat\tház/NOUN<CAS<ACC>>\tE-N_1\n"))
    assert stored_tokens(store, "lemma, kr, chunk") == [
        ("a", "ART", "B-N_1"),
        ("ház", "NOUN<CAS<ACC>>", "E-N_1"),
    ]


def chain(length):
    return "".join(f"{n + 1}\ta\ta\tNOUN\t_\t_\t{n}\tnmod\t_\t_\n" for n in range(length))


FILES = {
    "dependencies": ("conll", "f", lambda: chain(2001), "limit of 2000 tokens"),
    "longest dependencies": ("conll", "f", lambda: chain(2000), "tokens=2000"),
}


@pytest.mark.parametrize("limit", FILES)
def test_a_file_at_a_limit(tmp_path, limit):
    reader, name, make, message = FILES[limit]
    assert message in capped(tmp_path, f"store.ingest_{reader}(file)", name, make())


def test_the_flags_overrule_the_guess(store, write):
    file = write("c", "word|tag|x\na b|c|y\n")
    store.ingest_conll(file, separator="|", no_header=True, columns="tag,form,_")
    assert stored_tokens(store, "form, tag") == [("tag", "word"), ("c", "a b")]
    with pytest.raises(FselError, match="3 columns where 2 are named"):
        store.ingest_conll(file, separator="|", no_header=True, columns="tag,form")
    with pytest.raises(FselError, match="no column is named form"):
        store.ingest_conll(file, separator="|", no_header=True, columns="a,b,c")


def test_any_name_is_safe(store, write):
    names = ["word", "pos", "Source", "*", "^a$", 'x"; --', "Gaz", "gaz", "line", "index"]
    store.ingest_conll(write("c", "\t".join(names) + "\nMira\tNNP\t" + "\t".join("abcdefgh")))
    columns = 'source, source_1, column4, _a_, "x""; --", Gaz, gaz_1, line_1, index'
    assert stored_tokens(store, columns) == [("conll", *"abcdefgh")]


def test_a_split_with_no_header_is_read_as_the_others(store, write):
    store.ingest_conll(write("a", "Mira B-PER B-name\nleft O O\n"), columns="form,chunk,gaz")
    store.ingest_conll(write("b", "Bonn B-LOC B-city\n"), split="test")
    assert stored_tokens(store, "chunk, gaz")[-1] == ("B-LOC", "B-city")
    store.ingest_conll(write("c", "Go VB O\n"), split="dev")
    assert ("Go", "VB", "O") in stored_tokens(store)


def test_the_spanish_entities(store, corpora):
    files = {"train": "train", "dev": "testa", "test": "testb"}
    reports = [store.ingest_conll(corpora / "ner" / f"esp.{files[x]}.xz", split=x) for x in files]
    assert [report["sentences"] for report in reports] == [8323, 1915, 1517]
    assert [report["tokens"] for report in reports] == [264_715, 52_923, 51_533]
    written = lzma.decompress((corpora / "ner" / "esp.train.xz").read_bytes()).decode()
    expected = [tuple(line.split(" ")) for line in written.split("\n") if line]
    assert stored_tokens(store)[:264_715] == expected


@pytest.mark.parametrize(
    ("command", "sentence"),
    [("conll", "{} B-PER\nleft O\n"), ("szeged", "(NP (Nc-sn {}))\n"), ("ptb", "{}/NN\n")],
)
@pytest.mark.parametrize("pattern", ["set/x.{}", "set/{}/x.txt", "set/{}.txt.gz"])
def test_files_are_in_the_splits_that_they_are_named_for(
    store, cli, write, tmp_path, command, sentence, pattern
):
    for name in ("train", "testa", "testb"):
        write(pattern.format(name), sentence.format(name))
    report = cli.json("ingest", command, tmp_path / "set")
    assert (report["sentences"], report["splits"]) == (3, {"train": 1, "dev": 1, "test": 1})
    firsts = "select form, split from tokens where position = 0 order by sentence"
    assert store.sql(firsts).rows() == [("train", "train"), ("testa", "dev"), ("testb", "test")]
    cli("ingest", command, tmp_path / "set", "--split", "train", "--replace")
    assert set(store.sql(firsts)["split"]) == {"train"}


def test_splits_given_together_are_as_if_given_one_by_one(store, write):
    train = write("train.txt", "word gaz ner\nMira name B-PER\nleft - O\n")
    test = write("test.txt", "Omar name B-PER\nsang - O\n")  # it inherits the names
    store.ingest_conll([test, train], name="together")
    store.ingest_conll(train, name="apart")
    store.ingest_conll(test, name="apart", split="test")
    query = "select * exclude source from tokens where source = '{}' order by sentence, position"
    assert store.sql(query.format("together")).equals(store.sql(query.format("apart")))


@pytest.mark.parametrize(
    ("command", "text"), [("conll", "Mira B-PER\nleft O\n"), ("table", "x,label\n1,a\n2,b\n")]
)
def test_a_test_file_is_not_pooled_with_one_of_no_split(cli, write, command, text):
    files = write("news.txt", text), write("news-test.txt", text)
    assert "is named for the test split, and this for none" in cli.error("ingest", command, *files)
    assert cli.json("ingest", command, *files, "--split", "train")["split"] == "train"


def test_topics_are_not_taken_for_splits(cli, write):
    def files(*names):
        return [write(f"{name}.txt", "Mira B-PER\nleft O\n") for name in names]

    topics = files("web_development", "software_testing")
    assert "for splits, or for topics" in cli.error("ingest", "conll", *topics)
    assert cli.json("ingest", "conll", *files("testület", "sport"))["split"] == "train"
    splits = cli.json("ingest", "conll", *files("x-dev", "x-test"), "--name", "x")["splits"]
    assert splits == {"dev": 1, "test": 1}


SPLIT_ROWS = "1,Mira,B-PER,test\n1,left,O,\n2,Omar,B-PER,train\n2,sang,O,train\n3,So,O,Train\n"


@pytest.mark.parametrize("name", ["split", "Set"])
def test_a_column_gives_the_splits(store, write, name):
    file = write("c.csv", f"sentence,word,ner,{name}\n{SPLIT_ROWS}")
    assert store.ingest_conll(file)["splits"] == {"train": 2, "test": 1}
    assert stored_tokens(store, "sentence, form, split") == [
        (0, "Omar", "train"),
        (0, "sang", "train"),
        (1, "So", "train"),
        (200_000_000, "Mira", "test"),
        (200_000_000, "left", "test"),
    ]
    assert store.ingest_conll(file, name="pooled", split="train")["split"] == "train"


@pytest.mark.parametrize(
    ("cell", "message"), [("train", "'Mira left' in no split, or in several"), ("x", "'x' in")]
)
def test_a_sentence_has_one_split(store, write, cell, message):
    rows = SPLIT_ROWS.replace("left,O,", f"left,O,{cell}")
    with pytest.raises(FselError, match=message):
        store.ingest_conll(write("c.csv", f"sentence,word,ner,split\n{rows}"))
