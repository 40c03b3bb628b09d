import pytest

from fsel import FselError
from fsel.io.items import read_items
from fsel.io.layout import LayoutOptions


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.txt", 'word\n,\n"\n', ["word", ",", '"']),
        ("a.csv", "Word\nrun\n", ["run"]),
        ("a.csv", 'My list;\nnote;Word\nx;run\ny;"a;b"\n', ["run", "a;b"]),
        ("a.tsv", "run\tverb\nword\tnoun\n", ["run", "word"]),
        ("a.txt", "ice cream\nhot dog\n1,000\n", ["ice cream", "hot dog", "1,000"]),
        ("a.csv", "run,verb\nwalk\ndog,noun,pet\n", ["run", "walk", "dog"]),
        ("a.jsonl", '{"n": 1, "word": "run"}\n', ["run"]),
    ],
)
def test_words_to_predict(write, name, text, expected):
    assert read_items(write(name, text), "utf-8", "word") == expected


def test_an_argument_that_is_not_text():
    with pytest.raises(FselError, match="not UTF-8"):
        read_items(["run", "a \udcff"], "utf-8", "word")


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("word\nice cream\n", {"no_header": True}, ["word", "ice cream"]),
        ("1,run\n2,walk\n", {"columns": "_,word"}, ["run", "walk"]),
        ("run verb\ndog noun\n", {"separator": "space"}, ["run", "dog"]),
        ("1,000\n2,000\n", {"separator": "tab"}, ["1,000", "2,000"]),
    ],
)
def test_options_overrule_the_guess(write, text, options, expected):
    assert read_items(write("a.csv", text), "utf-8", "word", LayoutOptions(**options)) == expected
