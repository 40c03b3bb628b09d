import pytest
from hypothesis import given
from hypothesis import strategies as st

from fsel.runtime.errors import FselError
from tests.support.inputs import assert_read_or_refused, delimited
from tests.support.strategies import noise, seeded, words
from tests.support.word_lists import stem_labels

PARSERS = {
    "stems": stem_labels,
}


@pytest.mark.parametrize("parser", PARSERS)
@seeded
@given(text=noise)
def test_any_text_gives_a_result_or_a_clear_error(parser, text):
    assert_read_or_refused(PARSERS[parser], text)


@seeded
@given(st.dictionaries(words, st.sampled_from("01"), min_size=1), st.sampled_from(" \t,;"))
def test_stems_round_trip(entries, separator):
    assert stem_labels(delimited(entries.items(), separator)) == entries
    assert stem_labels(delimited([("Stem", "Label"), *entries.items()], separator)) == entries


@pytest.mark.parametrize(
    ("parser", "text", "message"),
    [
        ("stems", "a,1\nb,0\nc,1\nTotal,2\n", "line 4: this row is the total"),
        ("stems", "bokor,1,seen\nház,0,seen\n", "line 1: the third column seems to hold notes"),
    ],
    ids=lambda value: value[:12],
)
def test_refusals_name_the_cause(parser, text, message):
    with pytest.raises(FselError, match=message):
        PARSERS[parser](text)


def test_a_stem_list_may_have_its_labels_first():
    assert stem_labels("1,bokor\n0,ház\n0,kert\n") == {"bokor": "1", "ház": "0", "kert": "0"}


def test_a_row_above_the_header_is_not_a_stem():
    assert stem_labels("Details,Values\nstem,label\nbokor,1\n") == {"bokor": "1"}
