import numpy as np
import pytest
from sklearn import metrics

from fsel import FselError


def stored(store, classes, multi_label=False):
    rng = np.random.default_rng(0)
    x = rng.random((700, 30)) < 0.3
    scores = x @ rng.normal(size=(30, classes)) + rng.gumbel(size=(700, classes))
    scores -= scores.mean(axis=0) + 0.5 * np.arange(classes)
    y = scores > 0.5 if multi_label else scores.argmax(axis=1)
    labels = [np.flatnonzero(row).tolist() for row in y] if multi_label else y
    store.features_matrix(x, labels, splits=["train"] * 400 + ["test"] * 300)
    return x[400:], y[400:], y[:400]


@pytest.mark.parametrize(("classes", "multi_label"), [(2, False), (4, False), (4, True)])
def test_each_metric_equals_scikit_learns(store, cli, tmp_path, classes, multi_label):
    x, gold, _ = stored(store, classes, multi_label)
    for metric in ("accuracy", "micro-f1", "macro-f1", "auc", "balanced-accuracy")[
        : 5 - multi_label
    ]:
        store.train("matrix", tmp_path / "m", metric=metric)
        found = store.predict(tmp_path / "m", x)
        chances = found["probabilities"].struct.unnest().select(map(str, range(classes))).to_numpy()
        if multi_label:
            given = np.array([[str(c) in row for c in range(classes)] for row in found["labels"]])
        else:
            given = found["label"].cast(int).to_numpy()
        if metric == "auc":
            scores = chances[:, 1] if classes == 2 else chances
            expected = metrics.roc_auc_score(gold, scores, multi_class="ovr")
        elif metric.endswith("f1"):
            expected = metrics.f1_score(gold, given, average=metric.removesuffix("-f1"))
        else:
            expected = getattr(metrics, f"{metric.replace('-', '_')}_score")(gold, given)
        run = store.evaluate("matrix", metric=metric)
        assert run[metric] == run.results["score"].item() == pytest.approx(100 * expected)
        assert run.low < run[metric] < run.high
    assert cli("sweep", "matrix", "--k", 5, "--metric", "auc").count("auc") >= 3


def test_the_baseline_gives_the_commonest_training_label(store, cli):
    _, gold, training = stored(store, 4)
    share = 100 * (gold == np.bincount(training).argmax()).mean()
    assert store.evaluate("matrix").baseline == pytest.approx(share)
    assert store.evaluate("matrix", metric="balanced-accuracy").baseline == 25
    assert store.evaluate("matrix", metric="auc").baseline == 50
    for command in ("evaluate", "sweep", "compare", "tune"):
        assert "commonest label would score accuracy" in cli(command, "matrix")


def test_a_metric_that_does_not_fit_the_labels_is_refused(store):
    stored(store, 3, multi_label=True)
    assert store.evaluate("matrix").metric == "micro-f1"
    with pytest.raises(FselError, match="macro-f1"):
        store.evaluate("matrix", metric="balanced-accuracy")


def test_folds_of_one_class_have_no_auc(store):
    y = np.arange(40) % 8 == 0
    store.features_matrix(y[:, None], y)
    run = store.evaluate("matrix", metric="auc")
    assert (run.auc, run.spread, run.results["score"].null_count()) == (100, 0, 5)
    assert store.evaluate("matrix", metric="accuracy", folds=40).baseline == 87.5
    with pytest.raises(FselError, match="AUC needs held-out rows of two classes"):
        store.evaluate("matrix", metric="auc", folds=40)
