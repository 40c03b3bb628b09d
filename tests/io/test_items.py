import pytest

from fsel.io.items import read_items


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
