import math

import numpy as np
import pytest

import fsel
from fsel import FselError, sql
from tests.support.bands import banded
from tests.support.stores import rows


@pytest.fixture(scope="module")
def few(world, tmp_path_factory):
    """A store whose dataset has labels for only the first half of the words."""
    folder = tmp_path_factory.mktemp("few")
    store = fsel.Store(folder / "store")
    store.ingest_ngrams(world.files, total=world.total, cutoff=world.cutoff)
    (folder / "l").write_text("".join(world.word_list.read_text().splitlines(True)[:60]))
    store.ingest_ldv(folder / "l")
    store.features_pos(diagnostics=12)
    store.features_pos(name="ladder", diagnostics=3, thresholds="0.5,1,2")
    return store


@pytest.mark.parametrize(
    ("arguments", "diagnostics", "thresholds"),
    [
        ("", 12, ("0.2", "5")),
        (", thresholds := [2, 0.7]", 12, ("0.7", "2")),
        (", thresholds := [1]", 12, ("1",)),
        (", dataset := 'ladder'", 3, ("0.5", "1", "2")),
    ],
)
def test_any_word_at_any_thresholds(few, world, arguments, diagnostics, thresholds):
    expected = banded(
        world.unigrams, world.bigrams, ["w100"], world.total, 3, diagnostics, thresholds
    )
    found = rows(few, f"select word, side, diagnostic, band from word_ratios('w100'{arguments})")
    assert len(expected) > 2
    assert sorted(found) == sorted((*pair, bands[-1]) for pair, bands in expected.items())


def test_words_of_the_dataset_get_their_stored_ratios(few):
    words = "(values ('w1'), ('w2'), ('unseen')) as some_words(word)"
    found = rows(few, f"select r.* from {words}, word_ratios(word) as r order by all")
    stored = "from ratios where dataset = 'pos' and word in ('w1', 'w2')"
    assert found == rows(few, f"select * exclude (dataset) {stored} order by all")
    assert {row[0] for row in found} == {"w1", "w2"}


def test_nothing_is_inferred_for_a_word_whose_bigrams_were_dropped(store, write):
    unigrams = write("u", "the\t4000\ncat\t900\nyak\t800\n")
    bigrams = write("b", "the the\t50\ncat the\t300\nthe yak\t700\n")
    limits = {"diagnostics": 1, "vocabulary": 2}
    store.ingest_ngrams([unigrams, bigrams], total=10_000, cutoff=40, only_pos=True, **limits)
    store.ingest_ldv(write("l", "cat n\n"))
    store.features_pos(**limits)
    assert rows(store, "select band from word_ratios('cat')") == [("unlikely",), ("neutral",)]
    assert rows(store, "from word_ratios('yak')") == []
    store.remove("ngrams")
    with pytest.raises(FselError, match="no longer in the store"):
        store.sql("from word_ratios('cat')")


def test_mistakes_are_named(few):
    for query in ("word_ratios('w1', dataset := 'x')", "nearest_words('w1', dataset := 'x')"):
        with pytest.raises(FselError, match="needs a dataset of"):
            few.sql(f"from {query}")
    for thresholds in ("[]", "[-1, 2]"):
        with pytest.raises(FselError, match="list of ratios"):
            few.sql(f"from word_ratios('w1', thresholds := {thresholds})")


def test_a_ratio_equal_to_a_threshold_does_not_pass_it():
    db = sql.connect()
    n1, n2, n = 10**9 + 7, 10**10, 10**9 + 7  # so the ratio is the count over 10^10
    counts = [3 * 10**9 + step for step in (-1, 0, 1)]
    for thresholds, bands in {
        "[0.3, 9]": ("unlikely", "neutral", "neutral"),
        "[0.1, 0.3]": ("neutral", "neutral", "typical"),
        "[0.3]": ("upto0.3", "upto0.3", "over0.3"),
        "[10, 0, 0.3]": ("over0", "over0", "over0.3"),
    }.items():
        calls = (f"ratio_band({c}, {n1}, {n2}, {n}, thresholds := {thresholds})" for c in counts)
        assert db.sql(f"select {', '.join(calls)}").fetchall() == [bands]
    assert db.sql("select ratio_band(null, 1, 1, 1, thresholds := [1])").fetchall() == [(None,)]


def test_nearest_words_equal_cosines_of_positive_pmi(few, world):
    counts = world.unigrams
    diagnostics = sorted(counts, key=lambda word: (-counts[word], word))[:12]

    def vector(word):
        pairs = [pair for each in diagnostics for pair in ((each, word), (word, each))]
        ratios = [
            world.bigrams.get((a, b), 0) * world.total / (counts[a] * counts[b]) for a, b in pairs
        ]
        weights = np.array([math.log2(max(ratio, 1)) for ratio in ratios])
        return weights / (np.linalg.norm(weights) or 1)

    least = min(counts[f"w{n}"] for n in range(60))
    others = [word for word in counts if counts[word] >= least and word != "w100"]
    cosines = {word: vector(word) @ vector("w100") for word in others}
    found = rows(few, "select word, similarity, label from nearest_words('w100', top := 15)")
    assert [word for word, _, _ in found] == sorted(cosines, key=cosines.get, reverse=True)[:15]
    assert [each for _, each, _ in found] == pytest.approx([cosines[word] for word, _, _ in found])
    assert {label for _, _, label in found} == {None, world.labels["w100"]}
