"""Cutting a CRF down to a number of weights, the transitions' included.

Weights go in rounds, so that those which stay can take over from those which went. A weight is
kept for its size and for the curvature of the loss along it, as in "optimal brain damage".
"""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import scipy.sparse as sp

from fsel.models.columns import take_columns
from fsel.models.crf.averaging import Averaged
from fsel.models.crf.model import cells_of
from fsel.models.crf.replica import REPLICAS, Problem, Replica, Weights, mixed, rule
from fsel.models.registry import CrfOptions
from fsel.runtime.parallel import map_jobs
from fsel.spec.dataset import matrix

RATE = 0.3
START, LEAST_START = 2.5, 30_000  # the first round keeps so many times the size, or so many weights
SHRINK = 1.42  # from one round to the next
LAST_EPOCHS = 3
# The textbook has the square root. That keeps too few rare features, which new text needs more
# than the training text shows. At first only each feature's curvature is known, which says less.
POWER, FIRST_POWER = 0.25, 0.15


def pruned(
    problem: Problem,
    training: np.ndarray,
    full: Averaged,
    size: int,
    options: CrfOptions,
    seed: int,
    report: Callable[[float], None],
) -> Weights:
    """At most `size` weights, refitted on the sentences `training`."""
    first, *later = _sizes(size, full.weights.size)
    cells = full.weights.features.tocoo()
    weights = _heaviest(
        full.weights, full.squares[cells.row], full.move_squares, first, FIRST_POWER
    )
    columns = np.flatnonzero(np.diff(weights.features.indptr))
    weights, narrow = weights._replace(features=weights.features[columns]), _on(problem, columns)
    rng, steps = np.random.default_rng([seed, size]), rule(options.dropout, RATE, 0)
    replicas = [Replica(narrow, steps, own) for own in rng.spawn(REPLICAS)]

    def epoch(start: Weights) -> Weights:
        parts = map_jobs(_refit, [(each, start, training) for each in replicas])
        report(1 / (len(later) + LAST_EPOCHS))
        return mixed(parts, [1 / REPLICAS] * REPLICAS)

    for kept in later:
        weights = epoch(weights)
        places, labels = weights.features.tocoo().coords, len(weights.moves)
        curvature = np.sum([each.features.curvature[places] for each in replicas], axis=0)
        of_moves = np.sum([each.moves.squares[:labels, :labels] for each in replicas], axis=0)
        weights = _heaviest(weights, curvature, of_moves, kept, POWER)
    last = [weights := epoch(weights) for _ in range(LAST_EPOCHS)]
    features, moves = mixed(last, [1 / LAST_EPOCHS] * LAST_EPOCHS)
    cells = features.tocoo()
    wide = sp.csr_array((cells.data, (columns[cells.row], cells.col)), full.weights.features.shape)
    return Weights(wide, moves)


def _sizes(size: int, present: int) -> list[int]:
    """How many weights each round keeps."""
    start = min(max(START * size, LEAST_START), present)
    rounds = math.ceil(math.log(start / size, SHRINK))
    return np.geomspace(start, size, rounds + 1).round().astype(int).tolist()


def _heaviest(
    weights: Weights, curvature: np.ndarray, of_moves: np.ndarray, size: int, power: float
) -> Weights:
    """The `size` weights that matter most. `curvature` has a number for each stored one."""
    values = np.concatenate([weights.features.data, weights.moves.ravel()])
    merits = np.abs(values) * (1 + np.concatenate([curvature, of_moves.ravel()])) ** power
    if size < len(values):
        least = np.partition(merits, -size)[-size]
        spare = size - np.count_nonzero(merits > least)  # ties go to the lower column
        values[merits < least], values[np.flatnonzero(merits == least)[spare:]] = 0, 0
    features, stored = weights.features.copy(), len(curvature)
    features.data = values[:stored]
    features.eliminate_zeros()
    return Weights(features, values[stored:].reshape(weights.moves.shape))


def _on(problem: Problem, columns: np.ndarray) -> Problem:
    sentences = problem.sentences
    x = matrix(sentences.indptr, sentences.indices.view(np.int32), problem.width)
    indptr, indices = cells_of(take_columns(x, columns))
    sentences = sentences._replace(indptr=indptr, indices=indices)
    return replace(problem, sentences=sentences, width=len(columns))


def _refit(replica: Replica, start: Weights, sentences: np.ndarray) -> Weights:
    replica.confine(start)
    replica.learn(sentences)
    return replica.weights()
