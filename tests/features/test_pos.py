import lzma
import subprocess
import sys

import pytest

from fsel import FselError
from fsel.features.pos_bands import PosRecipe
from fsel.features.pos_evidence import EVIDENCE
from fsel.store.catalog import Catalog
from tests.support.bands import brute_force, cells
from tests.support.stores import rows


def test_cells_equal_brute_force(pos, world):
    expected = brute_force(world.unigrams, world.bigrams, world.labels, world.total, 3, 12)
    assert cells(pos, "pos") == expected
    assert rows(pos, "select count(*) from ratios where count is null")[0][0] > 0
    narrow = pos.features_pos(diagnostics=12, narrow=True)
    assert (narrow["dataset"], narrow["features"]) == ("pos-narrow", 48)
    assert cells(pos, "pos-narrow") == {c for c in expected if not c[1].endswith(":typical")}
    assert narrow["instances"] == pos.dataset("pos").x.shape[0]


def test_diagnostics_that_differ_in_case_are_two_features(pos):
    assert {"left:we:typical", "left:We:typical"} <= set(pos.dataset("pos").names)


def test_words_that_are_lost_are_accounted_for(store, write):
    counts = "the\t90\ncat\t5\nrun\t4\nyak\t2\nemu\t1\nthe cat\t4\nthe run\t4\n"
    store.ingest_ngrams(write("n", counts))
    store.ingest_ldv(write("l", "cat n\nrun n,v\nyak n\ngnu n\nelk n\nemu n\n"))
    built = store.features_pos(diagnostics=1, vocabulary=4)
    assert built["instances"] == 1
    assert built["lost"] == {
        "several labels": 1,
        "not in the corpus": 2,
        "too rare": 1,
        "no known band": 1,
    }


@pytest.fixture
def ties(store, write):
    """Counts in which the third most frequent word is one of three."""
    nouns = {"cat": 9, "ant": 5, "bee": 5, "yak": 5, "emu": 4}
    store.ingest_ldv(write("l", "".join(f"{word} n\n" for word in nouns)))
    unigrams = write("u", "the\t90\n" + "".join(f"{word}\t{n}\n" for word, n in nouns.items()))
    return [unigrams, write("b", "".join(f"the {word}\t4\n" for word in nouns))]


@pytest.mark.parametrize("only_pos", [False, True])
def test_the_vocabulary_keeps_all_words_as_frequent_as_its_last(store, ties, only_pos):
    store.ingest_ngrams(ties, only_pos=only_pos, diagnostics=1, vocabulary=3)
    assert store.features_pos(diagnostics=1, vocabulary=3)["lost"] == {"too rare": 1}
    assert list(store.dataset("pos").instances["name"]) == ["ant", "bee", "cat", "yak"]
    assert store.explain_word("yak")["counts"][0]["count"] == 4


def test_an_older_filtered_source_loses_all_words_of_the_count_that_it_cut(store, ties):
    store.ingest_ngrams(ties, only_pos=True, diagnostics=1, vocabulary=3)
    with Catalog(store.path).editing() as manifest:
        del manifest.entries["ngrams"].pieces["bigrams"].facts["only_pos"]["keeps_ties"]
    assert store.features_pos(diagnostics=1, vocabulary=3)["lost"] == {"too rare": 4}
    assert store.explain_word("ant")["counts"][0]["count"] == 4
    with pytest.raises(FselError, match="no neighbour"):
        store.explain_word("bee")


def test_a_tags_complement_has_the_ambiguous_words(pos, write):
    tags = "w0/JJ w3/JJ w1/NN w4/NNS w2/VB w5/VB w5/NN w8/VB|VBP w6/JJ w6/VB"
    pos.ingest_ptb(write("a.pos", tags))
    assert pos.features_pos(labels="ptb", diagnostics=12)["labels"] == {
        "JJ": 2,
        "NN": 1,
        "NNS": 1,
        "VB": 1,
    }
    run = pos.evaluate("pos", classes="JJ,rest", folds=2)
    labels = dict(run.predictions.select("name", "label").iter_rows())
    assert labels == {"w0": "JJ", "w3": "JJ"} | dict.fromkeys(
        ["w1", "w4", "w2", "w5", "w8"], "rest"
    )
    merged = pos.features_pos(labels="ptb", diagnostics=12, four_classes=True)
    assert merged["labels"] == {"adjective": 2, "noun": 2, "verb": 2}


UNIGRAMS = "the\t4000\ncat\t900\nLos\t800\nzebra\t700\nAngeles\t600\n"
BIGRAMS = "cat the\t300\nthe cat\t50\nthe Los\t40\nLos Angeles\t600\nthe zebra\t400\n"
BANDED = {
    ("cat", "left:the:unlikely"),
    ("cat", "right:the:neutral"),
    ("Los", "left:the:unlikely"),
    ("zebra", "left:the:neutral"),
}


@pytest.fixture
def animals(store, write):
    store.ingest_ldv(write("l", "cat n\nLos n\nzebra n\n"))
    return [write("u", UNIGRAMS), write("b", BIGRAMS)]


@pytest.mark.parametrize("only_pos", [False, True])
def test_nothing_is_inferred_for_a_word_that_starts_no_bigram(store, animals, only_pos):
    store.ingest_ngrams(animals, total=10_000, cutoff=40, only_pos=only_pos, diagnostics=1)
    assert store.features_pos(diagnostics=1)["coverage"] == 5 / 6
    assert cells(store, "pos") == BANDED | {("Los", "right:the:unlikely")}
    assert store.explain_word("zebra")["counts"][0]["side"] == "left"
    assert len(store.explain_word("zebra")["counts"]) == 1


def test_a_format_1_recipe_gets_the_features_that_it_had(store, animals):
    store.ingest_ngrams(animals, total=10_000, cutoff=40)
    stored = {"task": "pos", "ngrams": "ngrams", "bands": ["neutral", "unlikely"], "diagnostics": 1}
    recipe = PosRecipe.from_json(stored | {"lowercase": False, "total": 10_000})
    found = EVIDENCE.of_instance(Catalog(store.path), recipe, "zebra")["feature"]
    assert sorted(found) == ["left:the:neutral", "right:the:unlikely"]


def test_nothing_is_inferred_in_a_partial_source(cli, store, animals):
    store.ingest_ngrams(animals, total=10_000, cutoff=40, partial=True)
    cli("features", "pos", "--diagnostics", 1)
    assert "is not whole" in cli.err
    assert cells(store, "pos") == BANDED


@pytest.mark.parametrize(("total", "bands"), [(560_000, 2), (560_001, 1)])
def test_an_unseen_pair_is_unlikely_only_if_five_were_expected(store, write, total, bands):
    store.ingest_ldv(write("l", "zebra n\n"))
    files = [write("u", UNIGRAMS), write("b", BIGRAMS + "zebra cat\t1\n")]
    store.ingest_ngrams(files, total=total, cutoff=1)
    assert store.features_pos(diagnostics=1)["cells"] == bands


def books_v3(counts):
    return "".join(f"{key}\t1990,{n - 1},1\t2000,1,1\n" for key, n in counts.items())


@pytest.mark.parametrize("only_pos", [False, True])
@pytest.mark.parametrize("listed", [{}, {"_START_": 3000}])
def test_sentence_boundaries_are_diagnostic_words(store, write, only_pos, listed):
    unigrams = {"the": 5000, "Yes": 400, "no": 300, "cat": 200} | listed
    bigrams = {"_START_ the": 1650, "_START_ Yes": 350, "the _END_": 1700, "no _END_": 290}
    bigrams |= {"Yes the": 50, "the cat": 100, "cat the": 45}
    tagged = {"_START_ Yes_X": 350, "_START_ _NOUN_": 900, "_NOUN_ _END_": 70}
    files = [write("u", books_v3(unigrams)), write("b", books_v3(bigrams | tagged))]
    store.ingest_ngrams(files, total=50_000, only_pos=only_pos, diagnostics=3)
    store.ingest_ldv(write("l", "Yes adv\nno adv\ncat n\n"))
    store.features_pos(diagnostics=3)
    counts = {"_START_": 2000, "_END_": 1990} | unigrams
    diagnostics = dict(rows(store, "select word, count from ranked_words where is_diagnostic"))
    assert diagnostics == {word: counts[word] for word in ("the", "_START_", "_END_")}
    pairs = {tuple(key.split()): n for key, n in bigrams.items()}
    expected = brute_force(counts, pairs, ["Yes", "no", "cat"], 50_000, 40, 3)
    assert {("Yes", "left:_START_:typical"), ("no", "right:_END_:typical")} <= expected
    assert cells(store, "pos") == expected
    explained = store.explain_word("no")["counts"]
    assert [(each["diagnostic"], each["band"]) for each in explained] == [("_END_", "typical")]


def test_lower_case_is_the_same_in_counts_labels_and_new_words(store, write):
    counts = "The\t900\nİZ\t50\nΟΔΟΣ\t40\nThe İZ\t45\nThe ΟΔΟΣ\t35\n_START_ The\t800\n"
    store.ingest_ngrams(write("n", counts), lowercase=True)
    store.ingest_ldv(write("l", "İZ n\nΟΔΟΣ v\n"))
    store.features_pos(diagnostics=2)
    assert {word for word, _ in cells(store, "pos")} == {"iz", "οδος"}
    assert "left:_start_:typical" in store.dataset("pos").names
    assert [store.explain_word(word)["counts"][0]["count"] for word in ("İZ", "ΟΔΟΣ")] == [45, 35]


def test_building_loads_duckdb_alone(pos):
    code = f"import fsel, sys; fsel.Store({str(pos.path)!r}).features_pos(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    heavy = {b"duckdb", b"polars", b"pyarrow", b"numba", b"scipy"}
    assert heavy.intersection(loaded.split()) == {b"duckdb"}


def test_missing_sources_name_the_command_to_run(store, write):
    with pytest.raises(FselError, match="fsel ingest ngrams"):
        store.features_pos()
    store.ingest_ngrams(write("n", "a\t3\na a\t1\n"))
    with pytest.raises(FselError, match="fsel ingest ldv"):
        store.features_pos()


@pytest.mark.slow
def test_books_2019(books, corpora):
    def table(name):
        with lzma.open(corpora / "books-2019" / name, "rt", encoding="utf-8") as lines:
            return {key: int(n) for key, n in (line.split("\t") for line in lines)}

    unigrams = table("unigrams.tsv.xz")
    bigrams = {tuple(key.split(" ")): n for key, n in table("bigrams.tsv.xz").items()}
    words = (corpora / "books-2019" / "labels-6400.tsv").read_text("utf-8").split()[::2]
    expected = brute_force(unigrams, bigrams, words, 22826152232, 1000, 350)
    assert len(expected) == 259_252
    assert cells(books, "pos") == expected
    assert books.features_pos(narrow=True)["features"] == 1400
    assert cells(books, "pos-narrow") == {c for c in expected if not c[1].endswith(":typical")}

    everything = books.evaluate("pos")
    assert everything["features"] == 2100
    assert everything["accuracy"] >= 95.5
    assert books.evaluate("pos", classes="noun,verb")["accuracy"] >= 99
    assert books.evaluate("pos", method="bd", k=200)["accuracy"] >= everything["accuracy"] - 1
