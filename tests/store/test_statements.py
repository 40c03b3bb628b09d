import duckdb
import pytest

MADE = "create table t as from sources"


@pytest.mark.parametrize(
    "text",
    [
        MADE,
        "create view v as from sources;",
        "drop view sources",
        "with s as (select 1) insert into sources (name) from s",
        f"{MADE}; from t; update t set name = 'x'",
        f"begin; {MADE}; commit; checkpoint",
        "/* é */ create table t as pivot sources on kind",
        f"attach ':memory:' as other; {MADE}",
    ],
)
def test_a_change_that_would_be_forgotten_is_an_error(cli, text):
    assert "--save" in cli.error("sql", text)


def test_a_table_on_the_way_is_named_unless_it_is_temporary(cli):
    assert cli.json("sql", f"{MADE}; select count(*) n from t") == [{"n": 0}]
    assert "Not kept after this command: t." in cli.err
    cli("sql", "create temp table t as from sources; pivot t on kind")
    assert not cli.err


def test_work_that_lasts_is_done(cli, tmp_path):
    own, csv = tmp_path / "own.duckdb", tmp_path / "out.csv"
    cli("sql", f"attach '{own}'; create table own.t as select count(*) + 7 from sources")
    with duckdb.connect(own) as database:
        assert database.execute("from t").fetchall() == [(7,)]
    cli("sql", f"create temp table t as select count(*) n from sources; copy t to '{csv}'")
    assert csv.read_text() == "n\n0\n"
