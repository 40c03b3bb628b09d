"""Generated problems of eight shapes. The seed draws the size too, so no two are alike."""

import numpy as np
import scipy.sparse as sp


def _labels(rng, scores, shares=None):
    """Classes drawn from a softmax of the scores, with about these shares of the rows."""
    scores = scores - scores.mean(axis=0) + rng.gumbel(size=scores.shape)
    shares = np.full(scores.shape[1], 1.0) if shares is None else shares
    for _ in range(30):
        found = np.bincount(scores.argmax(axis=1), minlength=len(shares)) + 1
        scores += 0.7 * np.log(shares / shares.sum() / (found / found.sum()))
    return np.unique(scores.argmax(axis=1), return_inverse=True)[1]


def _planted(rng, x, classes, strength, share=1.0):
    """Scores of the given spread, from random weights on a share of the columns."""
    weights = rng.normal(size=(x.shape[1], classes)) * (rng.random((x.shape[1], 1)) < share)
    scores = x @ weights
    return strength * scores / scores.std(axis=0)


def _correlated(rng, n, width, factors):
    return rng.normal(size=(n, factors)) @ rng.normal(size=(factors, width)) / factors**0.5 + (
        rng.normal(size=(n, width))
    )


def _documents(rng, y, vocabulary, length, topical):
    """Counts of Zipfian words. A share come from a topic that goes with the class, in bursts."""
    rows = np.repeat(np.arange(len(y)), np.ceil(length * rng.lognormal(0, 0.8, len(y))).astype(int))
    words = (vocabulary ** rng.random(len(rows)) ** 0.8).astype(int) - 1
    topics = 3 * np.where(rng.random(len(y)) < 0.95, y, rng.permutation(y)) + rng.choice(3, len(y))
    moved = (words + 30 + 97 * topics[rows]) % vocabulary
    words = np.where(rng.random(len(rows)) < topical, moved, words)
    x = sp.csr_array((rng.geometric(0.75, len(rows)).astype(float), (rows, words)))
    return x[:, np.flatnonzero(x.sum(axis=0))]


def _binary(x):
    return sp.csr_array(x > 0, dtype=float)


def tall(rng, classes):
    """Many rows of a few correlated measurements."""
    x = _correlated(rng, rng.integers(40_000, 150_000), rng.integers(10, 60), 4)
    return x, _labels(rng, _planted(rng, x, classes, 2, share=0.7))


def wide(rng, classes):
    """A few rows of many correlated measurements."""
    x = _correlated(rng, rng.integers(80, 400), rng.integers(4000, 20_000), 20)
    return x, _labels(rng, _planted(rng, x, classes, 4, share=0.003))


def unscaled(rng, classes):
    """A table as it comes: ages, incomes, years and shares, beside one-hot categories."""
    n, width = rng.integers(20_000, 100_000), rng.integers(6, 16)
    hidden = _correlated(rng, n, width, 3) / 2**0.5
    spreads = 10 ** rng.uniform(-2, 5, width)
    kinds = (np.exp(hidden), 3 + hidden, 200 + hidden)  # like incomes, ages and years
    numbers = spreads * np.choose(np.arange(width) % 3, kinds)
    levels = [2, 5, 12, int(10 ** rng.uniform(1, 3))]
    codes = [(size ** rng.random(n)).astype(int) for size in np.add(levels, 1)]
    flags = sp.hstack([sp.csr_array((np.ones(n), (np.arange(n), code - 1))) for code in codes])
    scores = _planted(rng, hidden, classes, 1.5) + _planted(rng, flags, classes, 1)
    x = sp.hstack([sp.csr_array(numbers), flags], format="csr")
    return x.toarray() if x.shape[1] < 100 else x, _labels(rng, scores)


def counts(rng, classes):
    """Raw word counts of long documents."""
    y = rng.choice(classes, rng.integers(2000, 6000))
    return _documents(rng, y, rng.integers(20_000, 60_000), rng.integers(100, 250), 0.1), y


def tfidf(rng, classes):
    """The same, weighted by tf-idf, in rows of length one."""
    from sklearn.feature_extraction.text import TfidfTransformer

    y = rng.choice(classes, rng.integers(5000, 15_000))
    x = _documents(rng, y, rng.integers(30_000, 100_000), rng.integers(60, 150), 0.12)
    return sp.csr_array(TfidfTransformer().fit_transform(x)), y


def classes(rng, _):
    """Short documents in a hundred classes or more, of unequal sizes."""
    shares = 1 / np.arange(10, rng.integers(110, 160))
    y = rng.choice(len(shares), rng.integers(3000, 6000), p=shares / shares.sum())
    return _binary(_documents(rng, y, 10_000, 20, 0.4)), np.unique(y, return_inverse=True)[1]


def rare(rng, classes):
    """Short documents, of which all but about one in a hundred are of the first class."""
    shares = np.append(1, rng.uniform(0.002, 0.01, classes - 1))
    y = rng.choice(classes, rng.integers(20_000, 60_000), p=shares / shares.sum())
    return _binary(_documents(rng, y, rng.integers(20_000, 60_000), 20, 0.3)), y


def duplicates(rng, classes):
    """Tokens described by their word alone, so that equal rows often have different labels."""
    vocabulary = rng.integers(5000, 15_000)
    words = _documents(rng, rng.choice(classes, vocabulary), 30_000, 20, 0.2)
    tokens = (vocabulary ** rng.random(rng.integers(20_000, 50_000))).astype(int) - 1
    return words[tokens], _labels(rng, _planted(rng, words, classes, 4, share=0.2)[tokens])


FAMILIES = {
    make.__name__: make for make in (tall, wide, unscaled, counts, tfidf, classes, rare, duplicates)
}


def generate(family, seed, softmax):
    """A matrix, dense where its users would have it so, and class codes."""
    rng = np.random.default_rng([list(FAMILIES).index(family), seed])
    return FAMILIES[family](rng, rng.integers(3, 9) if softmax else 2)
