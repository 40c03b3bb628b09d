import numpy as np
import pytest

from fsel.features import sequences
from fsel.reproduce.chunk import timing
from fsel.reproduce.chunk.taggers import Chunkers
from fsel.reproduce.notebook import Notebook
from fsel.reproduce.settings import all_features, selecting
from fsel.spec.options.corpora import ChunkOptions
from tests.support.chunks import invent
from tests.support.reproduction import outcome


def test_no_method_wins_where_the_tags_tell_every_chunk(store, write, tmp_path):
    text = invent(40, 0)
    store.ingest_conll(write("c", text))
    found = store.reproduce("chunk", out=tmp_path / "r.html", repeats=2, formats="csv")
    assert found.missing == []
    assert found.data[0].here.startswith(f"conll: {len(text.split()) // 3} tokens, 5 labels")
    assert outcome(found, "Chunks: at one size, L1 beats every") == ("inconclusive", [0, 0, 0])
    assert outcome(found, "Chunks: the transition model makes") == ("inconclusive", [0])
    [table] = (tmp_path / "r-files").glob("*-table-4-1-*.csv")
    assert '"L1, C = 8"' in table.read_text("utf-8")
    assert "(a held-out tenth); mean of seeds 0 to 1." in (tmp_path / "r.html").read_text("utf-8")


@pytest.fixture
def alternating(store, write):
    """All tokens look alike and every other one is a chunk, in sentences wider than the window."""
    text = "".join("la X B-NP\nla X O\n" * length + "\n" for length in range(10, 30))
    store.ingest_conll(write("train", text))
    store.ingest_conll(write("test", text.replace("la X B-NP\nla X O\n", "", 1)), split="test")
    store.features_chunk(template="form[-1:1]", conjunctions=False, history=False)
    book = Notebook(store)
    return book, Chunkers.of(book.experiment("chunk"), range(2))


def test_transitions_win_where_only_they_tell_the_chunks(alternating):
    chunkers = alternating[1].with_points([point := all_features()])
    on, off = chunkers.score(point), chunkers.score(point, lambda_=0, any_order=True)
    assert min(chunkers.lambdas) > 0
    assert on.values == (100, 100)
    assert (on - off).interval().low > 15


def test_the_timed_chunker_gives_the_true_labels(alternating):
    book, chunkers = alternating
    [point] = selecting("chi2", [2])
    chunkers = chunkers.with_points([point])
    tokens = sequences.read_corpus(book.catalog, ChunkOptions(), "chunk", "a label").tokens
    true = chunkers.experiment.examples.y[chunkers.folds[0].test]
    assert np.array_equal(timing.tagging(chunkers, tokens, point)(), true)
