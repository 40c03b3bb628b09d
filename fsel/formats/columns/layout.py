"""The separator, quoting and header of a file of tokens, which `io.layout` works out."""

import re
from dataclasses import replace

import polars as pl

from fsel.formats.columns.names import ROLES
from fsel.io.inputs import Input
from fsel.io.layout import Expected, Layout, find_layout
from fsel.io.layout.separator import DECLARATION
from fsel.io.names import Header
from fsel.linguistics.tagsets import is_tag
from fsel.spec.options.layout import LayoutOptions

FIRST_LINES = 60  # lines of tokens are much alike, and a corpus may be thousands of files
DOCUMENT_MARK = r'^"?(-DOCSTART-|-X-)("|\s|[;,]|$)'
_LIKE_A_LABEL = re.compile(r"O|[BIMELSU1][-_].+|[A-Z]{2,4}")
_DECLARED_NAMES = r"^#\s*global\.columns\s*=(.*)"  # of CoNLL-U Plus


def is_annotated(cells: list[str]) -> bool:
    """Whether a cell is plainly a tag or a chunk label."""
    return any(is_tag(cell) or _LIKE_A_LABEL.fullmatch(cell) for cell in cells)


# `np` can name a column, but it is also a tag, so it is no sign of a header.
_HEADER_NAMES = {**ROLES, "chunk": ("chunk", "label", "gold", "npbio", "ner")}
CORPUS = Expected(_HEADER_NAMES, headed=False, is_data=is_annotated, ragged=True, tokens=True)


def layout_of(
    source: Input, lines: pl.Series, expected: Expected, options: LayoutOptions
) -> Layout:
    """Its header has no names, unless the file or the user gives some."""
    layout = find_layout(source, _sample(lines, expected), expected, options)
    names, line = layout.header.names, layout.header.line
    if len(names) == 1:  # atop a list of tokens, `word` is one of them
        line = None
    if not line and not options.columns:
        declared = lines.head(FIRST_LINES).str.extract(_DECLARED_NAMES).drop_nulls()
        names = declared[0].strip("\t;,").split() if len(declared) else []
    skip = layout.skip
    if not line and not layout.titles:  # a line that the sample left out may still be a token
        skip = 1 if len(lines) and DECLARATION.fullmatch(lines[0]) else 0
    return replace(layout, header=Header(source, names, line), skip=skip)


def _sample(lines: pl.Series, expected: Expected) -> str:
    """The first lines and all that have quotes, with those that may be comments left empty."""
    may_be_comment = lines.str.contains(f'^"?#|{DOCUMENT_MARK}')
    for place in may_be_comment.head(FIRST_LINES).arg_true():
        marks = r"[\t;,]" if lines[place].startswith("# ") else r"[\t;, ]"
        if expected.named_in(re.split(marks, lines[place])) > 1:  # a header
            may_be_comment[place] = False
    others = lines.set(may_be_comment, "")
    is_early = (others != "").cum_sum() <= FIRST_LINES
    text = "\n".join(others.filter(is_early | others.str.contains('"', literal=True)))
    if re.search(r"[^\s;,\"]", text):
        return text
    hashtags = [line for line in lines.head(FIRST_LINES) if line.startswith("#")]
    return hashtags[-1] if hashtags else "_"  # with no tokens, any layout will do
