import pytest
from hypothesis import given

from fsel.io.line_counts import LineCounts
from fsel.io.records import read_records
from fsel.runtime.errors import FselError
from tests.support.inputs import assert_read_or_refused, source
from tests.support.strategies import noise, seeded

PARSERS = {
    "records": lambda text: read_records(source(text), LineCounts()),
}


@pytest.mark.parametrize("parser", PARSERS)
@seeded
@given(text=noise)
def test_any_text_gives_a_result_or_a_clear_error(parser, text):
    assert_read_or_refused(PARSERS[parser], text)


@pytest.mark.parametrize(
    ("parser", "text", "message"),
    [
        ("records", "x;n;y\na;1,5;p\nb;2;q\nSum;3,5;r\n", "line 4: this row is the total"),
        ("records", "[{}]", "no rows"),
        ("records", "a," * 20_000 + "b" + "\n1,2" * 6000, "over the limit"),
        ("records", "text,label\n1,a,x\n2,b,y\n", "line 1: the header has too few names"),
    ],
    ids=lambda value: value[:12],
)
def test_refusals_name_the_cause(parser, text, message):
    with pytest.raises(FselError, match=message):
        PARSERS[parser](text)


def test_a_quoted_cell_may_hold_a_tab():
    found = read_records(source('text\tlabel\n"a\tb"\tx\nc\ty\n'), LineCounts())
    assert found.text(0).to_list() == ["a\tb", "c"]
