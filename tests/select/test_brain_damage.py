import numpy as np
import pytest

import fsel
from fsel.select.base import best
from fsel.select.brain_damage import merit
from fsel.select.registry import Ranking

# Features 0 to 4 in three binary models. Each model's order: 0 1 2 3 4; 1 3 2 0 4; 4 2 1 3 0.
WEIGHTS = np.array([[9, 1, 0], [-5, 6, 2], [3, -3, 3], [2, 4, -1], [0, 0, -7]], float)


@pytest.mark.parametrize(
    ("ranking", "order"),
    [
        (Ranking(rule="max"), [0, 4, 1, 3, 2]),  # 9, 7, 6, 4, 3
        (Ranking(rule="average"), [1, 0, 2, 3, 4]),  # sums 13, 10, 9, and 7 twice
        (Ranking(rule="min"), [2, 1, 3, 0, 4]),  # 3, 2, 1, and 0 twice
        (Ranking(rule="balanced"), [0, 1, 4, 2, 3]),  # each model's best, then the first two again
        (Ranking(rule="vote", votes=2), [1, 2, 0, 3, 4]),  # second-best ranks 2, 3, 4, 4, 5
        (Ranking(rule="vote", votes=3), [1, 2, 3, 0, 4]),  # worst ranks 3, 3, 4, 5, 5
    ],
)
def test_ranking_rules(ranking, order):
    assert best(merit(WEIGHTS, ranking), 5).columns.tolist() == order


def test_vote_keeps_what_enough_models_have_in_their_top(pos):
    run = pos.select("pos", method="bd", rule="vote", votes=2, top=10, rank_scheme="ovo")
    dataset = pos.dataset("pos")
    model = fsel.LogisticClassifier(scheme="ovo").fit(dataset.x, dataset.instances["label"])
    tops = np.argsort(-np.abs(model.coef_), axis=1, kind="stable")[:, :10]
    expected = dataset.names.filter(np.bincount(tops.ravel(), minlength=72) >= 2)
    assert sorted(feature["name"] for feature in run["features"]) == expected.to_list() != []
