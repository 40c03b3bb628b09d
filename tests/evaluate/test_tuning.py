import numpy as np
import pytest

from fsel import FselError
from fsel.commands.experiment import Experiment
from fsel.commands.options import EvaluateOptions
from fsel.evaluate import folds
from fsel.evaluate.halves import inner_folds
from fsel.store.catalog import Catalog


@pytest.mark.parametrize("count", [2, 3, 5, 10])
def test_a_fold_tunes_within_its_own_training_rows(pos, count):
    examples = Experiment(Catalog(pos.path), EvaluateOptions("pos")).examples
    outer = folds.outer(examples, count)
    inner = inner_folds(outer, examples.data)
    for fold, own in zip(outer, inner, strict=True):
        assert own
        for each in own:
            assert not (each.train & ~fold.train).any()
            assert not (each.train & each.test).any()
            assert (each.test & fold.train).any()
    assert count == 2 or len({id(each) for own in inner for each in own}) == 2


def test_C_follows_the_data_and_the_size(store):
    rng = np.random.default_rng(0)
    x = rng.random((1500, 400)) < 0.3
    weak = x @ rng.normal(0, 0.15, 400) + 2 * rng.logistic(size=1500)
    store.features_matrix(x, weak > np.median(weak), name="weak")
    store.features_matrix(x[:, :10], x[:, :10] @ 1.3 ** np.arange(10) > 12, name="sharp")
    for name, direction in (("weak", -1), ("sharp", 1)):
        tuned, fixed = (
            store.evaluate(name, metric="auc"),
            store.evaluate(name, metric="auc", refit_C=1),
        )
        assert np.sign(np.log(tuned.refit_C)) == direction
        assert tuned.auc >= fixed.auc
        assert fixed.results["refit_C"].unique().to_list() == [1]
    assert store.evaluate("weak", model="knn").results["refit_C"].is_null().all()
    with pytest.raises(FselError, match="`refit_C` must be a positive number or `cv`"):
        store.evaluate("weak", refit_C=0)


@pytest.mark.parametrize("model", ["logistic", "svm"])
def test_a_tuned_threshold_finds_rare_labels(store, tmp_path, model):
    rng = np.random.default_rng(0)
    x = rng.random((1500, 8)) < 0.1
    y = rng.random((1500, 8)) < 0.01 + 0.35 * x  # no label is ever more likely than not
    store.features_matrix(x, [np.flatnonzero(row).tolist() for row in y])
    tuned = store.evaluate("matrix", model=model, folds=4)
    assert (
        tuned["micro-f1"] > 40 > 10 > store.evaluate("matrix", threshold=0.5, folds=4)["micro-f1"]
    )
    trained = store.train("matrix", tmp_path / "m", model=model)
    assert trained.threshold < 0.5
    assert store.predict(tmp_path / "m", np.eye(8)[[3]] + np.eye(8)[[5]])["labels"].to_list() == [
        ["3", "5"]
    ]
