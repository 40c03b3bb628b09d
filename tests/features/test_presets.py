import json

import pytest

from fsel import FselError
from fsel.features import chunk, presets, templates
from tests.support.stores import rows


def attributes(store, name="chunk"):
    return set(store.dataset(name).features["attribute"])


def spelt_out(*texts):
    return set(map(str, templates.parse(list(texts))))


def test_the_default_templates_suit_the_corpus(corpus, write):
    corpus.features_chunk()
    assert attributes(corpus) == spelt_out(*presets.CHUNKS)
    corpus.ingest_conll(write("ner", "Ann B-PER\nsleeps O\n\nin O\nRome B-LOC\n"), name="ner")
    corpus.features_chunk(corpus="ner")
    assert attributes(corpus) == spelt_out(*presets.ENTITIES) - spelt_out("tag[-1:1]")


def test_the_earlier_sets_are_there_by_name_and_by_their_options(corpus):
    for options in ({"preset": "thesis"}, {"radius": 2}, {"conjunctions": False}):
        corpus.features_chunk(**options)
        expected = spelt_out("form[-2:2]", "trigram[-2:2]", "piece[-2:2]", *templates.patterns(3))
        assert attributes(corpus) == expected
    corpus.features_tag(preset="lecture")
    assert attributes(corpus, "tag") == spelt_out("form[-2:2]", *presets.WORD, *templates.HISTORY)
    with pytest.raises(FselError, match="thesis"):
        corpus.features_chunk(preset="chunks", radius=3)


def test_templates_add_to_a_preset_that_is_named(corpus):
    corpus.features_chunk(template="form[3]")
    assert attributes(corpus) == {"form[3]"}
    corpus.features_chunk(template="form[3]", preset="entities")
    assert attributes(corpus) == spelt_out("form[3]", *presets.ENTITIES)


def test_a_large_corpus_drops_features_that_are_seen_once(corpus, monkeypatch):
    def least(**options):
        corpus.features_chunk(**options)
        return json.loads(rows(corpus, "select options from datasets")[0][0])["min_count"]

    assert least() == 1
    monkeypatch.setattr(chunk, "LARGE_CORPUS", 10)
    assert (least(), least(min_count=1), least(preset="thesis")) == (2, 1, 1)


def test_a_type_that_only_the_test_split_has_decides_nothing_and_counts_as_missed(store, write):
    store.ingest_conll(write("train.txt", "Mira B-PER\nleft O\n\nthen O\nOle B-PER\n\n" * 5))
    test = write("test.txt", "Mira B-PER\nleft O\n\nthe B-NP\ncat I-NP\n")
    store.ingest_conll(test, split="test")
    assert "1-PER" in store.features_chunk().labels
    store.train("chunk", model := test.with_suffix(".model"))
    assert store.score(test, model=model).phrases == 2
