import pytest
from hypothesis import given
from hypothesis import strategies as st

from fsel.formats import ptb
from tests.support.corpora import numbered, sentences, tables, tokens
from tests.support.inputs import assert_read_or_refused
from tests.support.strategies import line_ends, noise, seeded, tags, words

PARSERS = {
    "penn": lambda text: tables(ptb.read, text),
    "trees": lambda text: tables(ptb.read, f"(S (NN a) {text})"),
}


@pytest.mark.parametrize("parser", PARSERS)
@seeded
@given(text=noise)
def test_any_text_gives_a_result_or_a_clear_error(parser, text):
    assert_read_or_refused(PARSERS[parser], text)


trees = st.recursive(
    st.tuples(tags, words),
    lambda inner: st.tuples(st.sampled_from(["NP", "VP"]), st.lists(inner, min_size=1, max_size=3)),
    max_leaves=8,
)


@seeded
@given(trees, st.sampled_from([" ", "\n  ", "\r\n\t"]))
def test_trees_round_trip(tree, gap):
    leaves, spans = [], []

    def written(label, below):
        if isinstance(below, str):
            leaves.append((label, below))
            return f"({label} {below})"
        first, inner = len(leaves), gap.join(written(*child) for child in below)
        spans.append((label, first, len(leaves) - 1))
        return f"({label}-SBJ-1{gap}{inner} (NP (-NONE- *)))"

    found = tables(ptb.read, f"( {written(*tree)} )")
    assert found["tokens"].select("tag", "form").rows() == leaves
    assert sorted(found["phrases"].select("label", "first", "last").rows()) == sorted(spans)


@seeded
@given(sentences, line_ends)
def test_tagged_text_round_trips(text, end):
    written = f"{end}====={end}".join(end.join(f"[ {w}/{t} ]" for w, t in s) for s in text)
    assert tokens(ptb.read, written, "sentence", "form", "tag") == numbered(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"( (S (NN smile) (SYM \))) )", "smile/NN )/SYM"),
        (r"( (S (SYM \() (NN a) (SYM :\))) )", "(/SYM a/NN :)/SYM"),
        (r"( (S (NN a) (SYM \)) )", "a/NN \\/SYM"),
        ("( (NP (NNP AC/DC)) )", "AC/DC/NNP"),
        (
            "( @1a0001sx-a-11/CD )\n( END_OF_TEXT_UNIT )\n"
            "( (S (NP-SBJ */XXX )\n (VP Name/VB (NP 1\\/2/CD fares/NNS ))))",
            "Name/VB 1/2/CD fares/NNS",
        ),
        (
            "( (CODE (SYM SpeakerA1) (. .) ))\n"
            r"( (S (EDITED (RM (-DFL- \[) ) (NP (PRP We))) (VP (VBP go)) (-DFL- E_S) ))",
            "We/PRP go/VBP",
        ),
        ("SpeakerB2/SYM ./.\nHi/UH ./.\n", "Hi/UH ./."),
    ],
)
def test_escapes_and_the_markers_of_treebank_3(text, expected):
    found = tokens(ptb.read, text, "sentence", "form", "tag")
    assert found == [(0, *item.rsplit("/", 1)) for item in expected.split()]
