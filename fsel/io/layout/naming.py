"""A name for every column: the user's, the header's, or those that the rows suggest."""

from fsel.io.cells import Dialect, trimmed, usual_width
from fsel.io.inputs import Input
from fsel.io.layout.expected import Expected
from fsel.io.names import unnamed
from fsel.runtime.errors import InputError
from fsel.runtime.progress import log
from fsel.spec.options.layout import SKIPPED, LayoutOptions


def given_names(
    source: Input, line: int, data: list[list[str]], expected: Expected, options: LayoutOptions
) -> list[str]:
    count, width = len(options.columns), usual_width(data)
    if data and not expected.ragged and not width <= count <= max(map(len, data)):
        problem = f"--columns names {count} columns, and the file has {width}."
        advice = f"Name each, or write {SKIPPED} to skip one."
        if count == 1:
            advice += " If each line is one text, give --separator tab."
        raise InputError(source, line, f"{problem} {advice}")
    return list(options.columns)


def header_names(
    source: Input,
    line: int,
    header: list[str],
    data: list[list[str]],
    dialect: Dialect,
    expected: Expected,
) -> list[str]:
    names = trimmed(header)
    firsts = [cells[0] for cells in data]
    one_short = usual_width(data) == len(header) + 1 and len(set(firsts)) == len(firsts)
    # A surplus cell could be the rest of a text or of a ragged row. Counting from 1 settles it.
    is_numbered = firsts == [str(number + 1) for number in range(len(firsts))]
    is_from_r = dialect.separator == "\t" or (dialect.separator == " " and dialect.quoted)
    is_from_r = is_from_r or all(map(str.isdecimal, firsts))
    if one_short and (is_numbered or (is_from_r and not expected.ragged)):
        log.info("%s: the first column has no name, so it names the rows, as in R.", source)
        return ["", *names]
    if usual_width(data) > len(names) and not expected.ragged:
        longest = max(data, key=lambda cells: len(trimmed(cells)))
        if 2 * sum(len(trimmed(cells)) > len(names) for cells in data) > len(data):
            problem = f"the header has too few names for rows such as {longest!r:.80}."
            advice = (
                "Name every column (R's row names too), and quote cells that hold the separator."
            )
            raise InputError(source, line, f"{problem} {advice}")
    return names


def assumed_names(source: Input, line: int, data: list[list[str]], expected: Expected) -> list[str]:
    width = usual_width(data)
    names: list[str] | None = [unnamed(place) for place in range(width)]
    if expected.name_columns:
        widest = max(map(len, data))
        names = expected.name_columns([cells + [""] * (widest - len(cells)) for cells in data])
    if names is None:
        problem = (
            f"neither a header nor the rows show which column is which: {data[0]!r:.80}. "
            f"Add a header with the names {', '.join(expected.columns)}, or give --columns."
        )
        raise InputError(source, line, problem)
    is_usual = not expected.name_columns or names == list(expected.columns)[: len(names)]
    if expected.headed or not is_usual:
        shown = ",".join(names if len(names) <= 10 else [*names[:2], "...", names[-1]])
        log.info(
            "%s: no header names its columns, so they are read as --columns %s.", source, shown
        )
    return names
