"""Changing the held-out rows' cells and labels changes nothing that is fitted."""

import zipfile
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
import scipy.sparse as sp

from fsel.commands.experiment import Experiment
from fsel.commands.options import EvaluateOptions
from fsel.evaluate import folds
from fsel.evaluate.engine import Engine
from fsel.models.registry import CLASSIFIERS
from fsel.select.registry import SELECTORS
from fsel.store.catalog import Catalog

TRAIN, TEST = 130, 60
KINDS = ("binary", "counts", "tfidf", "weighted", "measurements", "multi-label")
MODELS = [name for name in CLASSIFIERS if name not in ("hmm", "crf")]  # those are for sentences
SETTINGS = [{"method": name, "k": 8} for name in SELECTORS] + [{"model": name} for name in MODELS]
SETTINGS += [{"method": "l1", "C": "cv"}, {"method": "chi2", "p": 0.2}, {"regularisation": "both"}]
SETTINGS += [{"method": "l1", "fdr": 0.3}, {"method": "g2", "fdr": 0.3}]


def drawn(rows, seed):
    rng = np.random.default_rng(seed)
    y = rng.permutation(rows) % 3
    own = np.arange(40) % 8 == (y[:, None] + seed) % 3
    return rng.poisson((0.1 + 0.1 * seed) * (1 + 5 * own)), y


def build(store, kind, seed, with_split=True):
    (x, y), (x_test, y_test) = drawn(TRAIN, 0), drawn(TEST, seed)
    x, y = np.vstack([x, x_test]), np.append(y, y_test)
    splits = ["train"] * TRAIN + ["test" if with_split else "train"] * TEST
    if kind == "measurements":
        store.features_matrix(1 + x * np.arange(1, 41), y, name="d", splits=splits)
        return
    labels = [[f"c{c}", "odd"][: 1 + c % 2] if kind == "multi-label" else f"c{c}" for c in y]
    texts = [" ".join(["the", *(f"w{j}" for j in np.repeat(np.arange(40), row))]) for row in x]
    column = "labels" if kind == "multi-label" else "label"
    store.ingest_documents(
        pl.DataFrame({"text": texts, column: labels, "split": splits}), replace=True
    )
    values = "weighted" if kind == "multi-label" else kind
    store.features_text(name="d", values=values, words=1, min_count=2)


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_a_test_split_changes_no_byte_of_a_model(store, tmp_path, kind):
    models = []
    for seed in (1, 2):
        build(store, kind, seed)
        models.append([])
        for setting in SETTINGS:
            store.train("d", tmp_path / "m", **setting)
            with zipfile.ZipFile(tmp_path / "m") as archive:
                models[-1].append([archive.read(name) for name in archive.namelist()])
    assert [s for s, a, b in zip(SETTINGS, *models, strict=True) if a != b] == []


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_a_folds_own_rows_change_nothing_that_it_fits(store, kind):
    """The folds share their inner folds, so this is not the same as the test above."""
    build(store, kind, 0, with_split=False)
    for setting in SETTINGS[KINDS.index(kind) % 3 :: 3]:  # each setting on two kinds, to save time
        options = EvaluateOptions("d", **setting)
        experiment = Experiment(Catalog(store.path), options)
        examples, point = (
            experiment.examples,
            experiment.point(options, experiment.learner(options.model)),
        )
        outer = folds.outer(examples, 4)
        held = outer[1].test
        x, y = examples.dataset.x.toarray(), examples.y.copy()
        x[held], y[held] = x[held][:, ::-1], np.roll(y[held], 1, axis=0)
        changed = replace(examples, y=y, dataset=replace(examples.dataset, x=sp.csr_array(x)))
        fitted = []
        for each in (examples, changed):
            engine = Engine(each, replace(experiment.scorer, examples=each))
            [trial] = engine.trials(outer, [point])[1]
            [columns] = engine.selections.columns([(trial.fold, trial.point)])
            [model] = engine.runner.fit([trial], [columns])
            chances = model.log_proba(examples.dataset.x).tolist()
            # Not its contenders: all folds vote on those, and they only widen the interval.
            fitted.append((trial.point, trial.C, trial.cut, np.ravel(columns).tolist(), chances))
        assert fitted[0] == fitted[1], setting
