"""The chunker and the tagger."""

import io
from itertools import pairwise, product

import numpy as np
import polars as pl
import pytest
from scipy.special import log_expit, log_softmax

import fsel
from fsel import FselError
from fsel.features import templates, windows
from fsel.features.attributes import kr_pieces
from fsel.linguistics.chunks import ChunkLabels
from fsel.models import file
from fsel.models.tagger import FORBIDDEN, transitions
from fsel.models.viterbi import beam_search, viterbi


def invent(sentences, seed):
    """Sentences of NP VERB NP, where `fish` is a noun or a verb."""
    rng, lines = np.random.default_rng(seed), []

    def phrase():
        words = [("the", "DT"), ("big", "JJ")][rng.integers(3) :]
        words.append((rng.choice(["cat", "dog", "fish"]), "NN"))
        return [f"{w} {t} {'I' if n else 'B'}-NP" for n, (w, t) in enumerate(words)]

    for _ in range(sentences):
        lines += [*phrase(), f"{rng.choice(['sees', 'fish'])} VB B-VP", *phrase(), ". . O", ""]
    return "\n".join(lines) + "\n"


@pytest.fixture
def corpus(store, write):
    store.ingest_conll(write("train.txt", invent(80, 0)))
    store.ingest_conll(write("test.txt", invent(20, 1) + "Unseen NN B-NP\n"), split="test")
    return store


def test_kr_pieces():
    pieces = kr_pieces("NOUN<PLUR><POSS<1><PLUR>><CAS<ACC>>")
    assert pieces == ["NOUN", "NOUN_PLUR", "POSS", "POSS_1", "POSS_PLUR", "CAS_ACC"]
    assert kr_pieces("ADJ[COMPAR]/ADJ<PLUR>") == ["ADJ", "COMPAR", "ADJ_PLUR"]


def test_windows_equal_brute_force():
    rng = np.random.default_rng(0)
    sentences = [
        [
            (str(rng.choice(["a", "aaaa", "ő=", "b|c"])), str(rng.choice(["X", "Y"])))
            for _ in range(n)
        ]
        for n in (1, 5, 2, 9)
    ]
    table = pl.DataFrame(
        [(s, *token) for s, some in enumerate(sentences) for token in some],
        ["sentence", "form", "tag"],
        orient="row",
    )
    parsed = templates.parse(
        ["form[-2:2]", "trigram[-1:1]", "form[0]|tag[-2]", *templates.patterns(1)]
    )
    x, names = windows.build(table, parsed)
    assert names.is_sorted()
    expected = []
    for sentence in sentences:
        padded = [("<S>",) * 2] * 2 + sentence + [("</S>",) * 2] * 2
        for i in range(2, len(sentence) + 2):
            found = {f"form[{o}]={padded[i + o][0]}" for o in range(-2, 3)}
            found.add(f"form[0]|tag[-2]={padded[i][0]} {padded[i - 2][1]}")
            for span in ((-1, 0), (0, 1), (-1, 0, 1)):
                found.add(
                    "|".join(f"pos[{o}]" for o in span)
                    + "="
                    + " ".join(padded[i + o][1] for o in span)
                )
            for o in (o for o in (-1, 0, 1) if 2 <= i + o < len(sentence) + 2):
                marked = f"^{padded[i + o][0]}$"
                found |= {f"trigram[{o}]={marked[n : n + 3]}" for n in range(len(marked) - 2)}
            expected.append(sorted(found))
    assert [names.gather(x.indices[a:b]).to_list() for a, b in pairwise(x.indptr)] == expected
    known, _ = windows.build(table, parsed, known=names[::3])
    assert (known != x[:, ::3]).nnz == 0


@pytest.mark.parametrize("seed", range(25))
def test_decoders_equal_exhaustive_search(seed):
    rng = np.random.default_rng(seed)
    labels, length, sigmoids = rng.integers(2, 5), rng.integers(1, 6), bool(seed % 2)
    scores, moves = rng.normal(size=(length, labels)), rng.normal(size=(labels + 1,) * 2)
    history = rng.normal(size=((labels + 1) ** 2, labels))
    rows = np.arange(len(history)).reshape(moves.shape)

    def moving(path):
        return sum(moves[a, b] for a, b in pairwise([labels, *path, labels]))

    def plain(path):
        return moving(path) + scores[np.arange(length), path].sum()

    def with_history(path):
        before = [labels, labels, *path]
        margins = scores + history[rows[before[:-2], before[1:-1]]]
        local = log_softmax(log_expit(margins) if sigmoids else margins, axis=1)
        return moving(path) + local[np.arange(length), path].sum()

    paths = list(map(list, product(range(labels), repeat=length)))
    twice, bounds = np.vstack([scores, scores]), np.array([0, length, 2 * length])
    assert viterbi(twice, bounds, moves).tolist() == 2 * max(paths, key=plain)
    found = beam_search(twice, bounds, moves, history, rows, sigmoids, labels * (labels + 1))
    assert found.tolist() == 2 * max(paths, key=with_history)


def test_output_is_always_well_formed():
    labels = ["1-A", "B-A", "B-B", "E-A", "E-B", "I-A", "O"]
    moves = np.where(ChunkLabels(labels).allowed(), 0, FORBIDDEN)
    scores, bounds = np.random.default_rng(0).normal(size=(600, 7)), np.arange(0, 601, 6)
    blank = (np.zeros((1, 7)), np.zeros((8, 8), int))
    for path in (
        viterbi(scores, bounds, moves),
        beam_search(scores, bounds, moves, *blank, False, 1),
    ):
        texts = pl.Series(["".join(labels[c] + " " for c in row) for row in path.reshape(-1, 6)])
        assert texts.str.contains(r"^(O |1-A |B-A (I-A )*E-A |B-B E-B )+$").all()


def test_transitions_count_sentence_boundaries():
    found = transitions(np.array([0, 1] * 5000), np.array([True, False] * 5000), 2)
    assert [found[2, 0], found[0, 1], found[1, 2]] == pytest.approx([np.log(3)] * 3, abs=1e-3)


@pytest.mark.parametrize(
    ("gold", "predicted", "f1"),
    [
        ("1-NP 1-NP", "B-NP E-NP", 0),
        ("B-NP E-NP B-NP E-NP", "B-NP I-NP I-NP E-NP", 0),
        ("B E B E", "B I I E", 0),
        ("B-NP I-NP O B-NP", "B-NP E-NP O S-NP", 100),
        ("B-NP I-NP O B-VP", "I-NP I-NP O I-NP", 50),
    ],
)
def test_score(write, gold, predicted, f1):
    lines = (f"w {a} {b}\n" for a, b in zip(gold.split(), predicted.split(), strict=True))
    assert fsel.score(write("tagged", "".join(lines)))["f1"] == f1


def test_a_chunk_ends_with_its_sentence(write):
    assert fsel.score(write("tagged", "a I-NP I-NP\n\nb I-NP B-NP\n"))["correct"] == 2


def test_score_reproduces_conlleval(corpora):
    found = fsel.score(corpora / "conll2000" / "conlleval-input.txt")
    line = "precision: {precision:6.2f}%; recall: {recall:6.2f}%; FB1: {f1:6.2f}"
    ours = [
        "processed {tokens} tokens with {phrases} phrases; found: {found} phrases; correct: {correct}.".format(
            **found
        ),
        ("accuracy: {accuracy:6.2f}%; " + line).format(**found),
        *(("{class:>17}: " + line + "  {found}").format(**each) for each in found["per_class"]),
    ]
    assert ours == (corpora / "conll2000" / "conlleval-result.txt").read_text().splitlines()


@pytest.mark.parametrize("options", [{}, {"history": True, "conjunctions": True, "min_count": 2}])
def test_the_chunker_end_to_end(corpus, cli, write, tmp_path, monkeypatch, options):
    assert corpus.features_chunk(radius=2, **options)["labels"].keys() == {
        "1-NP",
        "B-NP",
        "I-NP",
        "E-NP",
        "O",
    }
    assert not corpus.dataset("chunk").names.str.contains("Unseen").any()
    run = corpus.evaluate("chunk", method="l1", k=40)
    assert (run["protocol"], run["features"]) == ("test", 40)
    assert run["f1"] > 97
    corpus.train("chunk", tmp_path / "m", method="l1", k=40)
    tagged = cli("predict", tmp_path / "m", tmp_path / "test.txt")
    assert [line.rpartition(" ")[0] for line in tagged.splitlines()] == (
        tmp_path / "test.txt"
    ).read_text().splitlines()
    assert cli.json("score", write("out", tagged), "--types", "NP")["f1"] == run["f1"]
    monkeypatch.setattr(
        "sys.stdin", io.TextIOWrapper(io.BytesIO(b"big\tJJ\ncat\tNN\nsees\tVB\ndog\tNN\n.\t.\n"))
    )
    expected = "big\tJJ\tB-NP\ncat\tNN\tI-NP\nsees\tVB\tO\ndog\tNN\tB-NP\n.\t.\tO\n"
    assert cli("predict", tmp_path / "m") == expected
    assert "needs each token's tag" in cli.error(
        "predict", tmp_path / "m", write("bare", "the\ncat\n")
    )


def test_history_features_do_not_leak_the_true_labels(store, write):
    """In runs of equal labels the true last label would give 90; nothing else tells."""
    rng = np.random.default_rng(0)
    store.ingest_conll(
        write("c", "".join(f"w {rng.choice(['A', 'B'])}\n" * 10 + "\n" for _ in range(200)))
    )
    store.features_tag()
    assert store.evaluate("tag", folds=2)["accuracy"] < 62


@pytest.mark.parametrize("options", [{}, {"model": "maxent", "beam": 0}, {"model": "hmm"}])
def test_the_tagger_end_to_end(corpus, write, tmp_path, options):
    corpus.features_tag()
    assert corpus.evaluate("tag", **options)["accuracy"] > 97
    corpus.train("tag", tmp_path / "m", **options)
    found = corpus.predict(tmp_path / "m", write("new", "the\nfish\nfish\nfish\n.\n"))
    assert found["label"].to_list() == ["DT", "NN", "VB", "NN", "."]
    assert file.load(tmp_path / "m").classifier.has_history == (options != {"model": "hmm"})


def test_sentences_stay_whole_in_folds(store, write):
    store.ingest_conll(write("c", invent(30, 0)))
    store.features_chunk(radius=1, types="all")
    held = store.sweep("chunk", k=20, folds=3).predictions
    held = held.join(store.dataset("chunk").instances, "instance")
    assert held.group_by("sentence").agg(pl.col.fold.n_unique())["fold"].max() == 1


def test_templates_from_a_file(corpus, write):
    config = write("t.toml", 'min-count = 3\ntemplates = ["tag[-1]|lower[0]", "suffix2[0:1]"]\n')
    corpus.features_chunk(config=config)
    heads = corpus.dataset("chunk").names.str.split("=").list.first().unique().sort()
    assert heads.to_list() == ["suffix2[0]", "suffix2[1]", "tag[-1]|lower[0]"]
    for options, message in [
        ({"template": ["label[0]"]}, "labels are known only"),
        ({"template": ["trigram[0]|tag[0]"]}, "not a template"),
        ({"config": write("bad.toml", "radios = 2")}, "The keys are"),
        ({"types": "PP"}, "are: NP, VP"),
    ]:
        with pytest.raises(FselError, match=message):
            corpus.features_chunk(**options)
    with pytest.raises(FselError, match="its answer"):
        corpus.features_tag(template=["tag[0]"])


def test_crfsuites_format(store, write, tmp_path):
    store.ingest_conll(write("c", "a:b X B-NP\nc Y O\n\nd X B-NP\n"))
    store.features_chunk(template=["form[0]"])
    store.export("chunk", format="crfsuite", out=tmp_path / "out")
    assert (
        tmp_path / "out"
    ).read_text() == "1-NP\tform[0]=a\\:b\nO\tform[0]=c\n\n1-NP\tform[0]=d\n\n"


def test_conll_2000(store, corpora):
    for split in ("train", "test"):
        store.ingest_conll(corpora / "conll2000" / f"{split}.txt.gz", split=split)
    assert store.features_chunk()["features"] > 900_000
    assert store.evaluate("chunk", method="l1", k=20_000)["f1"] >= 94.0
