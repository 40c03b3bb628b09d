"""Labelled rows whose features that matter are planted. Each function draws any number of rows."""

import numpy as np
import scipy.sparse as sp


def _cells(rng, n, shares):
    """0/1 columns, each filled in its share of the rows."""
    counts = rng.binomial(n, shares)
    rows = np.concatenate([rng.choice(n, count, replace=False) for count in counts])
    columns = np.repeat(np.arange(len(shares)), counts)
    return sp.csr_array((np.ones(len(rows)), (rows, columns)), (n, len(shares)))


def decaying(rng, n):
    """1,000 columns of 0 and 1, of which 60 matter, with decaying weights. Two classes."""
    x, weights = _cells(rng, n, np.full(1000, 0.05)), np.zeros(1000)
    weights[rng.choice(1000, 60, replace=False)] = rng.choice([-6, 6], 60) * 0.95 ** np.arange(60)
    return x, (x @ weights - 0.05 * weights.sum() + rng.logistic(size=n) > 0).astype(int)


def redundant(rng, n):
    """100 measurements: 8 hidden causes, each measured five times with noise, and 60 of noise."""
    causes, x = rng.normal(size=(n, 8)), rng.normal(size=(n, 100))
    x[:, :40] = 0.7 * x[:, :40] + np.repeat(causes, 5, axis=1)
    y = causes @ (2.5 / np.arange(1, 9) ** 0.7) + rng.logistic(size=n) > 0
    return x[:, rng.permutation(100)], y.astype(int)


def topics(rng, n):
    """3,000 words of Zipfian frequency, of which 150 tell five classes of unequal size apart."""
    x, weights = _cells(rng, n, 0.5 / np.arange(2, 3002) ** 0.7), np.zeros((3000, 5))
    weights[rng.choice(400, 150, replace=False), np.arange(150) % 5] = 2 + rng.exponential(3, 150)
    scores = x @ weights - x.mean(axis=0) @ weights + np.log([8, 4, 3, 2, 1])
    return x, (scores + rng.gumbel(size=(n, 5))).argmax(axis=1)


def rare_classes(rng, n):
    """20 classes of Zipfian size, each with three columns of its own."""
    shares = 1 / np.arange(1, 21) ** 1.3
    y = rng.choice(20, n, p=shares / shares.sum())
    return rng.random((n, 60)) < np.where(np.arange(60) // 3 == y[:, None], 0.6, 0.05), y


def rare_positives(rng, n):
    """The first generator, with one positive row in about ten."""
    x, y = decaying(rng, 6 * n)
    kept = np.flatnonzero((y == 0) | (rng.random(len(y)) < 0.11))[:n]
    return x[kept], y[kept]


def noise(rng, n):
    """No column matters."""
    return _cells(rng, n, np.full(1000, 0.05)), rng.integers(0, 2, n)


PLANTED = (decaying, redundant, topics)
