import numpy as np
import pytest

from tests.support.limits import capped


def test_of_two_classes_the_rarer_is_positive(store):
    store.features_matrix(np.ones((50, 1)), ["a"] * 5 + ["b"] * 45, name="m")
    run = store.evaluate("m", folds=5)
    assert (run["positive"], run["metric"], run["accuracy"], run["f1"]) == ("a", "f1", 90, 0)


def test_tasks(pos):
    def sizes(**options):
        return dict(
            pos.evaluate("pos", folds=2, **options).predictions["label"].value_counts().rows()
        )

    assert sizes(classes=["NOUN", "verb"]) == {"noun": 40, "verb": 40}
    assert sizes(classes="noun,rest") == {"noun": 40, "rest": 80}
    assert sizes(classes="noun,rest", balanced=True) == {"noun": 40, "rest": 40}
    assert sizes(max_per_class=7) == {"adjective": 7, "noun": 7, "verb": 7}


def test_a_label_of_the_test_split_alone_changes_nothing_fitted(store):
    y = np.array(["a", "a", "a", "a", "b"] * 30, object)
    x, splits = (y == "b")[:, None], ["train"] * 100 + ["test"] * 50
    y[-5] = "typo"
    store.features_matrix(x, y, splits=splits)
    run = store.evaluate("matrix")
    assert (run["classes"], run["unseen"], run["positive"]) == (["a", "b"], ["typo"], "b")
    assert (run["accuracy"], run["f1"]) == (98, 100)
    store.features_matrix(x, [[label] for label in y], splits=splits)
    assert store.evaluate("matrix")["accuracy"] == 98


def test_any_of(store, write, tmp_path):
    rng = np.random.default_rng(0)
    topics = [[t for t in ("corn", "oil", "ship") if rng.random() < 0.4] for _ in range(90)]
    lines = "".join(f"{' '.join(some)} doc{n},{'|'.join(some)}\n" for n, some in enumerate(topics))
    store.ingest_documents(write("d.csv", "text,topics\n" + lines), any_of="|")
    store.features_text(words="1")
    for method in ("chi2", "gain", "bd", "l1"):
        run = store.compare("text", "logistic,nb-bernoulli", method=method, k=3, folds=3)
        assert run.points["f1"].to_list() == [100, 100]
    assert store.evaluate("text", classes="oil,rest", folds=3)["positive"] == "oil"
    store.train("text", tmp_path / "m")
    assert store.predict(tmp_path / "m", ["oil ship", "none"])["labels"].to_list() == [
        ["oil", "ship"],
        [],
    ]


CALLS = {
    "classes": (
        "store.features_matrix(sp.eye(6000), range(6000)) and store.evaluate('matrix')",
        "limit of 5,000",
    ),
}


@pytest.mark.parametrize("limit", CALLS)
def test_a_dataset_past_a_limit(tmp_path, limit):
    call, message = CALLS[limit]
    assert message in capped(tmp_path, call, "stems", "csipkebokor\t1\nmotor\t0\n")
