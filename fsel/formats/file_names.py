"""Columns from the names of files, by a pattern such as `{year}-{author}*.txt`."""

import re
from itertools import pairwise
from pathlib import PurePosixPath

import polars as pl

from fsel.formats.labelled.splits import whole_path
from fsel.io.inputs import Input
from fsel.runtime.errors import FselError, InputError

_FIELD = re.compile(r"\{([^{}]+)\}")


def columns_in_names(inputs: list[Input], pattern: str) -> dict[str, pl.Series]:
    """A column for each `{name}` in `pattern`, which is to match the end of each path."""
    pieces = _FIELD.split(pattern)
    between, names = pieces[::2], pieces[1::2]
    if not names or len(set(names)) < len(names) or not all(between[1:-1]):
        raise FselError(
            "--pattern needs different names in braces, with something between them, as in "
            "'{year}-{author}*.txt'."
        )
    fields = (_field(before, after) + _literal(after) for before, after in pairwise(between))
    expression, rows = re.compile(_literal(between[0]) + "".join(fields)), []
    for source in inputs:
        name = "/".join(whole_path(source)[-1 - pattern.count("/") :])
        stem = name.removesuffix(PurePosixPath(name).suffix)
        if not (found := expression.fullmatch(stem) or expression.fullmatch(name)):
            problem = f"its name does not fit --pattern {pattern!r}. A * stands for anything."
            raise InputError(source, None, problem)
        rows.append(found.groups())
    return dict(zip(names, map(pl.Series, zip(*rows, strict=True)), strict=True))


def _field(before: str, after: str) -> str:
    """A field never holds the marks that set it off, so a name can be read in only one way."""
    if after[:1].isalnum():
        return "([^/]+?)"
    beside = before[-1:] + after.lstrip("*")[:1]
    marks = "".join(mark for mark in beside if not mark.isalnum() and mark != "*")
    return f"([^/{re.escape(marks)}]++)"


def _literal(text: str) -> str:
    return "[^/]*".join(map(re.escape, re.split(r"\*+", text)))
