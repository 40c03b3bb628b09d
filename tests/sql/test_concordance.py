import polars as pl
import pytest

import fsel
from tests.support.stores import rows

TEXTS = [
    "The cat sat.\n\nA cat's cradle, the CAT!",
    "concatenate",
    "Don’t go, cafe\u0301 ΟΔΟΣ",
    "这个手机很好用，好",
]
SENTENCES = "A DT B-NP\ncat NN I-NP\n, , O\nthe DT B-NP\n\nCat NN B-NP\nsat VB O\n"


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    folder = tmp_path_factory.mktemp("concordance")
    store = fsel.Store(folder / "store")
    store.ingest_documents(pl.DataFrame({"label": list("abab"), "text": TEXTS}))
    (folder / "c.txt").write_text(SENTENCES)
    store.ingest_conll(folder / "c.txt")
    return store


def test_documents_and_tokens(both):
    shown = "source, label, sentence, position, before, word, after, tag"
    assert rows(both, f"select {shown} from concordance('cat', width := 2)") == [
        ("conll", None, 0, 1, "A", "cat", ", the", "NN"),
        ("conll", None, 1, 0, "", "Cat", "sat", "NN"),
        ("documents", "a", None, 1, "The", "cat", "sat. A", None),
        ("documents", "a", None, 7, "cradle, the", "CAT", "!", None),
    ]


def test_spellings_phrases_and_scripts(both):
    expected = {
        "don't": [("", "Don’t", "go")],
        "café": [("go,", "cafe\u0301", "ΟΔΟΣ")],
        "οδος": [("cafe\u0301", "ΟΔΟΣ", "")],
        "好用": [("很", "好用", "，好")],
        "cat sat": [("", "Cat sat", ""), ("The", "cat sat", ". A")],
        ",": [("cat", ",", "the")],
        ".*": [],
        "": [],
    }
    asked = ", ".join(f"($${word}$$)" for word in expected)
    query = f"""
        select asked.word, before, found.word, after
        from (values {asked}) as asked(word), concordance(asked.word, width := 1) as found
        order by all
    """
    assert rows(both, query) == sorted((k, *row) for k, found in expected.items() for row in found)


def test_one_source(both):
    assert set(both.sql("from concordance('cat', corpus := 'conll')")["source"]) == {"conll"}
    with pytest.raises(fsel.FselError, match="No source is called x"):
        both.sql("from concordance('cat', corpus := 'x')")


def test_case_can_matter(both):
    assert rows(both, "select word from concordance('CAT', keep_case := true)") == [("CAT",)]
