"""The statistics, as SQL. fsel runs the same text that the shell gets as macros."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

lazy import duckdb
lazy from duckdb import DuckDBPyConnection

# Macros over numbers alone, and then what reads the store's views; each after those it uses.
MACROS = ("ratio", "chi2", "log10_p", "exact_log10_p", "entropy", "g2")
DERIVED = (
    "cells",
    "training_instances",
    "present_cells",
    "feature_scores",
    "attribute_scores",
    "banded_pairs",
    "ratios",
    "word_ratios",
    "nearest_words",
    "chunk_errors",
    "collocates",
    "words",
    "keyness_of",
    "concordance",
)
FILES = MACROS + DERIVED


@cache
def text(name: str) -> str:
    return (Path(__file__).parent / f"{name}.sql").read_text(encoding="utf-8")


def script(names: Iterable[str]) -> str:
    return "\n".join(map(text, names))


def connect(macros: Iterable[str] = MACROS) -> DuckDBPyConnection:
    """An in-memory DuckDB with these files of macros, which downloads nothing and writes nowhere."""
    connection = duckdb.connect(
        config={"autoinstall_known_extensions": False, "temp_directory": ""}
    )
    # Only if it is on: in Jupyter without ipywidgets it is off, and setting it is an error.
    if connection.execute("select current_setting('enable_progress_bar')").fetchall()[0][0]:
        connection.execute("set enable_progress_bar = false")
    for name in macros:
        connection.execute(text(name))
    return connection


def literal(value: object) -> str:
    """`value` as an SQL literal."""
    if value is None:
        return "null"
    if isinstance(value, bool | int):
        return str(value).lower()
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal, value))}]"
    return "'" + str(value).replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def unglobbed(path: object) -> str:
    """A literal that names exactly `path`: DuckDB would read `s[1]` as the pattern for `s1`."""
    return literal(re.sub(r"[*?\[]", r"[\g<0>]", str(path)))


def read_parquet(paths: Iterable[str], columns_differ: bool = False) -> str:
    """A table function over SQL expressions for paths. Folders such as `word=x` add no column."""
    by_name = ", union_by_name = true" if columns_differ else ""
    return f"read_parquet([{', '.join(paths)}], hive_partitioning = false{by_name})"
