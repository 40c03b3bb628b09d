"""Labelled rows whose features that matter are planted. Each function draws any number of rows.

It gives the matrix and the labels, and maybe further arguments of `features_matrix`.
"""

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


def several_labels(rng, n):
    """Eight labels of Zipfian size, any number a row. Each has five columns of 200."""
    y = rng.random((n, 8)) < 0.4 / np.arange(1, 9)
    shares = np.full((n, 200), 0.04)
    shares[:, :40] += 0.4 * np.repeat(y, 5, axis=1)
    return rng.random((n, 200)) < shares, [set(np.flatnonzero(row)) for row in y]


def authors(rng, n):
    """Groups of 1 to 40 rows, each with its own habits, share of the classes, and clarity."""
    group = np.repeat(np.arange(n), rng.integers(1, 41, n))[:n]
    count = group[-1] + 1
    y = rng.random(n) < rng.beta(2, 2, count)[group]
    x = rng.normal(size=(n, 40)) + 0.7 * rng.normal(size=(count, 40))[group]
    x[:, :10] += (rng.gamma(3, 0.1, count)[group] * (2 * y - 1))[:, None]
    return x, y.astype(int), {"groups": group}


def drifting(rng, n):
    """200 columns of 0 and 1, of which 30 matter. Over 600 rows their weights turn by 45 degrees.

    All further rows come a little later.
    """
    times = np.where(np.arange(n) < 600, np.arange(n) / 600, 1.05)
    x, (first, second) = rng.random((n, 200)) < 0.1, rng.normal(0, 2, (2, 30))
    angle, cells = times * np.pi / 4, x[:, :30] - 0.1
    odds = np.cos(angle) * (cells @ first) + np.sin(angle) * (cells @ second)
    return x, (odds + rng.logistic(size=n) > 0).astype(int), {"times": times}


def sentences(rng, n):
    """Instead of a matrix, the lines of each sentence. Its words are of Zipfian frequency, and
    three in ten of those in a name are ordinary words."""
    for _ in range(n):
        lines = []
        for kind in rng.choice(["O", "PER", "LOC"], 8, p=[0.8, 0.1, 0.1]):
            for place in range(1 if kind == "O" else rng.integers(1, 4)):
                word = f"{kind.lower() if rng.random() < 0.7 else 'o'}{rng.zipf(1.5)}"
                lines.append(f"{word} O" if kind == "O" else f"{word} {'BII'[place]}-{kind}")
        yield "\n".join(lines) + "\n\n"


def noise(rng, n):
    """No column matters."""
    return _cells(rng, n, np.full(1000, 0.05)), rng.integers(0, 2, n)


PLANTED = (decaying, redundant, topics)
