import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from scipy import stats

from fsel import FselError


@pytest.fixture
def table(store):
    """`colour` and `size` decide the label; `shade` echoes `colour`."""
    rng = np.random.default_rng(0)
    colour, size = rng.choice(["red", "green", "blue"], 600), rng.normal(50, 10, 600).round(1)
    odds = 4 * (colour == "red") - (size - 50) / 5 - 1.5 + rng.logistic(size=600)
    columns = {
        "colour": colour,
        "shade": np.where(rng.random(600) < 0.8, colour, "grey"),
        "size": size,
        "town": rng.choice(list("abcde"), 600),
        "zip": rng.choice([f"z{n}" for n in range(150)], 600),
        "label": np.where(odds > 0, "yes", "no"),
    }
    store.ingest_table(frame := pl.DataFrame(columns), name="t")
    return frame


def names(run):
    return [each.name for each in run.features]


def test_each_feature_has_its_class_direction_rows_effect_and_example(store, table):
    run = store.select("t", method="chi2", keep=["colour=red", "size"], k=2)
    by_name, yes = {each.name: each for each in run.features}, table["label"] == "yes"
    median = table["size"].median()
    for name, has in (("colour=red", table["colour"] == "red"), ("size", table["size"] > median)):
        feature = by_name[name]
        cells = [[(h & y).sum() for y in (yes, ~yes)] for h in (has, ~has)]
        exact = stats.contingency.odds_ratio(cells)
        limits = np.log(exact.confidence_interval(1 - 0.05 * 2 / run.columns))
        assert (feature.label, feature.rows) == ("yes", has.sum())
        assert feature.effect == pytest.approx(np.log(exact.statistic), abs=0.03)
        assert [feature.low, feature.high] == pytest.approx(limits, abs=0.01)
        row = store.dataset("t").instances["name"].index_of(feature.example)
        assert has[row]
        assert yes[row] == (feature.direction == "for")
    assert (by_name["colour=red"].direction, by_name["colour=red"].above) == ("for", None)
    assert (by_name["size"].direction, by_name["size"].above) == ("against", pytest.approx(median))


@pytest.mark.parametrize("sizes", [(150, 150), (294, 6), (150, 147, 3)])
def test_the_intervals_of_features_chosen_from_noise_cover_no_effect(store, sizes):
    x = np.random.default_rng(0).random((300, 2000)) < np.geomspace(0.003, 0.3, 2000)
    store.features_matrix(x, np.repeat(range(len(sizes)), sizes))
    features = store.select("matrix", method="chi2", k=40).features
    assert sum((each.low or -1) < 0 < (each.high or 1) for each in features) >= 38


def test_a_word_in_every_text_is_no_discovery_and_has_no_direction(store):
    texts = [f"{'the ' * (1 + 3 * (n % 2))} w{n} {'great' * (n % 2)}" for n in range(120)]
    store.ingest_documents(pl.DataFrame({"text": texts, "label": ["a", "b"] * 60}))
    store.features_text(words=1)
    assert store.select("text", features=["the"]).features[0].direction is None
    [great] = store.select("text", fdr=0.1).features
    assert (great.name, great.direction, great.high) == ("great", "for", None)
    assert great.low > 2


def test_a_texts_example_shows_the_feature_in_its_place(store):
    texts = ["The plot, well... was Not, good at all, whatever the posters say", "so good", "fine"]
    store.ingest_documents(pl.DataFrame({"text": texts, "label": ["neg", "pos", "pos"]}))
    store.features_text()
    [feature] = store.select("text", features=["not good"]).features
    assert feature.example == "The plot, well... was [Not, good] at all, whatever the po…"


def test_frequencies_and_stand_ins(store, table, cli):
    run = store.select("t", method="l1", k=2, resamples=4, stand_ins=1)
    red = next(each for each in run.features if each.name == "colour=red")
    expected = np.corrcoef(table["colour"] == "red", table["shade"] == "red")[0, 1]
    assert red.frequency == 1
    assert red.stand_ins == [{"name": "shade=red", "correlation": pytest.approx(expected)}]
    assert "shade=red (0.8" in cli("select", "t", "--k", "2", "--stand-ins", "1")


@pytest.mark.parametrize("method", ["chi2", "bd", "l1", "stepwise"])
def test_kept_features_count_towards_k_and_excluded_ones_stay_out(store, table, method):
    kept = names(store.select("t", method=method, k=3, keep=['"town=a" ', " "], exclude=["colour"]))
    assert kept[0] == "town=a"
    assert sorted(kept[1:]) == ["shade=red", "size"]


def test_an_edited_list_trains_exactly_those_features(store, table, tmp_path, caplog):
    store.select("t", tmp_path / "list.txt", k=2)
    (tmp_path / "list.txt").write_bytes((tmp_path / "list.txt").read_bytes() + b"\r\ntown=b\r\n")
    run = store.train("t", tmp_path / "m", features=tmp_path / "list.txt")
    assert sorted(run.weights["name"].drop_nulls()) == ["colour=red", "size", "town=b"]
    assert "too high" not in caplog.text
    assert store.evaluate("t", features=iter(["town=b"]), folds=2).features == 1
    assert "too high" not in caplog.text
    store.evaluate("t", features=tmp_path / "list.txt", folds=2)
    assert "Run 1 chose much the same features" in caplog.text


def test_a_piped_list_is_known_for_a_selection_too(store, table):
    chosen = "\n".join(names(store.select("t", k=2)))
    command = [sys.executable, "-m", "fsel", "evaluate", "t", "--features", "-", "--folds", "2"]
    done = subprocess.run(
        [*command, "--store", store.path], input=chosen, capture_output=True, text=True, check=True
    )
    assert "Run 1 chose much the same features" in done.stderr


@pytest.mark.parametrize("method", ["gain", "bd", "l1", "stepwise"])
def test_whole_attributes_with_the_loss_from_dropping_each(store, table, method):
    run = store.select("t", method=method, by="attribute", exclude=["shade"], keep=["town"], k=3)
    losses = {each.name: each for each in run.kept_attributes}
    assert sorted(losses) == ["colour", "size", "town"]  # `zip` has many values, but tells nothing
    assert losses["town"].low < 0 < min(losses["colour"].low, losses["size"].low)
    assert len(run.features) == sum(each.features for each in losses.values()) == 9


def test_a_sweep_by_attribute_answers_in_attributes(store, table, cli):
    run = store.sweep("t", by="attribute", folds=3, tolerance=5)
    assert (run.answer.k, run.answer.attributes, run.full.attributes) == (2, 2, 5)
    assert "--by attribute" in run.answer.command
    assert "2 attributes by" in cli("sweep", "t", "--by", "attribute", "--tolerance", "5")


def test_a_rate_sets_the_size_in_each_fold_even_if_it_keeps_nothing(store, table, tmp_path):
    assert sorted(names(store.select("t", fdr=0.05))) == ["colour=red", "size"]
    assert store.train("t", tmp_path / "m", fdr=1e-3, features=["town"]).features == 0
    assert store.predict(tmp_path / "m", table.head(3))["label"].to_list() == ["no"] * 3
    run = store.sweep("t", methods="chi2,l1", fdr=0.05, k=2, folds=2)
    assert [point.size for point in run.curve] == ["k=2", "fdr=0.05"] * 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"keep": ["sise", "x"]}, "names 'sise' and 1 more"),
        ({"keep": ["colour"], "exclude": ["colour=red"]}, "both name 'colour=red'"),
        ({"keep": ["colour"], "k": 2}, "names 3 features"),
        ({"features": []}, "leave no feature"),
        ({"by": "attribute", "fdr": 0.1}, "counts attributes"),
        ({"method": "bd", "fdr": 0.1}, "not for bd"),
    ],
)
def test_lists_and_sizes_that_do_not_fit_are_refused(store, table, options, message):
    with pytest.raises(FselError, match=message):
        store.select("t", **options)
