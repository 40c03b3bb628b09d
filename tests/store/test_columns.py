import datetime as dt
import subprocess
import sys
from decimal import Decimal

import duckdb
import polars as pl
import pytest

from fsel.store.catalog import Catalog
from fsel.store.manifest import Entry, Piece
from fsel.store.writes import committing, writing
from tests.support.stores import rows

NAMES = ["source", "Source", "LABEL", "a", "A", "A_1", "", "n\0l", 'x"; --', "it's\n", "*", "^a$"]
NAMES += ["filename", "file_row_number", "file_index", "rowid", "select", "a.b", " "]
VALUES = [
    pl.Series([True]),
    pl.Series([7], dtype=pl.UInt8),
    pl.Series([2**64 - 1], dtype=pl.UInt64),
    pl.Series([2**100], dtype=pl.Int128),
    pl.Series([1.5], dtype=pl.Float32),
    pl.Series([Decimal("1.25")]),
    pl.Series(["x"], dtype=pl.Categorical),
    pl.Series([dt.date(2021, 1, 10)]),
    pl.Series([dt.datetime(2021, 1, 10, 3, tzinfo=dt.UTC)]),
    pl.Series([dt.time(3)]),
    pl.Series([dt.timedelta(1)]),
    pl.Series([b"\xff"]),
    pl.Series([["a", "ő"]]),
    pl.Series([{"a": 1}]),
    pl.Series([None]),
]


def add_documents(store, name, *further):
    """A source with one part of one document for each list of further columns."""
    catalog = Catalog(store.path)
    own = [pl.Series("label", ["good"]), pl.Series("text", ["a film"])]
    with writing(catalog) as write:
        frames = [pl.DataFrame([*each, *own]) for each in further]
        parts = [write.frame("documents", frame) for frame in frames]
        with committing(catalog, write) as manifest:
            manifest.entries[name] = Entry("source", "documents", {"": Piece(write.id, parts)})


def everywhere(store, query):
    """The rows from fsel, having checked that the export gives them too, and the stock shell runs."""
    found = rows(store, query)
    store.export(out=(out := store.path.parent / "all.duckdb"))
    with duckdb.connect(out, read_only=True) as database:
        assert database.execute(query).fetchall() == found
    shell = [sys.executable, "-m", "duckdb_cli", "-bail", "-init", "views.sql", "-c", query]
    subprocess.run(shell, cwd=store.path, capture_output=True, check=True)
    return found


def test_no_name_hides_another_column(store):
    add_documents(store, "mine", [pl.Series(name, [n]) for n, name in enumerate(NAMES)])
    [row] = everywhere(store, "from documents")
    assert row == ("mine", None, None, "good", None, None, "a film", *range(len(NAMES)))
    assert rows(store, "select source_1, label_1, a, a_2, a_1, nl_1 from documents") == [
        (0, 2, 3, 4, 5, 7)
    ]


@pytest.mark.parametrize("apart", [True, False], ids=["sources", "parts"])
def test_any_two_types_share_a_column(store, apart):
    pairs = [(one, other) for one in VALUES for other in VALUES]
    sides = [[pair[side].alias(f"c{n}") for n, pair in enumerate(pairs)] for side in (0, 1)]
    if apart:
        add_documents(store, "one", sides[0])
        add_documents(store, "other", sides[1])
    else:
        add_documents(store, "both", *sides)
    for row in everywhere(store, "select columns('^c[0-9]') from documents order by all"):
        assert row.count(None) == len(VALUES)


def test_values_keep_their_meaning(store):
    add_documents(store, "mine", [value.alias(f"c{n}") for n, value in enumerate(VALUES)])
    assert rows(store, "select c0, c1, c2, c4, c7, c12 from documents") == [
        (True, 7, str(2**64 - 1), 1.5, "2021-01-10", '["a", "ő"]')
    ]
