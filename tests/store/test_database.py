import re
import shutil
import struct
import subprocess
import sys

import duckdb
import pytest

import fsel
from fsel import FselError, sql
from tests.support.commands import posix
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


def test_it_is_in_the_format_of_duckdb_1_4(pos, tmp_path):
    pos.export(out=tmp_path / "all.duckdb")
    # The header: a checksum, the magic bytes, and the format's number, which is 67 for 1.4.
    assert struct.unpack_from("<8x4sQ", (tmp_path / "all.duckdb").read_bytes()) == (b"DUCK", 67)


def test_no_macro_calls_if():
    """DuckDB 2 stores `if(a, b, c)` as a call of a function that 1.4 lacks. CASE works in both."""
    assert not re.findall(r"(?i).*\bif ?\(.*", sql.script(sql.MACROS + sql.DERIVED))


@posix
@pytest.mark.parametrize("flags", [[], ["-readonly"]])
def test_one_that_a_shell_has_open_is_not_replaced(pos, tmp_path, flags):
    pos.export(out=(out := tmp_path / "all.duckdb"))
    command = [sys.executable, "-m", "duckdb_cli", "-csv", "-noheader", *flags, out]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as shell:
        print("select count(*) from lexicon;", file=shell.stdin, flush=True)
        assert shell.stdout.readline() == "120\n"
        with pytest.raises(FselError, match="is open"):
            pos.export(out=out, replace=True)
    assert pos.export(out=out, replace=True).files == [str(out)]


@posix
def test_nor_one_that_the_caller_has_open(pos, tmp_path):
    pos.export(out=(out := tmp_path / "all.duckdb"))
    with duckdb.connect(out) as database:
        with pytest.raises(FselError, match="is open"):
            pos.export(out=out, replace=True)
        database.execute("create table mine as select 7")
    with duckdb.connect(out) as database:
        assert database.execute("from mine").fetchall() == [(7,)]
