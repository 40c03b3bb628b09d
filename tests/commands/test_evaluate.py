import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_fscore_support
from sklearn.multiclass import OneVsRestClassifier

from fsel import FselError

MEASURES = ("accuracy", "precision", "recall", "f1")


def test_scores_equal_scikit_learns_on_the_same_folds(pos):
    run, dataset = pos.evaluate("pos", method="chi2", k=4, folds=3), pos.dataset("pos")
    x, y = dataset.x.toarray(), dataset.instances["label"].to_numpy()
    for (fold,), held in run.predictions.group_by("fold"):
        columns = run.selections.filter(fold=fold)["feature"].to_numpy()
        train, test = ~np.isin(np.arange(len(y)), held["instance"]), held["instance"].to_numpy()
        peer = OneVsRestClassifier(LogisticRegression()).fit(x[train][:, columns], y[train])
        assert peer.predict(x[test][:, columns]).tolist() == held["predicted"].to_list()
    gold, predicted = run.predictions["label"], run.predictions["predicted"]
    expected = precision_recall_fscore_support(gold, predicted, average="macro")[:3]
    assert [run[m] for m in MEASURES[1:]] == pytest.approx(100 * np.array(expected))
    assert run["accuracy"] == pytest.approx(100 * (gold == predicted).mean())
    assert run["spread"] == pytest.approx(run.results["accuracy"].std())


def test_too_large_a_k_and_too_small_a_class(store, cli):
    store.features_matrix(
        np.eye(3)[[0] * 9 + [1] * 9 + [2]], list("a" * 9 + "b" * 9 + "c"), name="m"
    )
    run = cli.json("evaluate", "m", "--method", "l1", "--k", 50)
    assert (run["features"], round(run["accuracy"])) == (3, 95)
    assert "keeps them all" in cli.err
    assert "some folds lack them" in cli.err
    assert store.evaluate("m", min_per_class=2)["accuracy"] == 100
    with pytest.raises(FselError, match="Unknown option: fold"):
        store.evaluate("m", fold=3)
