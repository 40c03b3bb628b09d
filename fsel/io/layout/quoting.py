"""Whether quotes enclose cells, as in CSV, or are characters like any other."""

import re
from collections import Counter

from fsel.io.cells import QUOTED_CELL, Dialect, Row, unquote
from fsel.io.inputs import Input, split_lines
from fsel.io.layout.expected import Expected
from fsel.runtime.errors import InputError
from fsel.runtime.progress import log
from fsel.spec.options.layout import LayoutOptions

_TSV_CELL = r'(?:"(?:[^"\t]++|"")*+"|[^"\t\n]*+)'
_STANDARD_TSV = re.compile(rf"{_TSV_CELL}(?:[\t\n]{_TSV_CELL})*+")
_BARE_QUOTE = re.compile(r'(?:^|\t) *+[^"\t\n]++"', re.M)


def find_quoting(
    source: Input, text: str, separator: str, expected: Expected, options: LayoutOptions
) -> Dialect:
    """All of `text` is looked at, since one quote far down can swallow the lines after it."""
    plain, quoted = Dialect(separator), Dialect(separator, quoted=True)
    is_csv = separator not in "\t "
    if '"' not in text:
        return quoted if is_csv else plain
    if expected.tokens:
        return quoted if _tokens_are_quoted(split_lines(text), separator) else plain
    if '\\"' in text and text.startswith('"'):  # R quotes the header too
        escaped = Dialect(separator, quoted=True, backslashes=True)
        if not _rows(source, text, quoted) and _rows(source, text, escaped):
            return escaped
    if is_csv:
        return quoted
    if separator == "\t" and '""' in text and _STANDARD_TSV.fullmatch(text):
        return quoted  # plainly a CSV writer's work, which spares a long file the test below
    opens_a_cell = re.search(f'(?:^|{separator}) *"', text, re.M)
    if not opens_a_cell or not (rows := _rows(source, text, quoted)):
        return plain
    return quoted if separator == " " else _beside_tabs(source, text, rows, options)


def _rows(source: Input, text: str, dialect: Dialect) -> list[Row]:
    """No rows if the quoting is broken."""
    try:
        return dialect.rows(source, split_lines(text))
    except InputError:
        return []


def _beside_tabs(source: Input, text: str, rows: list[Row], options: LayoutOptions) -> Dialect:
    """For a file whose `rows` can be read as quoted, though most such files are written raw."""
    plain, quoted, lines = Dialect("\t"), Dialect("\t", quoted=True), split_lines(text)
    ends = [line for line, _ in rows[1:]] + [len(lines) + 1]
    joined = [  # rows in which quotes enclose a line break or a tab, with their lines
        (line, cells, lines[line - 1 : end - 1])
        for (line, cells), end in zip(rows, ends, strict=True)
        if end > line + 1 or lines[line - 1].count("\t") >= max(len(cells), 1)
    ]
    if not joined:
        if _BARE_QUOTE.search(text):  # a writer that quotes leaves no quote bare
            return plain
        log.info("%s: quotes around a whole cell are taken for CSV quoting, and removed.", source)
        return quoted
    width = Counter(len(cells) for _, cells in rows if cells).most_common(1)[0][0]
    whole_rows = [x.count("\t") + 1 == width for _, _, span in joined for x in span if x.strip()]
    if 2 * sum(whole_rows) <= len(whole_rows):
        return quoted
    line, cells, span = joined[0]
    if width == 1 and not options.separator and source.name.endswith(".csv"):
        return quoted  # with one column, no comma shows that it is CSV
    first = plain.split(span[0])
    if options.separator or '"' in first:  # a cell that is only a quote opens nothing
        return plain
    otherwise = "give --separator comma" if width == 1 else "save it with commas"
    problem = (
        f"a quote opens here and closes in line {line + len(span) - 1}. Either quotes are "
        f"plain characters and this row is {first!r:.80}, or they make it {cells!r:.120}. "
        f"For the first reading, give --separator tab. For the second, {otherwise}."
    )
    raise InputError(source, line, problem)


def _tokens_are_quoted(lines: list[str], separator: str) -> bool:
    """Among tokens, quotes are CSV quoting only if every one of them fits that."""
    filled = [line for line in lines if line.strip(f" {separator}")]
    marked = [line for line in filled if '"' in line]
    if not all(map(Dialect(separator, quoted=True).unquoted, marked)):
        return False
    if separator not in "\t ":
        return True
    if any('"""' in line for line in marked):
        return True
    # A writer that quotes without need does so in every line. `" a "` is three tokens.
    inner = [unquote(found) for line in marked for found in re.findall(QUOTED_CELL, line)]
    return len(marked) == len(filled) and any(x and x == x.strip() for x in inner)
