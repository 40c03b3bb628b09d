import os
import subprocess
import sys

import duckdb
import pytest

from fsel import FselError
from fsel.store import query, saved
from fsel.store.catalog import Catalog
from tests.support.commands import posix
from tests.support.stores import changed_bit, part_file, rows, snapshot

NOUNS = "select word from lexicon where label = 'noun' order by word desc"


@pytest.fixture
def words(store, write):
    store.ingest_ldv(write("a.tsv", "cat\tnoun\ndog\tnoun\nrun\tverb\n"))
    return store


def states(store):
    status = store.status()
    return {each.name: each.stale for each in status.tables + status.datasets}


def test_a_saved_table_serves_everywhere(words, cli, tmp_path):
    assert cli.json("sql", NOUNS + "; -- the end", "--save", "Nouns") == [
        {"saved": "Nouns", "rows": 2, "columns": 1, "inputs": ["ldv"]}
    ]
    assert rows(words, "from nouns") == [("dog",), ("cat",)]
    assert cli("status").partition("Saved tables")[2].split()[5:9] == [
        "Nouns",
        "query",
        "2",
        "rows",
    ]
    assert rows(words, "select name, inputs, rows from saved_tables") == [("Nouns", ["ldv"], 2)]
    built = words.features_sql("select word instance, word as label, word[1] feature from nouns")
    assert built.inputs == ["Nouns"]
    shell = [sys.executable, "-m", "duckdb_cli", "-csv", "-init", "views.sql", "-c", "from nouns"]
    assert subprocess.check_output(shell, cwd=words.path).split() == [b"word", b"dog", b"cat"]
    words.export(out=tmp_path / "all.duckdb")
    with duckdb.connect(tmp_path / "all.duckdb") as database:
        assert database.execute("from nouns").fetchall() == [("dog",), ("cat",)]
    catalog = Catalog(words.path)
    greeting = query.greeting(catalog, catalog.manifest())
    assert all(text in greeting for text in ("Saved tables: Nouns", "--save", "concordance"))
    assert words.remove("Nouns").stale == ["sql"]
    assert words.clean().files == 1
    assert "does not exist" in cli.error("sql", "from nouns")


def test_it_goes_stale_and_keeps_its_rows(words, write, cli):
    assert words.sql(NOUNS, save="nouns")["word"].to_list() == ["dog", "cat"]
    words.sql("from nouns limit 1", save="nouns", replace=True)  # inherits the input
    words.sql(f"from '{write('own.csv', 'a,b')}'", save="own")
    assert states(words) == {"nouns": False, "own": False}
    words.ingest_ldv(write("b.tsv", "hen\tnoun\n"), replace=True)
    assert states(words) == {"nouns": True, "own": False}
    assert cli.json("sql", "from nouns") == [{"word": "dog"}]
    assert "'nouns' is stale: ldv changed" in cli.err
    assert cli.json("sql", "select count(*) as nouns from lexicon") == [{"nouns": 1}]
    assert "stale" not in cli.err
    words.sql(NOUNS, save="nouns", replace=True)
    assert states(words) == {"nouns": False, "own": False}


def test_what_is_refused_changes_nothing(words):
    words.sql(NOUNS, save="nouns")
    before = snapshot(words)
    for name, text, replace, message in [
        ("nouns", "select 1", False, "`replace`"),
        ("NOUNS", "select 1", True, "cannot tell"),
        ("ldv", "select 1", True, "name of a source"),
        ("Keyness", "select 1", True, "fsel's own"),
        ("order", "select 1", True, "SQL's own"),
        ("duckdb_tables", "select 1", True, "SQL's own"),
        ('a"; drop view lexicon', "select 1", True, "cannot name"),
        ("", "select 1", False, "cannot name"),
        ("nouns", "select error('late') from lexicon", True, "late"),
        ("nouns", "create table t as from lexicon", True, "must be a query"),
        ("nouns", "select 1::variant as v from lexicon", True, "Cast it"),
        (None, "select 1", True, "needs `save`"),
    ]:
        with pytest.raises(FselError, match=message):
            words.sql(text, save=name, replace=replace)
    with pytest.raises(FselError, match="name of a table"):
        words.features_sql("select 1 instance, 1 as label, 1 feature", name="nouns")
    assert snapshot(words) == before


def test_values_come_back_as_they_were(words):
    text = """
        select sum(9007199254740993) as "a ""sum", [2::hugeint ** 3, null] as l, null as nothing,
            interval 1 microsecond as i, {'it''s': [sum(1)]} as s, histogram(label) as h,
            'b'::enum('b', 'a') as e, 1.50 as d, date '2020-01-02' as day, 1 as n, 2 as n
        from lexicon
    """
    words.rows(text, save="kinds")
    assert words.rows("from kinds") == words.rows(text)
    assert words.sql("from lexicon where false", save="none").columns == ["source", "word", "label"]
    pivot = "create temp table t as from lexicon; pivot t on label using count(*) group by source"
    assert words.sql(pivot, save="wide").rows() == [("ldv", 2, 1)]


def test_another_writer_is_not_overwritten(words, monkeypatch):
    words.sql("select 1 as n from sources", save="t")
    write = saved._write

    def after_another(*arguments):
        monkeypatch.undo()
        words.sql("select 5 as n from sources", save="t", replace=True)
        return write(*arguments)

    monkeypatch.setattr(saved, "_write", after_another)
    with pytest.raises(FselError, match="Another command"):
        words.sql("select n + 1 as n from t", save="t", replace=True)
    assert rows(words, "from t") == [(5,)]


def test_damage_stops_only_its_own_table(words):
    words.sql(NOUNS, save="one")
    words.sql(NOUNS, save="two")
    with changed_bit(file := part_file(words, "one"), 8 * file.stat().st_size - 1):
        assert [each.damaged for each in words.status().tables] == [True, False]
        assert len(words.sql("from two")) == 2
        with pytest.raises(FselError, match="fsel remove one"):
            words.sql("from one")


@posix
def test_a_pipe_is_read_once(words):
    for save in (None, "piped"):
        out, into = os.pipe()
        os.write(into, b"word,n\ncat,2\n")
        os.close(into)
        text = f"select n from read_csv('/dev/fd/{out}') join lexicon using (word)"
        assert words.sql(text, save=save).rows() == [(2,)]
        os.close(out)
    assert words.status().tables[0].inputs == ["ldv"]


def test_staleness_passes_through_saved_tables(words):
    words.sql("select 1 as n, interval 1 day as wait", save="first")
    assert words.sql("from first", save="second").rows() == [(1, "1 day")]
    words.sql("from second", save="third")
    words.sql("select 2 as n", save="first", replace=True)
    stale = words.sql("select name from saved_tables where stale order by 1")["name"]
    assert stale.to_list() == ["second", "third"]
