"""Tables as CSV, Excel, Markdown and LaTeX. In each, a user's text stays text."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

lazy from xlsxwriter import Workbook

from fsel.report.terminal import cell, is_numeric, safe
from fsel.runtime.files import replacing, write_text

LONG = 36  # characters; a longer text is wrapped
_LATEX = {
    **{mark: f"\\{mark}" for mark in "#$%&_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*-,"},  # after \\ they are arguments, or form ligatures
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
}


class Example(NamedTuple):
    """A row of the user's data, with the part that matters in its context."""

    name: str
    label: str
    before: str = ""
    found: str = ""
    after: str = ""


@dataclass(frozen=True)
class Table:
    caption: str
    rows: Sequence[Mapping[str, Any]]
    digits: str = ".2f"
    # The rest is for a page alone.
    legend: Mapping[str, str] | None = None  # what the columns mean, if not what columns.py says
    more_rows: Sequence[Mapping[str, Any]] | None = None  # if set, a reader can sort and search
    examples: Mapping[tuple[int, int], Sequence[Example]] = field(default_factory=dict)  # by cell

    @cached_property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(chain.from_iterable(self.rows)))

    def values(self) -> list[list[Any]]:
        """The header, and then each row."""
        return [self.columns, *(list(map(row.get, self.columns)) for row in self.rows)]

    def texts(self) -> list[list[str]]:
        return [[cell(value, self.digits) for value in row] for row in self.values()]

    def numeric(self) -> list[bool]:
        return [is_numeric(row.get(column) for row in self.rows) for column in self.columns]


def save(tables: Sequence[Table], path: Path) -> None:
    tables, kind = [table for table in tables if table.rows], path.suffix.lower()[1:]
    if kind == "xlsx":
        return _excel(tables, path)
    start, render = {
        "csv": ("\ufeff", _csv),
        "md": ("", _markdown),
        "tex": (
            "% Needs \\usepackage[T1]{fontenc} and booktabs; other scripts need LuaLaTeX.\n",
            _latex,
        ),
    }[kind]
    return write_text(path, start + "\n".join(map(render, tables)))


def _csv(table: Table) -> str:
    """CSV cannot mark a cell as text, so what a spreadsheet would run gets an apostrophe first."""

    def inert(value: Any) -> Any:
        risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{value}" if risky else value

    csv.writer(text := io.StringIO()).writerows(map(inert, row) for row in table.values())
    return text.getvalue()


def _excel(tables: Sequence[Table], path: Path) -> None:
    with Workbook(data := io.BytesIO(), {"in_memory": True}) as book:
        for table in tables:
            sheet = book.add_worksheet()
            for r, row in enumerate([[table.caption], *table.values()]):
                for c, value in enumerate(row):
                    if isinstance(value, int | float):
                        sheet.write_number(r, c, value)
                    elif value:
                        sheet.write_string(r, c, value)
    with replacing(path) as scratch:
        scratch.write_bytes(data.getvalue())


def _markdown(table: Table) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|$&~]", r"\\\g<0>", text)

    header, *rows = ([escaped(text) for text in row] for row in table.texts())
    rule = ["--:" if numeric else "---" for numeric in table.numeric()]
    lines = (f"| {' | '.join(row)} |\n" for row in (header, rule, *rows))
    return f"**{escaped(safe(table.caption))}**\n\n{''.join(lines)}"


def _latex(table: Table) -> str:
    def escaped(text: str) -> str:
        return "".join(_LATEX.get(char, char) for char in text)

    header, *rows = (" & ".join(map(escaped, row)) + r" \\" for row in table.texts())
    long = [max(map(len, column)) > LONG for column in zip(*table.texts(), strict=True)]
    wrapped = rf"p{{{0.7 / max(sum(long), 1):.2f}\linewidth}}"
    kinds = zip(table.numeric(), long, strict=True)
    columns = "".join("r" if numeric else wrapped if wraps else "l" for numeric, wraps in kinds)
    lines = [r"\begin{table}[ht]\centering\small", rf"\caption{{{escaped(safe(table.caption))}}}"]
    lines += [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", header, r"\midrule", *rows]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", r"\end{table}", ""])
