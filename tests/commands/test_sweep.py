import json
import shlex

import numpy as np
import pytest
import scipy.sparse as sp

from fsel.commands import grid
from fsel.models.file import load
from fsel.select.registry import SELECTORS
from tests.support.matrices import store_noise
from tests.support.stores import rows

MEASURES = ("accuracy", "precision", "recall", "f1")


def test_random_labels_score_at_chance(store):
    """Selecting before the split would give about 99. One run's score varies by about 8."""
    scores = {method: [] for method in (*SELECTORS, "answer")}
    for seed in range(12):
        store_noise(store, 100, 5000, seed)
        run = store.sweep("noise", methods=SELECTORS, k=50, folds=5, tolerance=100)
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
    for method in SELECTORS:
        assert store.select("m", method=method, k=1)["features"][0]["name"] == "2"
    assert rows(store, "select max(a + b) from feature_scores where name = '1'") == [(0,)]
    run = store.sweep("m", k=1)
    assert (run["protocol"], run["answer"]["held_out"]) == ("test", 140)
    assert max(point["accuracy"] for point in run["points"]) < 65


@pytest.mark.slow
def test_a_sweep_is_evaluate_on_shared_folds_and_lands_in_the_store(pos, cli, tmp_path):
    run = cli.json(
        "sweep",
        "pos",
        "--methods",
        "chi2,bd,l1",
        "--k",
        "2,8",
        "--folds",
        3,
        "--plot",
        tmp_path / "p.png",
    )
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
    assert (run["answer"]["k"], run["answer"]["score"], run["answer"]["held_out"]) == (3, 100, 600)
    first, third = run["points"][0], run["points"][2]
    assert first["versus_full"]["high"] < -15
    assert first["versus_full"]["p"] < 0.01
    assert third["stability"] == 1
    chosen = run.stability.filter(method="l1", size="k=3")
    assert sorted(chosen.select("name", "folds").rows()) == [("1", 3), ("2", 3), ("3", 3)]
    same = next(c for c in run["comparisons"] if c["size"] == "k=3")
    assert (same["difference"], same["p"]) == (0, 1)


@pytest.mark.slow
def test_sizes_by_p_critical_value_and_c(pos):
    run = pos.sweep("pos", p="0.05,1e-9", critical=30, C="0.05,1,cv", folds=3)
    sizes = dict(run.points.select("size", "features").iter_rows())
    assert sizes["p=0.05"] > sizes["critical=30"] > sizes["p=1e-09"] > 0
    assert sizes["C=1"] > sizes["C=0.05"]
    assert run.points.filter(size="C=cv")["accuracy"].item() > 90


def planted(store, rows, seed=0, **options):
    """Of 300 columns, 24 matter."""
    rng = np.random.default_rng(seed)
    x = rng.random((rows, 300)) < 0.2
    y = (
        x[:, :24] @ (np.resize([1, -1], 24) * np.linspace(3, 5, 24)) + rng.logistic(size=rows) > 0
    ).astype(int)
    store.features_matrix(x, y, name="planted", **options)
    return x, y


def test_enough_rows_confirm_an_answer_on_a_finer_grid(store, cli):
    planted(store, 9000)
    run = store.sweep("planted")
    answer, by_size = run.answer, {(p.method, p.k): p for p in run.curve}
    assert (answer.confirmed, answer.k) == (True, 30)  # the first grid has 20 and 50
    best = max(point.accuracy for point in [run.full, *run.curve])
    assert answer.best.score == best > run.full.accuracy
    assert all(point.loss == pytest.approx(best - point.accuracy) for point in run.curve)
    shown = by_size[answer.method, answer.k]
    assert (shown.accuracy, shown.loss_bound) == (answer.score, answer.loss_bound)
    assert answer.loss <= answer.loss_bound <= 1
    assert all(point.loss_bound > 1 for point in run.curve if point.k < answer.k)
    text = cli("sweep", "planted")
    assert "Answer: 30 features by" in text
    assert "Not confirmed" not in text
    assert text.rstrip().endswith(answer.command)


def test_few_rows_confirm_nothing_and_say_so_first(store, cli):
    planted(store, 200)
    answer = store.sweep("planted", k=[5, 20, 50]).answer
    assert answer["confirmed"] is False
    assert answer.loss <= 1 < answer.loss_bound
    verdict = cli("sweep", "planted", "--k", "5,20,50").split("\n\n")[-1]
    assert verdict.startswith("Not confirmed")
    assert f"up to {answer.loss_bound:.2f} cannot be ruled out" in verdict
    assert "answer, not confirmed" in cli("sweep", "planted", "--k", "5,20,50")


def test_equal_predictions_on_few_rows_confirm_nothing(store):
    y = np.arange(60) % 2
    store.features_matrix(np.column_stack([y, y, 1 - y]), y)
    answer = store.sweep("matrix").answer
    assert (answer.k, answer.score, answer.confirmed) == (1, 100, False)


def test_the_grid_grows_past_its_largest_size(store, monkeypatch):
    planted(store, 4000)
    monkeypatch.setattr(grid, "LARGEST_DEFAULT", 5)
    assert store.sweep("planted", folds=4).answer.k in (30, 50)


def test_the_answers_command_trains_its_model(store, cli, tmp_path, monkeypatch):
    x, y = planted(store, 900)
    labels = np.where(np.arange(900) % 9, np.array(["a, b", "-1"])[y], "it's")
    store.features_matrix(x, labels, name="planted")
    options = {"classes": ["-1", "a, b"], "metric": "auc", "balanced": True, "seed": 3}
    answer = store.sweep("planted", k=[10, 30], folds=3, **options).answer
    monkeypatch.chdir(tmp_path)
    *words, flag, path = shlex.split(answer.command)
    assert (flag, path) == ("--store", str(store.path))
    trained = cli.json(*words[1:])
    same = store.train("planted", tmp_path / "m", method=answer.method, k=answer.k, **options)
    assert trained["features"] == answer.k
    assert load(trained["out"]).names == load(same.out).names


@pytest.mark.parametrize("others", [["dev"], ["test"], ["dev", "test"]])
def test_with_a_held_out_split_it_trains_the_very_model_that_was_scored(
    store, cli, tmp_path, monkeypatch, others
):
    splits = np.resize(["train", *others], 600)
    x, y = planted(store, 600, splits=splits)
    answer = store.sweep("planted", k=10).answer
    monkeypatch.chdir(tmp_path)
    trained = cli.json(*shlex.split(answer.command)[1:-2])
    held_out = splits == others[-1]
    labels = store.predict(trained["out"], x[held_out])["label"].cast(int).to_numpy()
    assert 100 * (labels == y[held_out]).mean() == pytest.approx(answer.score)
    assert trained["refit_C"] == answer.refit_C


def test_a_list_from_select_has_not_seen_the_dev_split_that_scores_it(store):
    rng = np.random.default_rng(0)
    x, y = rng.random((300, 3000)) < 0.3, rng.integers(0, 2, 300)
    store.features_matrix(x, y, splits=["train", "dev"] * 150)
    kept = [each.name for each in store.select("matrix", method="chi2", k=60).features]
    assert store.evaluate("matrix", features=kept).accuracy < 60


def test_a_test_split_checks_the_answer_but_does_not_choose_it(store):
    splits = ["train"] * 3000 + ["test"] * 12_000
    x, y = planted(store, 15_000, splits=splits)
    honest = store.sweep("planted")
    y[3000:] = x[3000:, 0]
    store.features_matrix(x, y, name="planted", splits=splits)
    misled = store.sweep("planted")
    assert honest.answer.command == misled.answer.command
    assert [point.k for point in honest.curve] == [point.k for point in misled.curve]
    assert (honest.answer.confirmed, misled.answer.confirmed) == (True, False)


def test_a_recorded_sweep_repeats_with_its_finer_grid(store):
    planted(store, 600)
    first = store.sweep("planted", folds=3, metric="accuracy", refit_C="cv")
    [(options,)] = rows(store, "select options from runs")
    assert store.sweep(**json.loads(options)) | {"run": 1} == first


@pytest.mark.parametrize("protocol", ["two folds", "forward"])
def test_folds_of_few_rows_confirm_no_set_that_more_rows_would_leave_behind(store, protocol):
    """Many weak columns, which add more with all the rows than with half."""
    rng = np.random.default_rng(0)
    x = sp.random_array((32_000, 1005), density=0.03, rng=rng, format="csr") > 0
    y = x @ np.append([8, -8, 8, -8, 8], rng.normal(0, 0.3, 1000)) + rng.logistic(size=32_000) > 0
    times = {"times": np.arange(6000)} if protocol == "forward" else {}
    store.features_matrix(x[:6000], y[:6000], **times)
    run = store.sweep("matrix", methods="l1", k=5, folds=2 if protocol == "two folds" else 10)
    store.features_matrix(x, y, name="fresh", splits=["train"] * 6000 + ["test"] * 26_000)
    fresh = store.sweep("fresh", methods="l1", k=5, tolerance=None)
    assert run.curve[0].loss < fresh.curve[0].loss < run.curve[0].loss_bound
    assert run.full.accuracy < fresh.full.accuracy < run.full.high
