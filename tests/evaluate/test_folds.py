import numpy as np
import polars as pl
import pytest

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
