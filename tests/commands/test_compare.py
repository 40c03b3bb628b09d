import numpy as np
import pytest


def test_compare(pos, cli):
    run = cli.json("compare", "pos", "--folds", 3)
    assert len(run["models"]) == 7
    for each in run["models"]:
        assert each["accuracy"] == pos.evaluate("pos", model=each["model"], folds=3)["accuracy"]
        assert np.trace(each["confusion"]) == pytest.approx(1.2 * each["micro"]["f1"])
        assert each["versus_best"]["difference"] <= 0
    assert "true \\ predicted" in cli("compare", "pos", "--models", "svm,knn", "--folds", 2)
