from itertools import product

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier


@pytest.mark.parametrize(
    ("columns", "options", "chance", "within"),
    [
        ([0, 1], {"model": "nb-bernoulli", "alpha": 0}, 3 / 7, 1e-9),
        ([0, 0, 1], {"model": "nb-bernoulli", "alpha": 0}, 9 / 17, 1e-9),
        ([0, 1], {"model": "maxent", "regularisation": "none"}, 3 / 7, 1e-3),
        ([0, 0, 1], {"model": "maxent", "regularisation": "none"}, 3 / 7, 1e-3),
    ],
)
def test_a_repeated_feature(store, tmp_path, columns, options, chance, within):
    x = [
        (a < has_a, b < has_b)
        for has_a, has_b in ((3, 1), (2, 2))
        for a, b in product(range(5), repeat=2)
    ]
    store.features_matrix(np.array(x)[:, columns], ["c1"] * 25 + ["c2"] * 25)
    store.train("matrix", tmp_path / "m", **options)
    found = store.predict(tmp_path / "m", np.ones((1, len(columns))))
    assert found["probabilities"][0]["c1"] == pytest.approx(chance, abs=within)


PEERS = {
    "maxent": LogisticRegression(),
    "nb-bernoulli": BernoulliNB(),
    "nb-multinomial": MultinomialNB(),
    "svm": LinearSVC(),
    "svm-rbf": OneVsRestClassifier(SVC()),
    "knn": KNeighborsClassifier(metric="cosine"),
    "rocchio": NearestCentroid(),
    "perceptron": Perceptron(),
    "tree": DecisionTreeClassifier(criterion="entropy", random_state=0),
}


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("model", PEERS)
def test_a_saved_model_predicts_as_scikit_learn_does(store, tmp_path, model, classes):
    import scipy.sparse as sp

    rng = np.random.default_rng(0)
    y = np.sort(rng.integers(0, classes, 300))[rng.permutation(300)]
    x = (rng.random((300, 12)) < 0.2 + 0.3 * (np.arange(12) % 3 == y[:, None])) * rng.random(
        (300, 12)
    )
    store.features_matrix(x[:200], y[:200])
    store.train("matrix", tmp_path / "m", model=model, refit_C=1)
    dress = sp.csr_array if model == "perceptron" else np.asarray  # its intercept moves differently
    expected = PEERS[model].fit(dress(x[:200]), y[:200]).predict(dress(x[200:]))
    assert (
        store.predict(tmp_path / "m", x[200:])["label"].cast(int).to_numpy() == expected
    ).mean() >= 0.97
