import shutil
import subprocess
import sys

import pytest

import fsel
from tests.support.commands import process
from tests.support.stores import rows


def test_every_view_and_column_has_a_comment(pos):
    for catalogue in ("duckdb_views()", "duckdb_columns()"):
        assert rows(pos, f"select * from {catalogue} where not internal and comment is null") == []


DUCKDB = [sys.executable, "-m", "duckdb_cli", "-csv", "-noheader"]


@pytest.mark.parametrize("name", ["s[1]", "word=x/s", 'it\'s a "st*re" é'])
def test_a_store_anywhere_and_moved(world, tmp_path, name):
    world.fill(fsel.Store(tmp_path / "s1"), narrow=True)  # what a pattern would find instead
    store = fsel.Store(tmp_path / name)
    world.fill(store)
    assert store.evaluate("pos", folds=2)["features"] == 72
    query, expected = "select count(distinct word) from unigrams", str(len(world.unigrams))
    assert (
        process("shell", "--store", store.path, "-csv", "-noheader", "-c", query).stdout.strip()
        == expected
    )
    moved = shutil.move(store.path, tmp_path / "elsewhere")
    stock = subprocess.run(
        [*DUCKDB, "-init", "views.sql", "-c", query], cwd=moved, capture_output=True, text=True
    )
    assert stock.stdout.strip() == expected


def test_a_name_stays_text(pos, world):
    name = "x'; drop view lexicon; --"
    pos.ingest_ldv(world.word_list, name=name)
    assert pos.features_pos(name=name + "2", labels=name, diagnostics=3)["features"] == 18
    assert {source for (source,) in rows(pos, "select source from lexicon")} == {"ldv", name}


def test_views_that_lag_are_made_again(pos):
    current = (pos.path / "views.sql").read_text()
    (pos.path / "views.sql").write_text("-- old")
    fsel.Store(pos.path)
    assert (pos.path / "views.sql").read_text() == current
