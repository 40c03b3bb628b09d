import pytest
from hypothesis import given
from hypothesis import strategies as st

from fsel.features import templates
from fsel.runtime.errors import FselError
from tests.support.inputs import assert_read_or_refused
from tests.support.strategies import noise, seeded

PARSERS = {
    "templates": lambda text: templates.parse([f"form[{text}]", text]),
}


@pytest.mark.parametrize("parser", PARSERS)
@seeded
@given(text=noise)
def test_any_text_gives_a_result_or_a_clear_error(parser, text):
    assert_read_or_refused(PARSERS[parser], text, naming="template")


@seeded
@given(st.lists(st.tuples(st.sampled_from(["form", "tag"]), st.integers(-10, 10)), min_size=1))
def test_templates_round_trip(terms):
    template = templates.Template(*zip(*terms, strict=True))
    assert templates.parse([str(template)]) == [template]


@pytest.mark.parametrize(
    ("parser", "text", "message"),
    [
        ("templates", "2:-2", "runs backwards"),
    ],
    ids=lambda value: value[:12],
)
def test_refusals_name_the_cause(parser, text, message):
    with pytest.raises(FselError, match=message):
        PARSERS[parser](text)
