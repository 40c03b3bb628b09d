import numpy as np
import polars as pl
import pytest
import scipy.sparse as sp

from fsel.evaluate import folds
from fsel.evaluate.examples import Examples
from fsel.spec.dataset import Dataset
from fsel.spec.recipes import Recipe
from tests.support.chunks import invent
from tests.support.matrices import store_noise


def test_groups_stay_whole(store):
    store_noise(store, 90, 10, groups=np.arange(90) // 7)
    held = store.evaluate("noise", folds=4).predictions
    assert held["instance"].sort().to_list() == list(range(90))
    assert held["fold"].n_unique() == 4
    assert held.group_by(pl.col.instance // 7).agg(pl.col.fold.n_unique())["fold"].max() == 1


def test_data_starved_samples_are_disjoint(pos):
    run = pos.evaluate("pos", sample_size=4, samples=5)
    assert (run["protocol"], run["folds"]) == ("samples", 5)
    assert run.predictions["instance"].n_unique() == 120 - 5 * 4 * 3
    assert run["accuracy"] == pytest.approx(run.results["accuracy"].mean())


def test_sentences_stay_whole_in_folds(store, write):
    store.ingest_conll(write("c", invent(30, 0)))
    store.features_chunk(radius=1, types="all")
    held = store.sweep("chunk", k=20, folds=3).predictions
    held = held.join(store.dataset("chunk").instances, "instance")
    assert held["fold"].n_unique() == 3
    assert held.group_by("sentence").agg(pl.col.fold.n_unique())["fold"].max() == 1


def test_without_a_test_split_the_dev_split_is_held_out(store, cli):
    # The one feature tells the class in the train split, and the opposite in the dev split.
    y, dev = np.arange(100) % 2, np.arange(100) >= 30
    store.features_matrix((y ^ dev)[:, None], y, splits=np.where(dev, "dev", "train"))
    run = store.evaluate("matrix")
    assert (run.protocol, run.accuracy, len(run.predictions)) == ("dev", 0, 70)
    assert store.sweep("matrix").answer.held_out == store.tune("matrix", k=1).held_out == 70
    assert "scored on the dev split" in cli("evaluate", "matrix")
    cli("select", "matrix")
    assert "70 rows of the dev split are held out" in cli.err


def test_inner_folds_keep_the_units_and_the_rule_for_copies():
    groups, copy_of = np.arange(120) // 4, np.r_[np.arange(110), np.arange(10)]
    instances = pl.DataFrame({"split": "train", "group": groups})
    x = sp.csr_array(np.random.default_rng(0).normal(size=(110, 5))[copy_of])
    dataset = Dataset(x, instances, pl.DataFrame(), Recipe(task="any"))
    examples = Examples(dataset, np.arange(120) % 2, ["a", "b"])
    outer = folds.outer(examples, 3)
    inner = [each for fold in outer for each in fold.for_tuning(examples.data)]
    assert len(inner) == 15
    for fold in (*outer, *inner):
        assert not set(groups[fold.train]) & set(groups[fold.test])
        assert not set(copy_of[fold.train]) & set(copy_of[fold.test])
        assert fold.units.ids[fold.test].tolist() == groups[fold.test].tolist()


def test_the_interval_on_a_test_split_resamples_its_groups(store):
    # Of the five test groups, four are all right and one is all wrong.
    y, groups = np.arange(600) % 2, np.arange(600) // 60
    splits = np.where(groups >= 5, "test", "train")
    store.features_matrix((y ^ (groups == 9))[:, None], y, groups=groups, splits=splits)
    run = store.evaluate("matrix")
    assert run.low < 40 < run.accuracy == 80 < 97 < run.high  # by rows: 75 to 84
