import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fsel import FselError
from tests.support.inputs import assert_read_or_refused, delimited
from tests.support.strategies import noise, seeded, words
from tests.support.word_lists import lexicon


@seeded
@given(text=noise)
def test_any_text_gives_a_result_or_a_clear_error(text):
    assert_read_or_refused(lexicon, text)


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


@pytest.mark.parametrize(
    "text",
    [
        "Wort;Wortart\nice cream;noun\nrun;verb\n",
        '"word" "pos"\n"1" "ice cream" "noun"\n"2" "run" "verb"\n',
        "word,pos,n\nice cream,noun,3\nrun,verb,4\n",
        "ice cream,noun,ice\nrun,verb,run\n",
        "a\nthe\nof\nice cream\tｎｏｕｎ\nrun\tverb\n",
        "noun|ice cream\nverb|run\n",
    ],
)
def test_tables_from_other_tools(text):
    assert lexicon(text) == {("ice cream", "noun"), ("run", "verb")}


def test_a_header_of_own_tags_is_no_word():
    assert lexicon("word pos\ndog NN\nran VBD\n") == {("dog", "NN"), ("ran", "VBD")}


def test_a_quote_may_be_a_word():
    assert lexicon('"\tOPEN\ndog\tNN\n"\tSHUT\n') == {('"', "OPEN"), ("dog", "NN"), ('"', "SHUT")}


@pytest.mark.parametrize("row", ["ice, cream,noun", "run,NN,VBP"])
def test_surplus_cells_are_not_dropped(row):
    with pytest.raises(FselError, match="line 3: this row has more cells"):
        lexicon(f"word,pos\ndog,noun\n{row}\ncat,noun\n")


def test_options_overrule_the_guess():
    found = lexicon("7:NN:dog\n9:VBD:ran\n", separator=":", columns=("_", "pos", "word"))
    assert found == {("dog", "NN"), ("ran", "VBD")}


def test_accents_that_json_spells_apart_are_composed():
    assert lexicon(r'{"cafe\u0301": "noun"}') == {("café", "noun")}
