import re
from collections import Counter

import numpy as np
import polars as pl
import pytest

from fsel.ingest import text as counting
from tests.support.limits import capped, repeated
from tests.support.stores import rows


def counted(store, order):
    table = ["unigrams", "bigrams", "trigrams"][order - 1]
    return {tuple(words): n for *words, n in rows(store, f"select * exclude (source) from {table}")}


def expected(sentences, order):
    marked = (["<S>", *sentence, "</S>"] for sentence in sentences)
    return Counter(
        gram for words in marked for gram in zip(*(words[n:] for n in range(order)), strict=False)
    )


def test_tokens_and_sentences(store, write):
    text = '\ufeffHe said, "It\'s 3.5 km." Well-known?! Yes\r\nit is\r\n \r\nHa\u0301z हिन्दी 你好。再见'
    store.ingest_text(write("t", text))
    sentences = [
        'He said , " It\'s 3.5 km . "',
        "Well - known ? !",
        "Yes it is",
        "Ház हिन्दी 你 好 。",
        "再 见",
    ]
    assert counted(store, 2) == expected(map(str.split, sentences), 2)
    assert rows(store, "select total, cutoff from sources") == [(34, 1)]


def test_text_larger_than_memory_equals_a_counter(store, write, monkeypatch):
    monkeypatch.setattr(counting, "BLOCK", 101)
    monkeypatch.setattr(counting, "SPILL", 300)
    rng = np.random.default_rng(0)
    text = "".join(rng.choice(["a ", "ső ", "cc\n", "d, ", "e! ", "f\n\n"], 2000))
    store.ingest_text(
        [write("1", text), write("2.gz", "Ső a")], order=3, lowercase=True, min_count=2
    )
    pieces = [*re.split(r"(?<=!) |\n\n", text.lower()), "ső a"]
    sentences = list(filter(None, (re.findall(r"\w+|\S", piece) for piece in pieces)))
    for order in (1, 2, 3):
        assert counted(store, order) == {
            g: n for g, n in expected(sentences, order).items() if n >= 2
        }


@pytest.mark.parametrize("spill", [1, 30, 10**6])
def test_abbreviations_end_no_sentence_wherever_the_text_is_cut(store, write, monkeypatch, spill):
    monkeypatch.setattr(counting, "BLOCK", 7)
    monkeypatch.setattr(counting, "SPILL", spill)
    store.ingest_text(write("t", "Then Mr. Fox met J. Hen, e.g. at home! " * 20), lowercase=True)
    sentence = "then mr . fox met j . hen , e.g . at home !"
    assert counted(store, 2) == expected([sentence.split()] * 20, 2)


def test_counting_a_corpus_in_the_store(store, write):
    store.ingest_conll(write("c", "Mr. NNP\nX NNP\n\nYes UH\n"))
    store.ingest_text(corpus="conll")
    assert counted(store, 2) == expected([["Mr.", "X"], ["Yes"]], 2)


FILES = {
    "word": ("text", "f", lambda: repeated("a", 5000), "64 million characters"),
}


@pytest.mark.parametrize("limit", FILES)
def test_a_file_at_a_limit(tmp_path, limit):
    reader, name, make, message = FILES[limit]
    assert message in capped(tmp_path, f"store.ingest_{reader}(file)", name, make())


def test_a_nul_in_a_document_ends_no_sentence(store):
    store.ingest_documents(pl.DataFrame({"text": ["a\0b", "c"], "label": ["x", "y"]}))
    store.ingest_text(corpus="documents")
    assert counted(store, 2) == expected([["a", "b"], ["c"]], 2)
