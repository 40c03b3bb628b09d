import zipfile

import pytest

from fsel import FselError
from tests.support.limits import capped
from tests.support.stores import rows

TREES = """\
*x* Copyright (C) nobody *x*
( (S (NP-SBJ-1 (NP (NNP New York)) (POS 's) (NN half))
     (VP (VBZ is) (NP=2 (-NONE- *T*-1)) (NP (-LRB- -LRB-) (CD 1\\/2)))) )
(ROOT (NP (NN Rain)))
"""


def test_trees(store, write):
    report = store.ingest_ptb(write("a.mrg", TREES))
    assert rows(store, "select sentence, form, tag, chunk from tokens") == [
        (0, "New York", "NNP", "B-NP"),
        (0, "'s", "POS", "I-NP"),
        (0, "half", "NN", "E-NP"),
        (0, "is", "VBZ", "O"),
        (0, "(", "-LRB-", "B-NP"),
        (0, "1/2", "CD", "E-NP"),
        (1, "Rain", "NN", "1-NP"),
    ]
    assert rows(store, "select label, first, last, parent from phrases where sentence = 0") == [
        ("S", 0, 5, None),
        ("NP", 0, 2, 0),
        ("NP", 0, 0, 1),
        ("VP", 3, 5, 0),
        ("NP", 4, 5, 3),
    ]
    assert (report["read"], report["dropped"], report["traces_dropped"]) == (4, {"banner": 1}, 1)


def test_tagged_text(store, write):
    text = "=====\n[ 1\\/2/CD cup/NN ]\n\nboiling/VBG|NN ./. ''/''\nStir/VB\n=====\nNow/RB\n"
    store.ingest_ptb(write("a.pos", text))
    tokens = "string_agg(form || '_' || tag, ' ' order by position)"
    assert rows(store, f"select {tokens} from tokens group by sentence order by sentence") == [
        ("1/2_CD cup_NN boiling_VBG|NN ._. ''_''",),
        ("Stir_VB",),
        ("Now_RB",),
    ]


def test_a_release_is_read_once(store, tmp_path):
    with zipfile.ZipFile(tmp_path / "release.zip", "w") as archive:
        archive.writestr("combined/a.mrg", "( (NP (NN Rain)) )")
        archive.writestr("combined/README", "Some (prose")
        archive.writestr("tagged/a.pos", "Rain/NN")
        archive.writestr("parsed/a.prd", "( (NP Rain) )")
    assert store.ingest_ptb(tmp_path / "release.zip")["tokens"] == 1


def test_splits_add_up_but_share_no_file(store, write):
    train = write("a.mrg", TREES)
    store.ingest_ptb(train)
    store.ingest_ptb(write("b.mrg", "(NP (NN Snow))"), split="test")
    counts = "select split, count(distinct sentence) from tokens group by rollup (split) order by 2"
    assert rows(store, counts) == [("test", 1), ("train", 2), (None, 3)]
    with pytest.raises(FselError, match="already in the train split"):
        store.ingest_ptb(train, split="dev")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.mrg", "( (NP (NN a)) )\n( (NP (NN b)\n", "line 2: .* never closed"),
        ("a.mrg", "( (NP (NN a) )\n( (NP (NN b)) )\n", "line 1: .* not closed"),
        ("a.mrg", "(NP (NN a))\n)", "line 2: this \\) closes nothing"),
        ("a.mrg", "(NP (NN a) b)", "'b' has no tag"),
        ("a.mrg", "(X " * 2000, "deeper than the limit"),
        ("a.prd", "( (NP a b) )", "no tags"),
        ("a.pos", "a/DT\nb\n", "line 2: 'b' is not word/TAG"),
    ],
)
def test_mistakes(store, write, name, text, message):
    with pytest.raises(FselError, match=message):
        store.ingest_ptb(write(name, text))


def test_the_penn_sample_equals_nltks(books, corpora):
    from nltk import Tree
    from nltk.tokenize import SExprTokenizer

    release = corpora / "penn" / "treebank.zip"
    with zipfile.ZipFile(release) as archive:
        texts = [archive.read(n).decode() for n in sorted(archive.namelist()) if n.endswith(".mrg")]
    escapes = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}"}
    expected = [
        (escapes.get(word, word).replace("\\/", "/").replace("\\*", "*"), tag)
        for text in texts
        for tree in SExprTokenizer().tokenize(text)
        if tree.strip()
        for word, tag in Tree.fromstring(tree).pos()
        if tag != "-NONE-"
    ]
    report = books.ingest_ptb(release)
    assert (report["sentences"], report["tokens"]) == (3914, 94_084)
    assert rows(books, "select form, tag from tokens order by sentence, position") == expected
    assert books.features_pos(name="penn", labels="ptb")["labels"]["NN"] > 1000


def test_the_tagged_penn_sample(store, corpora, tmp_path):
    with zipfile.ZipFile(corpora / "penn" / "treebank.zip") as archive:
        archive.extractall(tmp_path, [name for name in archive.namelist() if "/tagged/" in name])
    assert store.ingest_ptb(tmp_path / "treebank")["tokens"] == 94_200


FILES = {
    "tree": ("ptb", "f", lambda: "(S " * 10**6 + "(N a)" + ")" * 10**6, "limit of 1000 levels"),
    "deepest tree": ("ptb", "f", lambda: "(S " * 999 + "(N a)" + ")" * 999, "tokens=1,"),
}


@pytest.mark.parametrize("limit", FILES)
def test_a_file_at_a_limit(tmp_path, limit):
    reader, name, make, message = FILES[limit]
    assert message in capped(tmp_path, f"store.ingest_{reader}(file)", name, make())
