"""The separator, quoting and header of a file of tokens, which `io.layout` works out."""

import re
from dataclasses import replace

from fsel.formats.columns.names import ROLES
from fsel.formats.columns.repeats import Lines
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


def layout_of(source: Input, lines: Lines, expected: Expected, options: LayoutOptions) -> Layout:
    """Its header has no names, unless the file or the user gives some."""
    layout = find_layout(source, _sample(lines, expected), expected, options)
    names, line = layout.header.names, layout.header.line
    if len(names) == 1:  # atop a list of tokens, `word` is one of them
        line = None
    if not line and not options.columns:
        declared = lines.every.head(FIRST_LINES).str.extract(_DECLARED_NAMES).drop_nulls()
        names = declared[0].strip("\t;,").split() if len(declared) else []
    skip = layout.skip
    if not line and not layout.titles:  # a line that the sample left out may still be a token
        skip = 1 if len(lines.every) and DECLARATION.fullmatch(lines.every[0]) else 0
    return replace(layout, header=Header(source, names, line), skip=skip)


def _sample(lines: Lines, expected: Expected) -> str:
    """The first lines and all that have quotes, with those that may be comments left empty."""
    every, may_be_comment = lines.every, lines.contain(f'^"?#|{DOCUMENT_MARK}')
    for place in may_be_comment.head(FIRST_LINES).arg_true():
        marks = r"[\t;,]" if every[place].startswith("# ") else r"[\t;, ]"
        if expected.named_in(re.split(marks, every[place])) > 1:  # a header
            may_be_comment[place] = False
    is_early = (~may_be_comment & (every != "")).cum_sum() <= FIRST_LINES
    is_taken = is_early | (~may_be_comment & lines.contain('"'))
    text = every.filter(is_taken).set(may_be_comment.filter(is_taken), "").str.join("\n").item()
    if re.search(r"[^\s;,\"]", text):
        return text
    hashtags = [line for line in every.head(FIRST_LINES) if line.startswith("#")]
    return hashtags[-1] if hashtags else "_"  # with no tokens, any layout will do
