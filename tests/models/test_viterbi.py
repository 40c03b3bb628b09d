from itertools import pairwise, product

import numpy as np
import polars as pl
import pytest
from scipy.special import log_expit, log_softmax

from fsel.linguistics.chunks import ChunkLabels
from fsel.models.viterbi import FORBIDDEN, beam_search, best_paths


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
    starts = np.arange(2 * length) % length == 0
    assert best_paths(twice, starts, moves).tolist() == 2 * max(paths, key=plain)
    found = beam_search(twice, bounds, moves, history, rows, sigmoids, labels * (labels + 1))
    assert found.tolist() == 2 * max(paths, key=with_history)


def test_output_is_always_well_formed():
    labels = ["1-A", "B-A", "B-B", "E-A", "E-B", "I-A", "O"]
    moves = np.where(ChunkLabels(labels).allowed(), 0, FORBIDDEN)
    scores, bounds = np.random.default_rng(0).normal(size=(600, 7)), np.arange(0, 601, 6)
    blank = (np.zeros((1, 7)), np.zeros((8, 8), int))
    for path in (
        best_paths(scores, np.arange(600) % 6 == 0, moves),
        beam_search(scores, bounds, moves, *blank, False, 1),
    ):
        texts = pl.Series(["".join(labels[c] + " " for c in row) for row in path.reshape(-1, 6)])
        assert texts.str.contains(r"^(O |1-A |B-A (I-A )*E-A |B-B E-B )+$").all()


@pytest.mark.parametrize("labels", [8, 9, 41])
def test_more_labels_than_a_vector_holds(labels):
    rng = np.random.default_rng(labels)
    scores, moves = rng.normal(size=(3, labels)), rng.normal(size=(labels + 1,) * 2)
    a, b, c = np.indices((labels,) * 3)
    totals = scores[0, a] + scores[1, b] + scores[2, c]
    totals += moves[-1, a] + moves[a, b] + moves[b, c] + moves[c, -1]
    best = np.unravel_index(totals.argmax(), totals.shape)
    assert tuple(best_paths(scores, np.arange(3) == 0, moves)) == best
