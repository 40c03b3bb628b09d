import numpy as np
import scipy.sparse as sp

from tests.support.stores import rows


def test_many_classes_record_a_bounded_number_of_weights(store):
    x = sp.random_array((200, 9000), density=0.01, rng=0)
    store.features_matrix(x, np.arange(200) % 40)
    store.evaluate("matrix", folds=2)
    assert rows(store, "select count(feature) from weights group by fold") == [(160_000,)] * 2


def test_runs_of_a_dataset_that_was_built_again_say_so(pos, cli, tmp_path):
    def joined(table, other, key):
        query = f"""select distinct run, mine.name = theirs.name from {table} as mine
            join {other} as theirs using ({key}) where dataset = 'pos'"""
        return rows(pos, query)

    pos.evaluate("pos", method="chi2", k=5, folds=2)
    names = rows(pos, "select name from selections order by all")
    assert "STALE" not in cli("status")
    pos.features_pos(diagnostics=3)
    pos.evaluate("pos", method="chi2", k=5, folds=2)
    assert rows(pos, "select run, stale from runs order by run") == [(1, True), (2, False)]
    assert joined("selections", "features", "feature") == [(2, True)]
    assert joined("weights", "features", "feature") == [(2, True)]
    assert joined("predictions", "instances", "instance") == [(2, True)]
    assert rows(pos, "select name from selections where run = 1 order by all") == names
    assert "built again or removed: 1." in cli("status")
    for run, stale in ((1, True), (2, False)):
        for out in (tmp_path / f"report.{ending}" for ending in ("html", "md", "csv")):
            pos.report(out=out, runs=[run])
            assert ("stale" in out.read_text("utf-8")) == stale
    pos.remove("pos")
    assert [run.stale for run in pos.status().runs] == [True, True]
