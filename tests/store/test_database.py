import shutil

import duckdb
import pytest

import fsel
from fsel import FselError
from tests.support.stores import rows


def test_the_whole_store_as_one_database(pos, tmp_path):
    pos.export(out=tmp_path / "all.duckdb")
    query = "select name, label, chi2 from feature_scores order by all"
    expected = rows(pos, query)
    with pytest.raises(FselError, match="`replace`"):
        pos.export(out=tmp_path / "all.duckdb")
    shutil.rmtree(pos.path)
    with duckdb.connect(tmp_path / "all.duckdb", read_only=True) as database:
        assert database.execute(query).fetchall() == expected


def test_paths_that_duckdb_cannot_take(bench):
    for name in ("a\\b[1]", "latin\udce9"):
        with pytest.raises(fsel.FselError, match="Rename the folder"):
            fsel.Store(bench.work / name)
    with pytest.raises(fsel.FselError, match="without \\?"):
        bench.reset().export(out=bench.out / "why?" / "all.duckdb")
