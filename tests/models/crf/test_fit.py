"""The CRF through the commands."""

import shlex

import numpy as np
import pytest

from fsel import FselError
from fsel.features import tagging
from fsel.models import file
from fsel.models.crf import averaging, fit
from fsel.runtime import parallel
from tests.support.chunks import invent


def test_a_seed_gives_one_model_whatever_the_threads(corpus, tmp_path, monkeypatch):
    corpus.features_chunk(types="all")

    def trained(threads, seed):
        for module in (parallel, fit):
            monkeypatch.setattr(module, "cores", lambda: threads)
        corpus.train("chunk", tmp_path / "m", weights=60, seed=seed)
        model = file.load(tmp_path / "m")
        crf = model.classifier
        return model.names, crf.weights.toarray().tolist(), crf.transitions.tolist()

    assert trained(1, seed=0) == trained(5, seed=0) != trained(5, seed=1)


def test_weights_limits_what_the_file_holds(corpus, cli, tmp_path):
    corpus.features_chunk()
    run = cli.json("train", "chunk", "--weights", 40, "--out", tmp_path / "m")
    model = file.load(tmp_path / "m")
    crf = model.classifier
    assert (run["model"], run["size"], run["weights"]) == ("crf", "weights=40", 40)
    assert len(crf.weights.data) + np.count_nonzero(crf.transitions) == 40
    assert run["features"] == len(model.names) == len(np.unique(crf.weights.nonzero()[0]))
    assert corpus.dataset("chunk").names.gather(model.columns).to_list() == model.names
    scored = corpus.score(tmp_path / "test.txt", model=tmp_path / "m")
    assert scored.f1 == corpus.evaluate("chunk", weights=40).f1 > 97
    assert corpus.train("chunk", tmp_path / "m", weights=1)["weights"] == 1
    assert corpus.train("chunk", tmp_path / "m", method="chi2", k=30, weights=20)["weights"] == 20
    with pytest.raises(FselError, match="this model is maxent"):
        corpus.evaluate("chunk", model="maxent", weights=40)


def test_a_sweep_is_over_weights_unless_it_selects(corpus, cli):
    corpus.features_chunk()
    run = corpus.sweep("chunk", weights="50,3", epochs=5)
    assert [(p.method, p.k, p["weights"]) for p in run.curve] == [
        ("pruning", n, n) for n in (3, 50)
    ]
    assert run.curve[0].f1 < 97 < run.curve[1].f1
    assert shlex.split(run.answer.command)[3:5] == ["--weights", "50"]
    assert "\npruning  weights=" in cli("sweep", "chunk", "--epochs", 2, "--tolerance", 100)
    assert [p.size for p in corpus.sweep("chunk", methods="chi2", k=[20], epochs=2).curve] == [
        "k=20"
    ]
    assert "either --weights" in cli.error("sweep", "chunk", "--weights", 5, "--k", 5)


def test_predict_gives_probabilities_in_the_corpus_own_labels(corpus, write, tmp_path):
    corpus.features_chunk()
    corpus.train("chunk", tmp_path / "m")
    found = corpus.predict(
        tmp_path / "m", write("new", "dog NN\nsees VB\n\nthe DT\nnew JJ\ncat NN\n")
    )
    assert found["label"].to_list() == ["B-NP", "O", None, "B-NP", "I-NP", "I-NP"]
    assert found.row(2, named=True)["probability"] is None
    for row in found.drop_nulls("label").iter_rows(named=True):
        chances = row["probabilities"]
        assert list(chances) == ["B-NP", "I-NP", "O"]
        assert sum(chances.values()) == pytest.approx(1)
        assert row["probability"] == chances[row["label"]] > 0.5


def test_tagging_in_blocks_changes_nothing(corpus, tmp_path, monkeypatch):
    corpus.features_chunk()
    for weights in (1, 100):  # the first has no feature at all
        corpus.train("chunk", tmp_path / "m", weights=weights)
        whole = corpus.predict(tmp_path / "m", tmp_path / "test.txt")
        with monkeypatch.context() as patched:
            patched.setattr(tagging, "BLOCK", 5)
            assert corpus.predict(tmp_path / "m", tmp_path / "test.txt").equals(whole)


def test_a_corpus_without_sentence_breaks_is_learned(store, write):
    store.ingest_conll(write("one.txt", invent(300, 0).replace("\n\n", "\n")))
    store.ingest_conll(write("test.txt", invent(20, 1)), split="test")
    store.features_chunk()
    assert store.evaluate("chunk").f1 > 97


def test_long_sentences_are_cut_between_chunks():
    y = np.tile([0, 1, 2], 250)  # B, I, E
    allowed = np.array([[0, 1, 1, 0], [0, 1, 1, 0], [1, 0, 0, 1], [1, 0, 0, 1]], bool)
    cuts = fit._with_cuts(np.isin(np.arange(750), [0, 30]), y, allowed)
    assert np.flatnonzero(cuts).tolist() == [0, 30, 231, 432, 630]


def test_it_stops_when_held_out_sentences_gain_no_more(store, write, tmp_path, monkeypatch):
    monkeypatch.setattr(averaging, "LEAST_STEPS", 0)
    rng = np.random.default_rng(0)

    def epochs(tag_of):
        words = rng.integers(200, size=(400, 5))
        text = "\n".join("".join(f"w{w} {tag_of(w)}\n" for w in row) for row in words)
        store.ingest_conll(write("c", text), columns="form,tag", replace=True)
        store.features_tag(template="form[0]")
        return store.train("tag", tmp_path / "m").epochs

    assert epochs(lambda _: rng.choice(["A", "B"])) == averaging.LEAST_EPOCHS
    assert averaging.LEAST_EPOCHS < epochs(lambda word: "AB"[word % 2]) < averaging.MOST_EPOCHS
    assert store.train("tag", tmp_path / "m", epochs=1).epochs == 1
