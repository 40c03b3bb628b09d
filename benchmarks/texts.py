"""Documents, svmlight files and running text."""

import lzma
import tarfile
from pathlib import Path

from benchmarks.harness import PEERS, case, clocked, corpora, fastest, fsel, inside, row, script


def reviews():
    with tarfile.open(corpora() / "movie-reviews" / "reviews.tar.xz") as archive:
        return [archive.extractfile(m).read().decode() for m in archive if m.isfile()]


def our_features(store, word_rule):
    import fsel

    seconds, built = clocked(lambda: fsel.Store(store).features_text(word_rule=word_rule))
    return seconds, [built["features"], built["cells"]]


def count_vectorizer():
    from sklearn.feature_extraction.text import CountVectorizer

    texts = reviews()
    seconds, x = clocked(
        lambda: CountVectorizer(binary=True, ngram_range=(1, 2)).fit_transform(texts), 2
    )
    return seconds, [x.shape[1], x.nnz]


def svmlight_read(file, ours):
    from sklearn.datasets import load_svmlight_file

    from fsel.formats.svmlight import read_svmlight
    from fsel.io.line_counts import LineCounts
    from fsel.io.paths import expand

    seconds, (x, _) = clocked(
        lambda: read_svmlight(expand(file), LineCounts()) if ours else load_svmlight_file(file)
    )
    return seconds, [x.nnz, round(float(x.data.sum(dtype=float)), 3)]


def counter(file):
    """Unigrams and bigrams by the same rules, on text in which those are simple."""
    import re
    from collections import Counter
    from itertools import pairwise

    unigrams, bigrams, token = Counter(), Counter(), re.compile(r"\w+|\S")
    with Path(file).open() as lines:
        for line in lines:
            words = ["<S>", *token.findall(line), "</S>"]
            unigrams.update(words)
            bigrams.update(pairwise(words))
    return [len(unigrams), len(bigrams), sum(n * n for n in bigrams.values())]


def invent_text(file, tokens):
    import numpy as np

    from benchmarks.generate import words, write

    word, ranks = words(300_000)
    rng = np.random.default_rng(0)
    drawn = word.gather(np.argsort(ranks)[(len(ranks) ** rng.random(tokens)).astype(int) - 1])
    lines = drawn.reshape((-1, 20)).arr.to_list().list.join(" ").str.replace(" ", ", ") + "."
    lines = "The " + lines  # a start that shows a new sentence, whatever word had the point
    write(file, lines.to_frame())


@case(PEERS)
def documents(scratch):
    fsel(
        store := scratch / "store",
        "ingest",
        "documents",
        corpora() / "movie-reviews" / "reviews.tar.xz",
    )
    peer = inside(count_vectorizer)
    for word_rule, title in (
        ("unicode", "`features text`, 2,000 reviews, stored (API)"),
        ("sklearn", "the same with `--word-rule sklearn`"),
    ):
        ours = inside(our_features, store, word_rule)
        assert ours.json == peer.json or word_rule != "sklearn"
        row(title, ours, "`CountVectorizer`", peer, "{:,} columns, {:,} cells".format(*ours.json))
    text = lzma.decompress((corpora() / "movie-reviews" / "polarity.svm.xz").read_bytes())
    for kind, data in (("0/1", text), ("real", text.replace(b":1", b":0.0312457"))):
        (file := scratch / "data.svm").write_bytes(data * 5)
        ours, peer = (inside(svmlight_read, file, side) for side in (True, False))
        assert ours.json == peer.json
        row(f"svmlight, 9M {kind} cells (API)", ours, "`load_svmlight_file`", peer, "equal sums")


@case(PEERS)
def counting(scratch):
    script(invent_text, file := scratch / "text.txt", 20_000_000)
    ours = fastest(lambda: fsel(scratch / "store", "ingest", "text", file), 2)
    peer = script(counter, file)
    query = "select (select count(*) from unigrams), count(*), sum(count * count) from bigrams"
    assert list(fsel(scratch / "store", "sql", query, "--json").json[0].values()) == peer.json
    row("`ingest text`, 20M words, stored", ours, "`collections.Counter`", peer, "equal counts")
