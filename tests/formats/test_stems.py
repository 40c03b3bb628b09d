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
        ("stems", "bokor,1,seen\nház,0,seen\n", "line 1: .* which column is which"),
        ("stems", "bokor\nház,0\nkert,0\n", "line 1: one cell"),
        ("stems", "ház,0\nbokor,NULL\nkert,1\n", "line 2: a row needs a label"),
        ("stems", "ház,0\nbokor,?\nkert,1\n", r"line 2: .* '\?' marks a missing one"),
        ("stems", "bokor,NaN\nház,0\nkert,1\n", "line 1: a row needs a label"),
        ("stems", "ház,0\nbokor,#DIV/0!\nkert,1\n", "line 2: a row needs a label"),
        ("stems", "szó,igen\nház,nem\nkert,nem\n", "line 1: .* either the header or a row"),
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


@pytest.mark.parametrize(
    "text",
    [
        "bokor,1.0\nház,0.0\n",
        "bokor;1E+00\nház;0E+00\n",
        "Wurzel;Ausfall\nbokor;1\nház;0\n",
        "bokor,1,bokor\nház,0\n",
        '"stem" "label"\n"1" "bokor" 1\n"2" "ház" 0\n',
    ],
)
def test_lists_from_other_tools(text):
    assert stem_labels(text) == {"bokor": "1", "ház": "0"}


def test_columns_say_which_is_which():
    text = "seen,bokor,1\nseen,ház,0\n"
    assert stem_labels(text, columns=("_", "stem", "label")) == {"bokor": "1", "ház": "0"}
