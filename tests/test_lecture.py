"""The lecture's numbers, and its classifiers against scikit-learn's own."""

from itertools import product

import numpy as np
import pytest
from conftest import rows
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from fsel.evaluate import tallies

# Quinlan's weather days, a letter a cell.
DAYS = "SHHFN SHHTN OHHFY RMHFY RCNFY RCNTN OCNTY SMHFN SCNFY RMNFY SMNTY OMHTY OHNFY RMHTN"
COLUMNS = {
    "Outlook": ("Sunny", "Overcast", "Rainy"),
    "Temp": ("Hot", "Mild", "Cool"),
    "Humidity": ("High", "Normal"),
    "Windy": ("False", "True"),
    "Play": ("No", "Yes"),
}


def weather(days):
    spelt = [
        [
            next(v for v in values if v[0] == c)
            for c, values in zip(day, COLUMNS.values(), strict=True)
        ]
        for day in days
    ]
    return "".join(",".join(row) + "\n" for row in [COLUMNS, *spelt])


def test_entropies(store):
    query = "select list_transform([[1, 1, 1, 1], [0.5, 0.25, 0.125, 0.125], [1, 5], [5, 9]], lambda p: entropy_of(p))"
    assert rows(store, query)[0][0] == pytest.approx([2, 1.75, 0.650022, 0.940286], abs=1e-6)


@pytest.mark.parametrize(
    ("outlook", "gains"),
    [
        ("SOR", {"Outlook": 0.246750, "Humidity": 0.151836, "Windy": 0.048127, "Temp": 0.029223}),
        ("S", {"Humidity": 0.970951, "Temp": 0.570951, "Windy": 0.019973, "Outlook": 0}),
    ],
)
def test_gains(store, write, outlook, gains):
    store.ingest_table(write("w.csv", weather(day for day in DAYS.split() if day[0] in outlook)))
    found = store.select("table", method="gain")["attributes"]
    assert [each["attribute"] for each in found] == list(gains)
    assert [each["gain"] for each in found] == pytest.approx(list(gains.values()), abs=1e-6)


def test_the_weather_tree(store, write, tmp_path):
    store.ingest_table(file := write("w.csv", weather(DAYS.split())))
    assert store.train("table", tmp_path / "m", model="tree")["tree"].splitlines() == [
        "Outlook=Overcast: Yes (4/4)",
        "Outlook=Rainy",
        "|   Windy=False: Yes (3/3)",
        "|   Windy=True: No (2/2)",
        "Outlook=Sunny",
        "|   Humidity=High: No (3/3)",
        "|   Humidity=Normal: Yes (2/2)",
    ]
    assert "".join(label[0] for label in store.predict(tmp_path / "m", file)["label"]) == DAYS[4::6]
    foggy = store.predict(
        tmp_path / "m", write("new.csv", "Outlook,Temp,Humidity,Windy\nFog,Hot,High,True\n")
    )
    assert foggy.row(0)[1:3] == ("Yes", pytest.approx(9 / 14))


def test_stopping_and_pruning(store, write, tmp_path):
    rng = np.random.default_rng(0)
    lines = [
        f"{rng.choice(list('abc'))},{x:.3f},{(x > 0.5) != (rng.random() < 0.1)}\n"
        for x in rng.random(600)
    ]
    store.ingest_table(write("t.csv", "noise,x,class\n" + "".join(lines)))
    grown, stopped, pruned = (
        store.train("table", tmp_path / "m", model="tree", **options)["tree"].splitlines()
        for options in ({}, {"min_leaf": 50}, {"prune": 0.4})
    )
    assert len(grown) > 3 * max(len(stopped), len(pruned))
    assert pruned[0].startswith(("x <= 0.49", "x <= 0.50"))
    assert store.evaluate("table", model="tree", prune=0.4, folds=3)["accuracy"] > 86


def test_micro_and_macro_averages():
    lecture = np.array([[10, 10, 10], [90, 10, 10], [0, 0, 0]])
    assert tallies.scalars(lecture, "macro")["precision"] == pytest.approx(70)
    assert tallies.scalars(lecture, "micro")["precision"] == pytest.approx(83.3333, abs=1e-4)
    gold = np.array([[1, 1], [1, 0], [1, 0], [0, 0]], bool)
    predicted = np.array([[1, 1], [0, 1], [0, 0], [0, 0]], bool)
    tally = tallies.of_labels(gold, predicted, 2, np.zeros(4, int))[0]
    assert list(tallies.scalars(tally, "macro").values()) == pytest.approx(
        [50, 75, 200 / 3, 175 / 3]
    )
    assert list(tallies.scalars(tally, "micro").values()) == pytest.approx(
        [50, 200 / 3, 50, 400 / 7]
    )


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
    x = (rng.random((300, 12)) < 0.3 + 0.3 * (np.arange(12) % 3 == y[:, None])) * rng.random(
        (300, 12)
    )
    store.features_matrix(x[:200], y[:200])
    store.train("matrix", tmp_path / "m", model=model)
    dress = sp.csr_array if model == "perceptron" else np.asarray  # its intercept moves differently
    expected = PEERS[model].fit(dress(x[:200]), y[:200]).predict(dress(x[200:]))
    assert (
        store.predict(tmp_path / "m", x[200:])["label"].cast(int).to_numpy() == expected
    ).mean() >= 0.97


def test_compare(pos, cli):
    run = cli.json("compare", "pos", "--folds", 3)
    assert len(run["models"]) == 7
    for each in run["models"]:
        assert each["accuracy"] == pos.evaluate("pos", model=each["model"], folds=3)["accuracy"]
        assert np.trace(each["confusion"]) == pytest.approx(1.2 * each["micro"]["f1"])
        assert each["versus_best"]["difference"] <= 0
    assert "true \\ predicted" in cli("compare", "pos", "--models", "svm,knn", "--folds", 2)
