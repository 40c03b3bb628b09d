"""The generated SQL finds the words that the tokeniser does."""

import random
import re

import pytest

from fsel import sql
from fsel.linguistics.lowercase import lower_polars
from fsel.linguistics.tokens import BREAK, Tokeniser, joined
from fsel.linguistics.word_regex import code_points_by_kind
from fsel.sql import write_words

# Of every kind of character, with those that respelling and lower case treat apart.
CHARACTERS = (
    " \n\0\x01\x02\x04\u200b\u200d\u20e3\u1039\u0301\u00ad\ufe0f\u093faZéİΣкאב1٣ア_‿'\"’‘.·,;-"
    "👩❤🇭🇺เาກខ好½#!\u1100\u1161"
)


@pytest.fixture(scope="module")
def db():
    return sql.connect().execute(sql.text("words"))


def tokenised(texts, lowercase):
    tokeniser = Tokeniser()
    tokeniser.add(joined(texts))
    ids, distinct = tokeniser.result(lower_polars if lowercase else None)
    words, found = distinct.to_list(), [[]]
    for each in ids.tolist():
        found.append([]) if each == BREAK else found[-1].append(words[each])
    return found[:-1]


def random_texts(characters, count):
    """Each text has a few of the characters, so that rare sequences of them come up."""
    rng = random.Random(0)
    alphabets = (rng.sample(characters, rng.randint(2, 7)) for _ in range(count))
    return ["".join(rng.choices(each, k=rng.randint(0, 16))) for each in alphabets]


@pytest.mark.parametrize("keep_case", [False, True])
def test_the_same_words_as_the_tokeniser(db, keep_case):
    texts = random_texts(CHARACTERS, 3000) + random_texts("aZ1_'\".,;:- \n", 1000)
    query = f"select words_of(text, keep_case := {keep_case}) from unnest($1) as texts(text)"
    found = [words for (words,) in db.execute(query, [texts]).fetchall()]
    assert found == tokenised(texts, not keep_case)


def test_words_and_gaps_make_up_the_text(db):
    texts = random_texts(re.sub("[\1-\4]", "", CHARACTERS), 1000)
    query = "select _words_and_gaps(text), len(words_of(text)) from unnest($1) as texts(text)"
    for text, (pieces, words) in zip(texts, db.execute(query, [texts]).fetchall(), strict=True):
        assert ("".join(pieces), len(pieces)) == (text, 2 * words + 1)


def test_the_file_follows_the_rule():
    """But for the code points, to which each version of Unicode adds."""

    def outline(script):
        return re.sub(r"(\\x\{\w{3,}\}-?)+", "", re.sub(r"'\n +'", "", script))

    made = write_words.script(code_points_by_kind())
    assert outline(sql.text("words")) == outline(made), "run python -m fsel.sql.write_words"
