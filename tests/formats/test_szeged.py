import pytest
from hypothesis import given

from fsel.formats import szeged
from fsel.runtime.errors import FselError
from tests.support.corpora import tables, tokens
from tests.support.inputs import assert_read_or_refused
from tests.support.strategies import noise, seeded

PARSERS = {
    "szeged": lambda text: tables(szeged.read, text),
}


@pytest.mark.parametrize("parser", PARSERS)
@seeded
@given(text=noise)
def test_any_text_gives_a_result_or_a_clear_error(parser, text):
    assert_read_or_refused(PARSERS[parser], text)


@pytest.mark.parametrize(
    ("parser", "text", "message"),
    [
        ("szeged", "<TEI><s>\n<c/></s></TEI>", "line 2: a <c> needs its text"),
    ],
    ids=lambda value: value[:12],
)
def test_refusals_name_the_cause(parser, text, message):
    with pytest.raises(FselError, match=message):
        PARSERS[parser](text)


def test_known_tags_are_found_among_other_columns():
    text = "A\ta\tTf\tok\nház\tház\tNn-sn\tok\n"
    assert tokens(szeged.read, text, "tag", "kr") == [("Tf", "ART"), ("Nn-sn", "NOUN")]
