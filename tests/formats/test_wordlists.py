import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.inputs import assert_read_or_refused, delimited
from tests.support.strategies import noise, seeded, words
from tests.support.word_lists import lexicon

PARSERS = {
    "word list": lexicon,
}


@pytest.mark.parametrize("parser", PARSERS)
@seeded
@given(text=noise)
def test_any_text_gives_a_result_or_a_clear_error(parser, text):
    assert_read_or_refused(PARSERS[parser], text)


@seeded
@given(st.dictionaries(words, st.sampled_from(["noun", "verb", "adverb"]), min_size=1))
def test_word_lists_round_trip(entries):
    rows = list(entries.items())
    for text in (
        json.dumps(entries),
        delimited(rows, " "),
        delimited(rows, "\t"),
        delimited([("POS", "Word"), *(row[::-1] for row in rows)], ";"),
    ):
        assert lexicon(text) == set(rows)


def test_json_may_spell_half_a_character():
    assert lexicon(r'{"a\ud83d": "noun"}') == {("a?", "noun")}
