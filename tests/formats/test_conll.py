import pytest
from hypothesis import given
from hypothesis import strategies as st

from fsel.formats import conll
from fsel.runtime.errors import FselError
from tests.support.corpora import numbered, sentences, tables, tokens
from tests.support.inputs import assert_read_or_refused, delimited
from tests.support.strategies import line_ends, noise, seeded

PARSERS = {
    "columns": lambda text: tables(conll.read_conll, text),
}


@pytest.mark.parametrize("parser", PARSERS)
@seeded
@given(text=noise)
def test_any_text_gives_a_result_or_a_clear_error(parser, text):
    assert_read_or_refused(PARSERS[parser], text)


@seeded
@given(sentences, st.sampled_from(" \t,;"), line_ends, st.booleans())
def test_columns_round_trip(text, separator, end, headed):
    rows = [["form", "tag", "chunk"]] * headed
    for sentence in text:
        rows += [*([*token, "B-NP"] for token in sentence), []]
    written = "\ufeff" + delimited(rows, separator, end)
    assert tokens(conll.read_conll, written, "sentence", "form", "tag") == numbered(text)


@pytest.mark.parametrize(
    ("parser", "text", "message"),
    [
        ("columns", "a b " * 600, "line 1: over the limit of 1000 columns"),
    ],
    ids=lambda value: value[:12],
)
def test_refusals_name_the_cause(parser, text, message):
    with pytest.raises(FselError, match=message):
        PARSERS[parser](text)


def test_only_known_tags_are_respelt():
    text = "a\tVERB\nb\tverb\nc\tVp\nd\tVP\n"
    assert tokens(conll.read_conll, text, "tag") == [("VERB",), ("VERB",), ("Vp",), ("VP",)]


@pytest.mark.parametrize(
    "text",
    [
        '"We"\t"PRP"\n"run"\t"VB"\n',
        " We\tPRP\nrun \t VB\n",
        "My corpus\n# Source: me\nTag;Form\nPRP;We\nVB;run\n",
    ],
)
def test_columns_as_spreadsheets_save_them(text):
    assert tokens(conll.read_conll, text, "form", "tag") == [("We", "PRP"), ("run", "VB")]


def test_a_column_of_placeholders_is_not_the_tag():
    text = "".join(f"w{n} {tag} _\n" for n, tag in enumerate("XYXYX"))
    assert tokens(conll.read_conll, text, "tag") == [(tag,) for tag in "XYXYX"]


def test_an_np_reaches_down_a_deep_tree_and_a_cycle_ends():
    chain = "".join(f"{n + 1}\ta\t_\tNN\t_\t_\t{n}\tnmod\t_\t_\n" for n in range(70))
    cycle = "1\ta\t_\tVB\t_\t_\t2\tdep\t_\t_\n2\tb\t_\tVB\t_\t_\t1\tdep\t_\t_\n"
    labels = [label for (label,) in tokens(conll.read_conll, f"{chain}\n{cycle}", "chunk")]
    assert labels == ["B-NP", *["I-NP"] * 68, "E-NP", "O", "O"]
