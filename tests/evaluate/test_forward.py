import datetime

import numpy as np
import polars as pl
import pytest

from fsel import FselError
from fsel.evaluate import folds
from fsel.evaluate.examples import prepare
from fsel.spec.options.learning import Rows

DAYS = [datetime.date(2020, 12, 20) + datetime.timedelta(int(n)) for n in np.arange(60) * 7 % 30]
SINCE_1970 = [(day - datetime.date(1970, 1, 1)).days for day in DAYS]


def examples_of(store, times, **options):
    x = np.random.default_rng(0).normal(size=(len(times), 3))
    store.features_matrix(x, np.arange(len(times)) % 2, times=times, **options)
    return prepare(store.dataset("matrix"), Rows(), "test")


def rows(**columns):
    return pl.DataFrame({"x": np.arange(60) * 7 % 11, "kind": ["a", "b"] * 30, **columns})


def test_on_drifting_data_random_folds_flatter_and_forward_ones_do_not(store, cli):
    # Each week has two topics of its own, one for each class. Nothing carries over.
    rng = np.random.default_rng(0)
    week, y = rng.permutation(660) // 20, rng.integers(0, 2, 660)
    table = pl.DataFrame({"week": week, "topic": [f"t{n}" for n in 2 * week + y], "label": y})
    store.ingest_table(table, name="random", ignore="week")
    store.ingest_table(table, name="forward", time="week")
    assert store.evaluate("random").accuracy > 95
    run = store.evaluate("forward")
    assert (run.protocol, run.folds, len(run.predictions)) == ("forward", 10, 600)
    assert 40 < run.accuracy < 60
    assert "forward validation on 10 periods" in cli("evaluate", "forward")
    assert store.sweep("forward", k=5).full.accuracy < 60
    tuned = store.tune("forward", k=5)
    assert week[tuned.predictions["instance"]].min() == 26


def test_every_fold_trains_on_earlier_rows_and_the_latest_comes_first(store):
    times = np.random.default_rng(0).integers(0, 40, 300)
    examples = examples_of(store, times)
    outer = folds.outer(examples, 4)
    inner = outer[0].for_tuning(examples.data)
    for fold in (*outer, *inner):
        assert (fold.train == (times < times[fold.test].min())).all()
    assert [fold.number for fold in outer] == [0, 1, 2, 3]
    assert [round(fold.train.sum() / 60) for fold in outer] == [4, 3, 2, 1]
    assert (sum(fold.test for fold in outer) + outer[-1].train == 1).all()
    assert ((inner[0].train | inner[0].test) == outer[0].train).all()


def test_rows_of_a_single_time_can_still_be_tuned_on(store):
    examples = examples_of(store, [2001] * 30 + [2002] * 30)
    [fold] = folds.outer(examples, 10)
    inner = fold.for_tuning(examples.data)
    assert (sum(each.test for each in inner) == fold.train).all()


def test_an_early_period_may_lack_a_class(store):
    y = np.r_[np.zeros(30, int), np.arange(70) % 2]
    store.features_matrix(y[:, None], y, times=np.arange(100))
    assert store.evaluate("matrix", method="chi2", k=1).accuracy > 80


def test_a_held_out_group_does_not_train(store):
    groups = (np.arange(120) + 5) // 10
    for fold in folds.outer(examples_of(store, np.arange(120), groups=groups), 3):
        assert groups[fold.train].max() == groups[fold.test].min() - 1


@pytest.mark.parametrize("options", [{"times": [7] * 60}, {"times": DAYS, "groups": ["g"] * 60}])
def test_no_earlier_rows(store, options):
    with pytest.raises(FselError, match="model of earlier ones"):
        folds.outer(examples_of(store, **options), 3)


def test_an_early_test_split_draws_a_warning(store, cli):
    examples_of(store, np.arange(60), splits=["test"] * 10 + ["train"] * 50)
    cli("evaluate", "matrix")
    assert "10 rows of the test split are earlier" in cli.err


@pytest.mark.parametrize("times", [DAYS, np.array(DAYS, "datetime64[ns]"), list(map(str, DAYS))])
def test_dates_from_python(store, times):
    assert examples_of(store, times).times.tolist() == SINCE_1970


def test_a_table_s_time_is_no_feature_and_later_splits_have_it_too(store, tmp_path):
    table = rows(when=[f"{day:%d/%m/%Y}" for day in DAYS])
    store.ingest_table(table, time="when")
    store.ingest_table(table.head(2).with_columns(when=pl.lit("01/02/2021")), split="test")
    dataset = store.dataset("table")
    assert dataset.names.to_list() == ["x"]
    assert dataset.instances["time"].to_list() == [*SINCE_1970, 18659, 18659]
    store.train("table", model := tmp_path / "model")
    assert len(store.predict(model, table.select("x"))) == 60


@pytest.mark.parametrize("name", ["time", "id", "name"])
def test_documents(store, name):
    table = rows(**{name: DAYS}).select(name, "x", label="kind", text="w" + pl.col.x.cast(str))
    store.ingest_documents(table, time=name)
    store.features_text()
    assert store.dataset("text").instances["time"].to_list() == SINCE_1970
    store.features_text(time="x")
    assert store.dataset("text").instances["time"].to_list() == table["x"].to_list()


def test_times_in_the_names_of_files(store, write):
    for month, label in ("2021-02", "a"), ("2020-11", "b"):
        folder = write(f"texts/{month}_{label}.txt", "some words").parent
    store.ingest_documents(folder, pattern="{month}_{label}", time="month")
    store.features_text()
    assert store.dataset("text").instances.sort("time")["label"].to_list() == ["b", "a"]


def test_svmlight(store, write):
    store.ingest_svmlight(write("a", "1 qid:10 1:1\n0 qid:9 2:1\n"), time="qid", name="a")
    labels = write("b.csv", "year,sold\n2011,yes\n2009,no\n")
    store.ingest_svmlight(write("b", "1:1\n2:1\n"), labels=labels, time="year", name="b")
    a, b = (store.dataset(name).instances for name in "ab")
    assert (a["time"].to_list(), b["time"].to_list()) == ([10, 9], [2011, 2009])
    assert "group" not in a
    with pytest.raises(FselError, match="names qid, or a column"):
        store.ingest_svmlight(write("c", "1 1:1\n"), time="year")


@pytest.mark.parametrize(
    ("cells", "problem"),
    [
        (("2020", "2021", ""), "t.csv.*4.*is no time"),
        (("2020", "2021", "spring"), "'spring' in 'when' is no time"),
        (("2020-01-01", "2021-01-01", "7"), "'7' in 'when' is not a date"),
        (("01/02/2020", "01/03/2020", "01/04/2020"), "day or the month"),
    ],
)
@pytest.mark.parametrize("command", ["ingest_table", "ingest_documents"])
def test_bad_times(store, write, command, cells, problem):
    file = write("t.csv", "text,when,label\n" + "".join(f"a b,{cell},x\n" for cell in cells))
    with pytest.raises(FselError, match=problem):
        getattr(store, command)(file, time="when")
