import pytest

from fsel import FselError


def test_a_dataset_from_a_query(pos, cli, write, tmp_path):
    query = "select w2 as instance, label, w1 as feature, ln(count) as value from bigrams join lexicon on word = w2"
    assert cli.json("features", "sql", query)["features"] == 12
    assert pos.evaluate("sql", folds=3)["accuracy"] > 90
    pos.train("sql", tmp_path / "m")
    pos.sql(query).write_csv(tmp_path / "cells.csv")
    found = pos.predict(tmp_path / "m", tmp_path / "cells.csv")
    assert found.filter(name="w1")["label"].item() == "noun"
    assert "no column 'feature'" in cli.error("features", "sql", "select 1 as instance, 2 as label")


def test_cells_need_values_if_the_model_had_them(store, write, tmp_path):
    query = "select n as instance, n % 2 as label, 'x' as feature, n % 2 + 1 as value from range(9) t(n)"
    store.features_sql(query)
    store.train("sql", model := tmp_path / "m")
    with pytest.raises(FselError, match="'value'"):
        store.predict(model, write("new.csv", "instance,feature\na,x\n"))


def test_a_query_depends_on_what_it_reads_whatever_its_strings(pos, world):
    query = "select word as instance, label, 'pos' as feature from lexicon"
    assert pos.features_sql(query).inputs == ["ldv"]
    of_pos = "select instance, label, name as feature from instances where dataset like 'p_s'"
    assert pos.features_sql(of_pos, name="derived").inputs == ["pos"]
    pos.ingest_ldv(world.word_list)
    stale = {each.name: each.stale for each in pos.status().datasets}
    assert stale == {"pos": True, "sql": True, "derived": False}
