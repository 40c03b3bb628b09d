import pytest

from fsel.io.items import read_items
from fsel.runtime.errors import FselError
from tests.support.word_lists import lexicon


def test_a_code_fence_is_not_data(write):
    assert read_items(write("l", "```text\nrun\n```\n"), "utf-8", "word") == ["run"]
    assert lexicon('```json\n{"run": "verb"}\n```') == {("run", "verb")}
    with pytest.raises(FselError, match="line 3: there is a label but no word"):
        lexicon("```\nword,pos\n,v\n```")


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.txt", 'word\n,\n"\n', ["word", ",", '"']),
        ("a.csv", "Word\nrun\n", ["run"]),
        ("a.csv", 'My list;\nnote;Word\nx;run\ny;"a;b"\n', ["run", "a;b"]),
        ("a.tsv", "run\tverb\nword\tnoun\n", ["run", "word"]),
    ],
)
def test_words_to_predict(write, name, text, expected):
    assert read_items(write(name, text), "utf-8", "word") == expected
