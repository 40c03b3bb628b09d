"""The full model: the mean of two replicas over their epochs, stopped on held-out sentences.

Each replica holds out other sentences, and the last epoch takes them all, so none is lost. The
penalty is set against sums that grow with each epoch: choosing when to stop tunes its strength.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fsel.models.crf.replica import REPLICAS, Problem, Replica, Weights, mixed, rule
from fsel.models.registry import CrfOptions
from fsel.runtime.parallel import map_jobs

RATE, PENALTY = 0.15, 0.7
HELD_OUT = 0.05  # of the sentences, by each replica
LEAST_GAIN = 0.02  # the share of the held-out loss that an epoch must remove
LEAST_EPOCHS, MOST_EPOCHS = 6, 40
LEAST_STEPS = 10_000  # of a replica: a small corpus needs more epochs, and cannot tell how many
SMALLEST = 0.02  # a mean weight below this changes next to nothing, and is left out


class Averaged(NamedTuple):
    weights: Weights
    squares: np.ndarray  # of each feature's gradients, summed
    move_squares: np.ndarray
    epochs: int


def averaged(
    problem: Problem,
    training: np.ndarray,
    units: np.ndarray,
    options: CrfOptions,
    seed: int,
    report: Callable[[float], None],
) -> Averaged:
    """`training` are sentence numbers, each with its unit. `report` is told of progress, up to 1."""
    rng = np.random.default_rng(seed)
    held_out = _held_out(units, 0 if options.epochs else HELD_OUT, rng)
    steps = rule(options.dropout, RATE, PENALTY)
    runs = [_Run(Replica(problem, steps, own)) for own in rng.spawn(REPLICAS)]
    least = min(max(LEAST_EPOCHS, math.ceil(LEAST_STEPS / len(training))), MOST_EPOCHS)
    losses: list[float] = []
    left = 1.0
    while len(losses) + 1 < (options.epochs or MOST_EPOCHS):
        if not options.epochs and len(losses) + 1 >= least and not _improves(losses):
            break
        jobs = [
            (run, training[~own], training[own]) for run, own in zip(runs, held_out, strict=True)
        ]
        losses.append(sum(map_jobs(_Run.epoch, jobs)))
        report(done := left / max((options.epochs or least) + 1 - len(losses), 3))
        left -= done
    map_jobs(_Run.epoch, [(run, training, training[:0]) for run in runs])
    report(left)
    features, moves = mixed([run.mean() for run in runs], [1 / REPLICAS] * REPLICAS)
    features.data[np.abs(features.data) < SMALLEST] = 0
    features.eliminate_zeros()
    first = runs[0].replica
    move_squares = first.moves.squares[: len(moves), : len(moves)]
    return Averaged(Weights(features, moves), first.features.squares, move_squares, len(losses) + 1)


class _Run:
    """A replica, and the sum of its weights after each epoch. Later epochs count for more."""

    def __init__(self, replica: Replica) -> None:
        self.replica, self.epochs = replica, 0
        self.total: list[Weights] = []

    def epoch(self, training: np.ndarray, held_out: np.ndarray) -> float:
        self.replica.learn(training)
        self.epochs += 1
        parts = [self.replica.weights(), *self.total]
        self.total = [mixed(parts, [self.epochs, 1][: len(parts)])]
        return self.replica.loss(held_out)

    def mean(self) -> Weights:
        return mixed(self.total, [1 / sum(range(self.epochs + 1))])


def _held_out(units: np.ndarray, share: float, rng: np.random.Generator) -> list[np.ndarray]:
    """For each replica, a mask of whole units."""
    distinct, own = np.unique(units, return_inverse=True)
    ranks, size = rng.permutation(len(distinct))[own], int(share * len(distinct))
    return [(n * size <= ranks) & (ranks < (n + 1) * size) for n in range(REPLICAS)]


def _improves(losses: list[float]) -> bool:
    return losses[-1] < (1 - LEAST_GAIN) * min(losses[:-1])
