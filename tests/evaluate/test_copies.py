from dataclasses import replace

import numpy as np
import polars as pl
import pytest
import scipy.sparse as sp
from sklearn import datasets

from fsel.evaluate import folds
from fsel.evaluate.copies import first_copies
from fsel.evaluate.copies.matches import Items
from fsel.evaluate.copies.noisy import noisy_pairs
from fsel.evaluate.examples import Examples
from fsel.spec.dataset import Dataset
from fsel.spec.recipes import Recipe

ITEMS = 150


def texts(rng, words, count=ITEMS):
    return [" ".join(f"w{n}" for n in rng.integers(0, 5000, words)) for _ in range(count)]


def as_table(x):
    return pl.DataFrame(x, [f"c{n}" for n in range(x.shape[1])], orient="row")


def twice(store, write, kind, splits=None, **options):
    """The dataset `twice`: noise, in which row ITEMS + i is a copy or near copy of row i."""
    rng = np.random.default_rng(0)
    y = np.tile(rng.permutation(ITEMS) % 2, 2)
    rows = {"label": y, "split": splits or ["train"] * len(y)}
    words = np.tile(rng.random((ITEMS, 600)) < 0.03, (2, 1)) * 1.0
    if kind.endswith("texts"):
        own = texts(rng, 2 if kind == "short texts" else 12)
        rows |= {"text": own + [f"RT {text}" for text in own], "author": np.arange(len(y)) // 3}
        store.ingest_documents(pl.DataFrame(rows), **options)
        store.features_text(name="twice")
    elif kind in ("numbers", "categories", "numbers, one changed", "categories, one changed"):
        shape = (ITEMS, 8 if "," in kind else 100)
        x = rng.integers(0, 30, shape) if kind[0] == "c" else rng.normal(size=shape).round(3)
        x = np.tile(x, (2, 1))
        x[np.arange(ITEMS), np.arange(ITEMS) % 8] += "," in kind
        table = as_table(x)
        codes = table.columns if kind[0] == "c" else ()
        store.ingest_table(table.hstack(pl.DataFrame(rows)), name="twice", categorical=codes)
    elif kind == "svmlight":
        cells = (" ".join(f"{c + 1}:1" for c in np.flatnonzero(row)) for row in words)
        lines = np.array([f"{label} {own}\n" for label, own in zip(y, cells, strict=True)])
        for split in set(rows["split"]):
            file = write(split, "".join(lines[np.array(rows["split"]) == split]))
            store.ingest_svmlight(file, name="twice", split=split)
    elif kind == "sql":
        store.features_matrix(words, y, splits=splits)
        store.features_sql(
            "select instance, label, split, c.feature from cells c join instances using (instance)",
            name="twice",
        )
    else:
        if kind == "scaled words":
            words[ITEMS:, 0] = 1
            words /= np.linalg.norm(words, axis=1, keepdims=True)
        store.features_matrix(words, y, splits=splits, name="twice")


KINDS = ["texts", "short texts", "numbers", "categories", "numbers, one changed",
         "categories, one changed", "matrix", "scaled words", "svmlight", "sql"]  # fmt: skip


def examples_of(x, y=None, **columns):
    instances = pl.DataFrame({"name": np.arange(x.shape[0]), "split": "train", **columns})
    dataset = Dataset(sp.csr_array(x * 1.0), instances, pl.DataFrame(), Recipe(task="matrix"))
    return Examples(dataset, np.arange(x.shape[0]) % 2 if y is None else y, ["a", "b"])


@pytest.mark.parametrize("kind", KINDS)
def test_noise_with_copies_scores_like_noise(store, write, cli, kind):
    twice(store, write, kind)
    run = store.evaluate("twice")
    assert run.protocol == "random"
    assert 35 < run.accuracy < 65
    cli("evaluate", "twice")
    assert "are copies or near copies of earlier ones" in cli.err


@pytest.mark.parametrize("kind", KINDS)
def test_a_test_split_of_copies_draws_a_warning(store, write, cli, kind):
    twice(store, write, kind, ["train"] * (ITEMS + 100) + ["test"] * 50)
    cli("evaluate", "twice")
    assert "50 of the test split's 50 rows are copies or near copies" in cli.err


def test_so_it_does_with_groups(store, write, cli):
    twice(store, write, "texts", ["train"] * ITEMS + ["test"] * ITEMS, group="author")
    cli("evaluate", "twice")
    assert "150 of the test split's 150 rows are copies" in cli.err
    assert "groups are in" not in cli.err


def test_copies_in_other_groups_do_not_train(store, write):
    twice(store, write, "texts", group="author")
    run = store.evaluate("twice")
    assert run.protocol == "grouped"
    assert run.accuracy < 65


def test_samples_are_not_scored_on_their_copies(store, write):
    twice(store, write, "texts")
    assert store.evaluate("twice", sample_size=60, samples=1).accuracy < 65


@pytest.mark.parametrize("repeats", [1, 8])
def test_a_table_of_a_few_categories_keeps_its_score(store, cli, repeats):
    # Only a model that has seen a row's very combination can know its label.
    rng = np.random.default_rng(0)
    x = rng.integers(0, 3, (900, 3))
    table = as_table(np.tile(x, repeats))
    labels = rng.integers(0, 2, (3, 3, 3))[tuple(x.T)]
    for name, split in ("folds", "train"), ("split", pl.Series(["train", "test"] * 450)):
        rows = table.with_columns(label=labels, split=pl.lit(split))
        store.ingest_table(rows, categorical=table.columns, name=name)
        assert store.evaluate(name, model="tree").accuracy == 100
        cli("evaluate", name)
        assert "copies" not in cli.err


@pytest.mark.parametrize("columns", [4, 8, 12, 16, 24, 60])
@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_independent_rows_are_hardly_ever_joined(columns, share):
    originals = examples_of(np.random.default_rng(0).random((2000, columns)) < share).originals
    assert (originals != np.arange(2000)).sum() <= 4


def test_a_chain_of_near_copies_is_cut():
    sliding = sp.diags_array([1.0] * 40, offsets=range(40), shape=(2000, 2040))
    sizes = np.bincount(examples_of(sliding).originals)
    assert 20 <= sizes.max() <= 40


@pytest.mark.parametrize("valued", [False, True])
def test_the_test_split_has_no_say_in_the_training_units(valued):
    # Each odd row shares about as much with its neighbour as the threshold asks for.
    rng = np.random.default_rng(0)
    x = np.repeat(rng.random((200, 500)) < 0.04, 2, axis=0) * (1 + valued * (np.arange(500) % 3))
    x[1::2] *= rng.random((200, 500)) < 0.55
    training = np.arange(400) % 10 > 1
    other = np.repeat(x, 2, axis=1)  # every other column is the test split's alone
    other[:, ::2] = 0
    other[~training] = 7 * (other[2:82] + other[12:92] + (rng.random((80, 1000)) < 0.01))
    split = np.where(training, "train", "test")
    a, b = (folds.outer(examples_of(each, split=split), 5)[0].units for each in (x, other))
    assert 180 < len(set(a.ids[training])) < 300
    assert a.ids[training].tolist() == b.ids[training].tolist()


def test_folds_with_copies_are_stratified_and_so_are_inner_ones():
    rng = np.random.default_rng(0)
    source = np.r_[np.arange(400), np.arange(50), np.arange(10)]
    examples = examples_of(rng.normal(size=(400, 5))[source], (source % 5 == 0) * 1)
    outer = folds.outer(examples, 5)
    assert {(fold.test.sum(), examples.y[fold.test].sum()) for fold in outer} <= {
        (rows, rare) for rows in range(90, 95) for rare in range(17, 21)
    }
    for fold in (*outer, *outer[0].for_tuning(examples.data)):
        assert not set(source[fold.train]) & set(source[fold.test])


def test_tuning_on_the_dev_split_does_not_train_on_its_copies():
    x = np.random.default_rng(0).normal(size=(100, 5))[np.r_[:100, :10]]
    examples = examples_of(x, split=["train"] * 90 + ["dev"] * 20)
    [fold] = folds.whole(examples).for_tuning(examples.data)
    assert np.flatnonzero(fold.train).tolist() == list(range(10, 90))


def test_copies_within_the_test_split_are_resampled_as_one():
    x = np.random.default_rng(0).normal(size=(100, 5))[np.r_[:100, 80:100]]
    [fold] = folds.outer(examples_of(x, split=["train"] * 80 + ["test"] * 40), 5)
    assert fold.units.ids[fold.test].tolist() == [*range(80, 100)] * 2


def test_repeated_sentences_share_a_fold(store, write):
    rng = np.random.default_rng(0)
    own = ["".join(f"{w} {rng.choice(['NN', 'VB'])}\n" for w in t.split()) for t in texts(rng, 8)]
    store.ingest_conll(write("c", "\n".join(own + [f"RT NN\n{each}" for each in own])))
    store.features_tag()
    assert store.evaluate("tag", folds=3, model="logistic").accuracy < 65


@pytest.mark.parametrize("task", ["pos", "elision"])
def test_different_words_are_never_copies(task):
    dataset = examples_of(np.tile(np.random.default_rng(0).normal(size=(20, 9)), (2, 1))).dataset
    every = np.ones(40, bool)
    assert len(set(first_copies(dataset, every))) == 20
    assert len(set(first_copies(replace(dataset, recipe=Recipe(task=task)), every))) == 40


@pytest.mark.parametrize(("rows", "times", "noise"), [(30, 12, 0), (100, 2, 1e-6)])
def test_measurements_that_repeat_often_or_were_rounded_are_copies(rows, times, noise):
    rng = np.random.default_rng(0)
    x = np.tile(rng.normal(size=(rows, 50)), (times, 1)) + noise * rng.random((rows * times, 50))
    found = first_copies(examples_of(x).dataset, np.ones(len(x), bool))
    assert found.tolist() == [*range(rows)] * times


def jittered(rng, x, times, noise):
    x = np.tile(x, (times, 1))
    return x + noise * x.std(axis=0) * rng.normal(size=x.shape)


@pytest.mark.parametrize(("times", "noise"), [(2, 0.01), (5, 0.1), (3, 0.4)])
def test_noise_with_jittered_copies_scores_like_noise(store, times, noise):
    rng = np.random.default_rng(0)
    x = jittered(rng, rng.normal(size=(ITEMS, 100)) * rng.lognormal(0, 3, 100), times, noise)
    store.features_matrix(x, np.tile(rng.permutation(ITEMS) % 2, times))
    assert 35 < store.evaluate("matrix").accuracy < 65


@pytest.mark.parametrize(("columns", "noise"), [(3, 0.01), (10, 0.1), (50, 0.5)])
def test_more_columns_allow_more_noise(columns, noise):
    rng = np.random.default_rng(0)
    originals = examples_of(jittered(rng, rng.normal(size=(300, columns)), 2, noise)).originals
    assert (originals[:300] == originals[300:]).mean() > 0.9


def test_jittered_copies_are_found_among_many_rows_in_large_clusters():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(5000, 20)) + 6 * rng.normal(size=(10, 20))[np.arange(5000) % 10]
    originals = examples_of(np.vstack([x, x[:1000] + 0.1 * rng.normal(size=(1000, 20))])).originals
    assert (originals[5000:] == originals[:1000]).mean() > 0.99
    assert (originals[:5000] != np.arange(5000)).sum() < 100  # a tenth of the true ones


HONEST = {
    "plane": lambda rng: rng.normal(size=(600, 2)),
    "plane in 30 columns": lambda rng: rng.normal(size=(600, 2)) @ rng.normal(size=(2, 30)),
    "heavy tails": lambda rng: rng.normal(size=(600, 20)) / rng.normal(size=(600, 1)),
    "two modes a column": lambda rng: rng.normal(rng.integers(0, 2, (600, 6)), 0.03),
    "grid": lambda rng: np.c_[rng.integers(1, 13, (600, 2)), rng.normal(size=600)],
    "clusters": lambda rng: datasets.make_blobs(3000, 20, centers=20, random_state=0)[0],
    "walk": lambda rng: rng.normal(size=(600, 20)).cumsum(axis=0),
    "wine": lambda rng: datasets.load_wine().data,
    "breast cancer": lambda rng: datasets.load_breast_cancer().data,
    "digits": lambda rng: datasets.load_digits().data,
    "iris": lambda rng: datasets.load_iris().data,
}


@pytest.mark.parametrize("kind", HONEST)
def test_honest_measurements_have_no_noisy_copies(kind):
    x = sp.csr_array(HONEST[kind](np.random.default_rng(0)))
    assert not noisy_pairs(Items.of(x, np.arange(x.shape[0]))).size


def test_small_tight_classes_are_not_copies(store):
    store.features_matrix(*datasets.make_blobs(500, 20, centers=100, random_state=0))
    assert store.evaluate("matrix", folds=3, refit_C=1).accuracy > 99
