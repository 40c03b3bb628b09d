"""Token ids, the ends of sentences and texts, and lower case."""

import pytest

from fsel.linguistics.lowercase import lower_polars
from fsel.linguistics.tokens import Tokeniser, joined


def spelt(tokeniser, cased=None):
    ids, tokens = tokeniser.result(cased)
    return " ".join("|" if each < 0 else tokens[each] for each in ids.tolist())


@pytest.mark.parametrize(
    ("text", "newlines", "expected"),
    [
        ("Go. Stop! 3.5 a?b", 2, "Go . | Stop ! | 3.5 a ? b"),
        ('"Go." He went', 2, '" Go . " | He went'),
        ("one\ntwo\r\n \r\nthree", 2, "one two | three"),
        ("one\ntwo", 1, "one | two"),
        ("好。」是！不", 2, "好 。 」 | 是 ！ | 不"),
        ("है। वह", 2, "है । | वह"),
        ("ہے۔\u200f وہ", 2, "ہے ۔ | وہ"),
        ("Go.", 2, "Go . |"),
        ("Go. Stop\n\nnow", 0, "Go Stop now"),
    ],
)
def test_sentences(text, newlines, expected):
    tokeniser = Tokeniser(newlines)
    tokeniser.add(text)
    assert spelt(tokeniser) == expected


def test_a_nul_inside_a_text_does_not_end_it():
    tokeniser = Tokeniser()
    tokeniser.add(joined(["a\0b", "", "\0", "c"]))
    assert spelt(tokeniser) == "a b | | | c |"


def test_spellings_that_become_one_get_one_id():
    tokeniser = Tokeniser()
    tokeniser.add(joined(["Don't don’t", "É e\u0301 ΟΔΟΣ.Α οδος İz"]))
    assert spelt(tokeniser, lower_polars) == "don't don't | é é οδος α οδος iz |"
    assert len(tokeniser.result(lower_polars)[1]) == 5


def test_many_distinct_tokens_over_many_pieces():
    words, tokeniser = [f"w{n % 9000}" for n in range(20_000)], Tokeniser()
    for start in range(0, len(words), 700):
        tokeniser.add(" ".join(words[start : start + 700]))
    ids, tokens = tokeniser.result()
    assert (tokens.gather(ids).to_list(), len(tokens)) == (words, 9000)


def test_no_text():
    ids, tokens = Tokeniser().result(lower_polars)
    assert (len(ids), len(tokens)) == (0, 0)
