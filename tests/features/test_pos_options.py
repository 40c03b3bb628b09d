"""`features pos` beyond the thesis's recipe: thresholds, diagnostic words, affixes and rare words."""

import json

import pytest

import fsel
from fsel import FselError
from fsel.commands.predict import featurised, load_model
from fsel.features.task import NewInput
from fsel.store.catalog import Catalog
from tests.support.bands import banded, brute_force, cells
from tests.support.commands import Cli
from tests.support.stores import rows

LADDER = ("0", "0.5", "1", "2.25")
LISTED = ["very", '"', "null", "w7"]
VARIANTS = {
    "bands": {"thresholds": ("0.7", "1.5"), "diagnostics": 12},
    "rung": {"thresholds": ("1",), "diagnostics": 12},
    "ladder": {"thresholds": LADDER, "diagnostics": 12, "affixes": 2},
    "listed": {"thresholds": ("0.2", "5"), "diagnostic_words": LISTED},
    "spelling": {"thresholds": ("0.2", "5"), "diagnostics": 0, "affixes": 3},
}


@pytest.fixture(scope="module")
def built(world, tmp_path_factory):
    """A store with a dataset of each variant, and beside it a model of each."""
    store = fsel.Store(tmp_path_factory.mktemp("variants") / "store")
    world.fill(store)
    for name, options in VARIANTS.items():
        store.features_pos(name=name, **options)
        store.train(name, store.path.parent / name, model="nb-multinomial")
    return store


def counted(world, options):
    beside = options.get("diagnostic_words") or options["diagnostics"]
    arguments = (world.unigrams, world.bigrams, world.labels, world.total, world.cutoff)
    return (*arguments, beside, options["thresholds"])


def affixes(words, most):
    return {
        (word, feature)
        for word in words
        for n in range(1, min(most, len(word)) + 1)
        for feature in (f"prefix:{word[:n]}", f"suffix:{word[-n:]}")
    }


@pytest.mark.parametrize("name", VARIANTS)
def test_the_dataset_and_new_words_equal_brute_force(built, world, name):
    options = VARIANTS[name]
    expected = brute_force(*counted(world, options))
    expected |= affixes(world.labels, options.get("affixes", 0))
    assert cells(built, name) == expected

    model, words = load_model(built.path.parent / name), [*world.labels, "w1"]
    _, x = featurised(model, NewInput(Catalog(built.path), words, "utf-8"))
    found = zip(*x.nonzero(), strict=True)
    assert {(words[row], model.names[column]) for row, column in found} == expected
    assert (x[[1]] != x[[-1]]).nnz == 0


def test_coverage_counts_only_pairs_with_a_band(built, world):
    for name in ("bands", "ladder"):
        known = banded(*counted(world, VARIANTS[name]))
        result = built.features_pos(name="again", **VARIANTS[name])
        assert result.coverage == len(known) / (result.instances * 24) < 1
    assert built.features_pos(name="again", **VARIANTS["spelling"]).coverage is None


def test_a_features_attribute_is_its_diagnostic_word(built):
    features = built.dataset("pos").features
    assert all(name.split(":")[1] == word for name, word in features.iter_rows())
    assert set(features["attribute"].value_counts()["count"]) == {6}
    assert rows(built, "from attribute_scores where dataset = 'pos'") == []


@pytest.mark.parametrize("model", ["tree", "knn"])
def test_classifiers_do_not_take_a_diagnostic_word_for_a_category(built, model):
    dataset = built.dataset("pos")
    built.features_matrix(dataset.x, dataset.instances["label"], name="plain")
    chances = []
    for name, inputs in (("pos", dataset.instances["name"]), ("plain", dataset.x)):
        built.train(name, out := built.path.parent / f"{name}.model", model=model)
        chances.append(built.predict(out, inputs)["probabilities"].to_list())
    assert chances[0] == chances[1]


def test_attributes_and_the_recipe(built):
    attributes = dict(built.dataset("ladder").features["attribute"].value_counts().iter_rows())
    assert attributes["very"] == 2 * len(LADDER)
    assert (attributes["1-letter prefix"], attributes["1-letter suffix"]) == (1, 10)
    assert len(attributes) == 12 + 4
    [(options,)] = rows(built, "select options from datasets where name = 'ladder'")
    assert json.loads(options)["thresholds"] == [0, 0.5, 1, 2.25]


def test_a_ladder_explains_words_predictions_and_features(built, world):
    own = {
        (side, diagnostic): bands
        for (word, side, diagnostic), bands in banded(*counted(world, VARIANTS["ladder"])).items()
        if word == "w11"
    }
    word = built.explain_word("w11", dataset="ladder", top=99)
    assert {(row["side"], row["diagnostic"]): row["band"] for row in word.counts} == {
        pair: bands[-1] for pair, bands in own.items()
    }
    assert word.neighbours[0]["band"] == "over2.25"
    assert [row["affix"] for row in word.affixes] == ["w", "w1", "1", "11"]

    prediction = built.explain_prediction(built.path.parent / "ladder", "w11", top=999)
    assert len(prediction.features) == 4 + sum(len(bands) - 1 for bands in own.values())
    for row in prediction.features:
        if row["feature"].startswith(("prefix:", "suffix:")):
            assert row["ratio"] is None
        else:
            assert row["ratio"] > float(row["feature"].rpartition(":over")[2])

    for feature in ("left:very:over0.5", "suffix:7"):
        examples = built.explain_feature(feature, dataset="ladder", top=999).examples
        having = {word for word, name in cells(built, "ladder") if name == feature}
        assert sorted(row["name"] for row in examples) == sorted(having) != []


def test_a_word_outside_the_corpus_goes_by_its_affixes(built, capsys):
    cli, model = Cli(built, capsys), built.path.parent / "ladder"
    cli("predict", model, "w1", "zz7", "zzz")
    assert "1 with no known band, such as 'zz7'" in cli.err
    labels = built.predict(model, ["w1", "zz7", "zzz"])["label"]
    assert labels.is_null().to_list() == [False, False, True]
    assert [row["feature"] for row in built.explain_prediction(model, "zz7").features] == [
        "suffix:7"
    ]
    assert "knows no neighbour" in cli("explain", "word", "zz7", "--dataset", "ladder")
    assert built.predict(built.path.parent / "bands", ["zz7"])["label"].to_list() == [None]


def test_an_affix_keeps_a_letters_marks_and_a_word_without_a_band(store, write):
    store.ingest_ngrams(write("n", "the\t90\nकिताबें\t5\nO'\t4\nthe the\t4\n"))
    store.ingest_ldv(write("l", "किताबें n\nO' v\n"))
    assert store.features_pos(diagnostics=1, affixes=1).lost == {}
    found = {feature for _, feature in cells(store, "pos")}
    assert found == {"prefix:कि", "suffix:बें", "prefix:O", "suffix:'"}


def test_a_least_word_count(built, world):
    result = built.features_pos(name="again", diagnostics=12, min_word_count=50)
    kept = {word for word in world.labels if world.unigrams[word] >= 50}
    assert set(built.dataset("again").instances["name"]) == kept
    assert result.lost == {"too rare": 120 - len(kept)}


def test_a_file_of_diagnostic_words(cli, store, write):
    counts = "The\t90\n:\t30\nit's\t20\ncat\t5\nThe cat\t4\ncat :\t2\nit's cat\t1\n"
    store.ingest_ngrams(write("n", counts), lowercase=True)
    store.ingest_ldv(write("l", "cat n\n"))
    cli("features", "pos", "--diagnostic-words", write("d", "IT'S \r\n\n:\ngnu\n:\n"))
    assert "lacks 1 of the 3 diagnostic words, which are left out: 'gnu'" in cli.err
    assert cells(store, "pos") == {("cat", "left:it's:neutral"), ("cat", "right:::neutral")}
    assert store.explain_feature("right:::neutral").examples[0]["count"] == 2


def test_listed_words_must_have_survived_only_pos(store, world):
    store.ingest_ngrams(world.files, only_pos=True, diagnostics=12)
    store.ingest_ldv(world.word_list)
    assert store.features_pos(diagnostic_words=["very"]).features == 6
    with pytest.raises(FselError, match="'w7' is not among them"):
        store.features_pos(diagnostic_words=LISTED)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"thresholds": ""}, "from 1 to 50"),
        ({"thresholds": "-1,5"}, "at least 0"),
        ({"thresholds": "1e-9,5"}, "six decimals"),
        ({"thresholds": LADDER, "narrow": True}, "three bands"),
        ({"diagnostics": 0}, "no features"),
        ({"diagnostics": 5, "diagnostic_words": LISTED}, "either"),
        ({"diagnostic_words": []}, "from 1 to"),
        ({"diagnostic_words": ["very\t12"]}, "one word a line"),
        ({"diagnostic_words": "missing.txt"}, r"missing\.txt"),
        ({"min_word_count": 10**6}, "120 too rare"),
    ],
)
def test_mistakes_leave_the_store_as_it_was(built, options, message):
    before = (built.path / "manifest.json").read_bytes()
    with pytest.raises(FselError, match=message):
        built.features_pos(**options)
    assert (built.path / "manifest.json").read_bytes() == before


@pytest.mark.slow
def test_affixes_on_books_2019(books, tmp_path):
    books.features_pos(name="affixes", affixes=4)
    assert books.evaluate("affixes", method="l1", k=200).accuracy >= 98
    books.train("affixes", model := tmp_path / "model", method="l1", k=200)
    labels = books.predict(model, ["happily", "believe", "blorpishly"])["label"]
    assert labels.to_list() == ["adverb", "verb", "adverb"]


@pytest.mark.slow
def test_contexts_and_affixes_together_beat_either_in_hungarian(store, corpora):
    store.ingest_conll(sorted((corpora / "hungarian").glob("hu_szeged-ud-*")), name="szeged")
    store.ingest_text(corpus="szeged")
    store.features_pos(affixes=4)
    spelling = [f"{n}-letter {kind}" for n in range(1, 5) for kind in ("prefix", "suffix")]
    both, *alone = (
        store.evaluate("pos", folds=3, **steering).accuracy
        for steering in ({}, {"features": spelling}, {"exclude": spelling})
    )
    assert both > max(alone) + 1
