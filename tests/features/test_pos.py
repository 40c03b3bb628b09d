import lzma

import pytest

from fsel import FselError
from tests.support.stores import rows


def brute_force(unigrams, bigrams, words, total, cutoff, diagnostics):
    """Every (word, feature), in Python's own integers."""
    cells = set()
    for diagnostic in sorted(unigrams, key=lambda w: (-unigrams[w], w))[:diagnostics]:
        for word in words:
            chance = unigrams[word] * unigrams[diagnostic]
            for side, pair in (("left", (diagnostic, word)), ("right", (word, diagnostic))):
                count = bigrams.get(pair)
                if 5 * (cutoff - 1 if count is None else count) * total < chance:
                    cells.add((word, f"{side}:{diagnostic}:unlikely"))
                elif count is not None:
                    band = "typical" if count * total > 5 * chance else "neutral"
                    cells.add((word, f"{side}:{diagnostic}:{band}"))
    return cells


def cells(store, dataset):
    query = f"""
        select instances.name, features.name from cells
        join instances using (dataset, instance) join features using (dataset, feature)
        where dataset = '{dataset}'
    """
    return set(rows(store, query))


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
    store.ingest_ngrams(write("n", "the\t90\ncat\t5\nrun\t4\nyak\t1\nthe cat\t4\nthe run\t4\n"))
    store.ingest_ldv(write("l", "cat n\nrun n,v\nyak n\ngnu n\n"))
    built = store.features_pos(diagnostics=1)
    assert built["instances"] == 1
    assert built["lost"] == {
        "several labels": 1,
        "not among the top 100,000 words": 1,
        "no known band": 1,
    }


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
    assert len(expected) == 259_297
    assert cells(books, "pos") == expected
    assert books.features_pos(narrow=True)["features"] == 1400
    assert cells(books, "pos-narrow") == {c for c in expected if not c[1].endswith(":typical")}

    everything = books.evaluate("pos")
    assert everything["features"] == 2100
    assert everything["accuracy"] >= 95.5
    assert books.evaluate("pos", classes="noun,verb")["accuracy"] >= 99
    assert books.evaluate("pos", method="bd", k=200)["accuracy"] >= everything["accuracy"] - 1
