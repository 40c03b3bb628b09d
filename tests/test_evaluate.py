import numpy as np
import polars as pl
import pytest
import scipy.sparse as sp
from conftest import process, rows
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_fscore_support
from sklearn.multiclass import OneVsRestClassifier

from fsel import FselError
from fsel.models import file
from fsel.spec.options import METHODS

MEASURES = ("accuracy", "precision", "recall", "f1")


def noise(store, rows, columns, seed=0, **options):
    rng = np.random.default_rng(seed)
    x = sp.csr_array(rng.random((rows, columns)) < 0.2)
    store.features_matrix(x, rng.permutation(rows) % 2, name="noise", **options)


def test_random_labels_score_at_chance(store):
    """Selecting before the split would give about 99."""
    scores = {method: [] for method in (*METHODS, "answer")}
    for seed in range(4):
        noise(store, 100, 5000, seed)
        run = store.sweep("noise", methods=METHODS, k=50, folds=5, tolerance=100)
        for point in run["points"]:
            scores[point["method"]].append(point["accuracy"])
        scores["answer"].append(run["answer"]["score"])
    for method, accuracies in scores.items():
        assert abs(np.mean(accuracies) - 50) < (17 if method == "answer" else 10), method


def test_the_test_split_never_reaches_selection(store):
    rng = np.random.default_rng(0)
    y, test = rng.integers(0, 2, 200), np.arange(200) >= 60
    x = np.column_stack([y * test, y * ~test, rng.random((200, 5)) < 0.3])
    store.features_matrix(x, y, name="m", splits=np.where(test, "test", "train"))
    for method in METHODS:
        assert store.select("m", method=method, k=1)["features"][0]["name"] == "2"
    assert rows(store, "select max(a + b) from feature_scores where name = '1'") == [(0,)]
    run = store.sweep("m", k=1)
    assert (run["protocol"], run["answer"]["held_out"]) == ("test", 140)
    assert max(point["accuracy"] for point in run["points"]) < 65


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


def test_of_two_classes_the_rarer_is_positive(store):
    store.features_matrix(np.ones((50, 1)), ["a"] * 5 + ["b"] * 45, name="m")
    run = store.evaluate("m", folds=5)
    assert (run["positive"], run["metric"], run["accuracy"], run["f1"]) == ("a", "f1", 90, 0)


def test_groups_stay_whole(store):
    noise(store, 90, 10, groups=np.arange(90) // 7)
    held = store.evaluate("noise", folds=4).predictions
    assert held["instance"].sort().to_list() == list(range(90))
    assert held.group_by(pl.col.instance // 7).agg(pl.col.fold.n_unique())["fold"].max() == 1


def test_a_sweep_is_evaluate_on_shared_folds_and_lands_in_the_store(pos, cli, tmp_path):
    run = cli.json("sweep", "pos", "--k", "2,8", "--folds", 3, "--plot", tmp_path / "p.png")
    assert [(p["method"], p["k"]) for p in run["points"]] == [
        (m, k) for m in ("chi2", "bd", "l1") for k in (2, 8)
    ]
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")
    tables = ("runs", "results", "selections", "predictions", "weights")
    counts = [rows(pos, f"select count(*) from {table} where run = 1")[0][0] for table in tables]
    assert counts == [1, 7 * 3, 3 * 10 * 3, 7 * 120, (3 * (3 + 9) + 73) * 3 * 3]
    for point in run["points"]:
        alone = pos.evaluate("pos", method=point["method"], k=point["k"], folds=3)
        assert [alone[m] for m in MEASURES] == [point[m] for m in MEASURES]
    assert "Answer" in cli("sweep", "pos", "--k", "2,30", "--folds", 3)


def test_the_answer_is_the_smallest_set_that_is_enough(store):
    rng = np.random.default_rng(0)
    x = rng.random((600, 40)) < 0.5
    store.features_matrix(x, x[:, :3].sum(axis=1) >= 2, name="majority")
    run = store.sweep("majority", k=[1, 2, 3, 10], folds=3)
    assert (run["answer"]["k"], run["answer"]["score"], run["answer"]["held_out"]) == (3, 100, 120)
    first, third = run["points"][0], run["points"][2]
    assert first["versus_full"]["high"] < -15
    assert first["versus_full"]["p"] < 0.01
    assert third["stability"] == 1
    chosen = run.stability.filter(method="bd", size="k=3")
    assert sorted(chosen.select("name", "folds").rows()) == [("1", 3), ("2", 3), ("3", 3)]
    same = next(c for c in run["comparisons"] if c["size"] == "k=3")
    assert (same["difference"], same["p"]) == (0, 1)


def test_sizes_by_p_critical_value_and_c(pos):
    run = pos.sweep("pos", p="0.05,1e-9", critical=30, C="0.05,1,cv", folds=3)
    sizes = dict(run.points.select("size", "features").iter_rows())
    assert sizes["p=0.05"] > sizes["critical=30"] > sizes["p=1e-09"] > 0
    assert sizes["C=1"] > sizes["C=0.05"]
    assert run["points"][-1]["accuracy"] > 90


def test_tasks(pos):
    def sizes(**options):
        return dict(
            pos.evaluate("pos", folds=2, **options).predictions["label"].value_counts().rows()
        )

    assert sizes(classes=["NOUN", "verb"]) == {"noun": 40, "verb": 40}
    assert sizes(classes="noun,rest") == {"noun": 40, "rest": 80}
    assert sizes(classes="noun,rest", balanced=True) == {"noun": 40, "rest": 40}
    assert sizes(max_per_class=7) == {"adjective": 7, "noun": 7, "verb": 7}


def test_data_starved_samples_are_disjoint(pos):
    run = pos.evaluate("pos", sample_size=4, samples=5)
    assert (run["protocol"], run["folds"]) == ("samples", 5)
    assert run.predictions["instance"].n_unique() == 120 - 5 * 4 * 3
    assert run["accuracy"] == pytest.approx(run.results["accuracy"].mean())


def test_regularisation(pos, tmp_path):
    def weights(regularisation):
        pos.train("pos", tmp_path / "m", classes="noun,verb", regularisation=regularisation)
        return file.load(tmp_path / "m").classifier.weights

    l2, none, averaging, both = map(weights, ("l2", "none", "averaging", "both"))
    assert np.abs(none).sum() > 2 * np.abs(l2).sum()
    for plain, averaged in ((l2, both), (none, averaging)):
        assert 0 < np.abs(plain - averaged).sum() < 0.25 * np.abs(plain).sum()


def test_train_and_predict(pos, world, cli, write, tmp_path):
    model = tmp_path / "pos.model"
    cli("train", "pos", "--method", "bd", "--k", 12, "--out", model)
    saved, dataset = file.load(model), pos.dataset("pos")
    assert saved.names == sorted(
        f["name"] for f in pos.select("pos", method="bd", k=12)["features"]
    )
    names = dataset.instances["name"].to_list()
    found = cli.json("predict", model, write("words.txt", "\r\n".join([*names, "unheard"])))
    chances = np.exp(saved.classifier.log_proba(dataset.aligned(pl.Series(saved.names))))
    assert [list(row["probabilities"].values()) for row in found[:-1]] == pytest.approx(chances)
    assert np.mean([row["label"] == world.labels[row["name"]] for row in found[:-1]]) > 0.9
    assert found[-1]["label"] is None
    assert cli("predict", model, "w1").startswith("w1\tnoun\t0.")
    assert "no such file" in cli.error("predict", model, "missing.txt")
    assert "not an fsel model" in cli.error("predict", world.word_list, "w1")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("evaluate pos --classes noun,prep", "no class 'prep'. The classes are: adjective, noun"),
        ("evaluate pos --classes noun", "only the class 'noun'"),
        ("evaluate nothing", "no dataset 'nothing'. It has: pos"),
        ("evaluate pos --k 5", "--k needs a --method"),
        ("evaluate pos --method bd --p 0.1", "one of --k or --top"),
        ("evaluate pos --folds 1", "--folds must be at least 2"),
        ("select pos --method l1 -C 0", "-C must be a positive"),
        ("select pos --method l1 -C 1,2", "`sweep` takes lists"),
        ("select pos --method best", "Choose from: chi2"),
        ("sweep pos --k 5,many", "--k takes whole numbers"),
        ("sweep pos --plot x.bmp", ".png, .svg, .pdf"),
    ],
)
def test_mistakes_get_a_plain_message(pos, cli, arguments, message):
    assert message in cli.error(*arguments.split())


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


def test_the_demo_spares_a_users_data(pos, cli):
    run = cli.json("demo")
    assert run["dataset"]["dataset"] == "demo-pos"
    assert run["sweep"]["full"]["accuracy"] > 82
    assert pos.dataset("pos").x.shape == (120, 72)


def test_help_imports_nothing_heavy():
    import os

    loaded = process("--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr.split()
    assert "typer" in loaded
    assert not {"numpy", "polars", "duckdb", "pyarrow", "rich"} & set(loaded)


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
