"""Each parser on generated input."""

import json
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from parsers import PARSERS, counts, delimited, lexicon, nouns, source, stem_labels, tables, tokens

from fsel.features import templates
from fsel.formats import conll, ptb
from fsel.io import records, sheets
from fsel.io.line_counts import LineCounts
from fsel.io.regular import read_regular
from fsel.linguistics import msd
from fsel.runtime.errors import FselError

seeded = settings(
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
words = st.text("bcdáőz", min_size=2, max_size=6)
tags = st.sampled_from(["NN", "DT", "VBZ", "PRP$"])
line_ends = st.sampled_from(["\n", "\r\n", "\r"])
PIECES = [*'\n\n\t\t  ,;|"()[]{}:/#=_-.012aé', "word", "pos", "form", "noun", "B-NP", "1990", "NN"]
noise = st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | st.text(max_size=20)


@pytest.mark.parametrize("parser", PARSERS)
@seeded
@given(text=noise)
def test_any_text_gives_a_result_or_a_clear_error(parser, text):
    with suppress(FselError):
        PARSERS[parser](text)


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


sentences = st.lists(
    st.lists(st.tuples(words, tags), min_size=1, max_size=4), min_size=1, max_size=3
)


def numbered(text):
    return [(n, *token) for n, sentence in enumerate(text) for token in sentence]


@seeded
@given(sentences, line_ends)
def test_tagged_text_round_trips(text, end):
    written = f"{end}====={end}".join(end.join(f"[ {w}/{t} ]" for w, t in s) for s in text)
    assert tokens(ptb.read, written, "sentence", "form", "tag") == numbered(text)


@seeded
@given(sentences, st.sampled_from(" \t,;"), line_ends, st.booleans())
def test_columns_round_trip(text, separator, end, headed):
    rows = [["form", "tag", "chunk"]] * headed
    for sentence in text:
        rows += [*([*token, "B-NP"] for token in sentence), []]
    written = "\ufeff" + delimited(rows, separator, end)
    assert tokens(conll.read_conll, written, "sentence", "form", "tag") == numbered(text)


cells = st.text('ab,;" \n', min_size=1, max_size=5).map(lambda text: f"x{text}x")


@seeded
@given(st.lists(st.tuples(words, cells, words), min_size=3, max_size=6), st.sampled_from("\t,;|"))
def test_sheets_round_trip(rows, separator):
    rows = [["a", "b", "c"], *map(list, rows)]
    file = source(delimited([["Title"], [], *rows], separator, "\r\n"))
    assert [cells for _, cells in sheets.read_sheet(file, file.lines(), LineCounts()).rows] == rows


odd_rows = st.sampled_from(
    [
        "",
        ",,",
        "a,b,c",
        'x, "y",z',
        '5" disk,y,z',
        "x,y",
        "1,2,3,4",
        '"x',
        "x^,,",
        '",y,z',
    ]
)


@settings(seeded, max_examples=150)
@given(
    st.lists(st.tuples(cells, words, cells) | odd_rows, max_size=5),
    st.sampled_from("\t,;|"),
    st.booleans(),
)
def test_polars_reads_a_long_table_as_sheets_does(rows, separator, titled):
    odd = "".join(
        r.replace(",", separator) + "\n" if type(r) is str else delimited([r], separator)
        for r in rows
    )
    top = delimited(
        [["Title"], []] * titled + [["a", "b", "c"]] + [["d", "e", "f"]] * 399, separator
    )
    text, fast, slow = top + odd + top[-12:] + odd, LineCounts(), LineCounts()
    found = read_regular(source(text), text, fast)
    assert found or separator == "\t" or any(type(row) is str for row in rows)
    if found:
        header, frame = records._delimited(source(text), text, slow)
        assert (found[0], found[1].rows(), fast) == (header, frame.rows(), slow)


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


@seeded
@given(st.dictionaries(words, st.sampled_from("01"), min_size=1), st.sampled_from(" \t,;"))
def test_stems_round_trip(entries, separator):
    assert stem_labels(delimited(entries.items(), separator)) == entries
    assert stem_labels(delimited([("Stem", "Label"), *entries.items()], separator)) == entries


@seeded
@given(st.dictionaries(words, st.booleans(), min_size=1))
def test_hunspell_plurals_tell_elision(entries):
    lines = (f"{w}okor/A\tpo:noun al:{w}{'okrok' if e else 'okorok'}" for w, e in entries.items())
    assert nouns("\n".join(["9", *lines])) == {f"{w}okor": e for w, e in entries.items()}


years = st.dictionaries(st.integers(1500, 2019), st.integers(1, 10**15), min_size=1, max_size=4)


@seeded
@given(st.dictionaries(words, years, min_size=1, max_size=4), line_ends)
def test_books_lines_sum_their_years(entries, end):
    v2 = (f"{w}\t{y}\t{n}\t1" for w, by_year in entries.items() for y, n in by_year.items())
    v3 = (w + "".join(f"\t{y},{n},1" for y, n in by.items()) for w, by in entries.items())
    expected = [(word, sum(by_year.values())) for word, by_year in entries.items()]
    assert counts(end.join(v2)) == counts(end.join(v3)) == expected


@seeded
@given(st.sampled_from(sorted(msd.POSITIONS)), st.text("acnps123-", max_size=16))
def test_msd_codes_round_trip(pos, values):
    places = {"SubPOS": 1, **msd.POSITIONS[pos]}
    has = {name: value for name, at in places.items() if (value := values[at : at + 1].strip("-"))}
    code = msd.from_features(pos, "|".join(f"{name}={value}" for name, value in has.items()))
    assert {name: code[places[name]] for name in has} == has
    assert msd.to_kr(code).count("<") == msd.to_kr(code).count(">")


@seeded
@given(st.lists(st.tuples(st.sampled_from(["form", "tag"]), st.integers(-10, 10)), min_size=1))
def test_templates_round_trip(terms):
    template = templates.Template(*zip(*terms, strict=True))
    assert templates.parse([str(template)]) == [template]
