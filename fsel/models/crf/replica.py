"""One copy of a CRF in training, with the arrays that its kernel works on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from fsel.models.crf import epoch
from fsel.models.crf.epoch import Features, Moves, Rule, Scratch, Sentences, shrunk
from fsel.models.crf.lattice import LANES, WIDTH, Lattice, padded, whole_blocks
from fsel.runtime.jit import kernel
from fsel.solver.matrix import aligned
from fsel.solver.simd import anywhere, load, store

REPLICAS = 2  # whatever the number of cores, so that a seed always gives the same model
MOVE_RATE = 0.3
IGNORED = 0.05


@dataclass(frozen=True)
class Problem:
    sentences: Sentences
    width: int  # the number of features
    outputs: np.ndarray  # (outputs, labels): see corpus.py
    allowed: np.ndarray  # which label may follow which; the last index is a sentence boundary


class Weights(NamedTuple):
    features: sp.csr_array  # (features, outputs)
    moves: np.ndarray

    @property
    def size(self) -> int:
        """How many are not zero."""
        return int(self.features.nnz + np.count_nonzero(self.moves))


def rule(dropout: float, rate: float, penalty: float) -> Rule:
    return Rule(*np.array([1 - dropout, rate, MOVE_RATE, penalty, IGNORED], np.float32))


class Replica:
    """It starts with all weights at zero, and all free to move."""

    def __init__(self, problem: Problem, rule: Rule, rng: np.random.Generator) -> None:
        self.problem, self.rule, self.rng = problem, rule, rng
        (outputs, labels), width = problem.outputs.shape, problem.width
        lanes, size = whole_blocks(outputs), whole_blocks(labels + 1)
        self.features = Features(
            sums=aligned((width, lanes)),
            steps=aligned((width,)),
            squares=aligned((width,)),
            free=aligned((0, lanes)),
            curvature=aligned((0, lanes)),
            to_labels=padded(np.pad(problem.outputs, ((0, 0), (0, 1))), lanes),
            to_outputs=padded(problem.outputs.T, size),
            outputs=outputs,
        )
        weights, gradient, squares = (aligned((size, size)) for _ in range(3))
        allowed = padded(problem.allowed, size)
        self.moves = Moves(weights, gradient, squares, free=allowed, allowed=allowed)
        indptr, bounds = problem.sentences.indptr, problem.sentences.bounds
        self._longest, cells = int(np.diff(bounds).max()), np.diff(indptr[bounds]).max()
        kept, live = np.zeros((2, cells + 1), np.uint32)
        ends, live_ends = np.zeros((2, self._longest + 1), np.uint64)
        self._scratch = Scratch(
            kept, ends, live, live_ends, aligned((1, lanes)), aligned((1, size))
        )

    def confine(self, start: Weights) -> None:
        """Go on from these weights, with the step sizes reached. The rule must have no penalty.

        From now on only the non-zero ones move, and their curvature is noted.
        """
        if not len(self.features.free):
            free, curvature = (aligned(self.features.sums.shape) for _ in range(2))
            self.features = self.features._replace(free=free, curvature=curvature)
        sums, steps, squares, free = self.features[:4]
        cells, size = start.features.tocoo(), len(self.moves.weights)
        sums[:], free[:], steps[:] = 0, 0, 0
        steps[cells.row] = self.rule.rate / (1 + np.sqrt(squares[cells.row]))
        sums[cells.coords], free[cells.coords] = cells.data / steps[cells.row], 1
        self.moves.weights[:] = padded(start.moves, size)
        self.moves = self.moves._replace(free=padded(start.moves != 0, size))

    def learn(self, sentences: np.ndarray) -> None:
        """One pass over these sentences, in a random order."""
        self._run(self.rng.permutation(sentences), self.rule, learn=True)

    def loss(self, sentences: np.ndarray) -> float:
        """The negative log-likelihood of these sentences, with no cell dropped."""
        return self._run(sentences, self.rule._replace(keep=np.float32(1)), learn=False)

    def weights(self) -> Weights:
        features, width = self.features, self.problem.width
        indptr = np.zeros(width + 1, np.int32)
        room = np.count_nonzero(features.steps) * features.sums.shape[1]  # mostly never touched
        indices, values = np.empty(room, np.int32), np.empty(room, np.float32)
        _collect(features, self.rule.penalty, self._scratch.by_output, indptr, indices, values)
        cells = values[: indptr[-1]], indices[: indptr[-1]], indptr
        return Weights(sp.csr_array(cells, (width, features.outputs)), self._move_weights())

    def _move_weights(self) -> np.ndarray:
        size = len(self.problem.allowed)
        return self.moves.weights[:size, :size].copy()

    def _run(self, order: np.ndarray, rule: Rule, learn: bool) -> float:
        moves = np.where(self.problem.allowed, self._move_weights(), -np.inf)
        state = self.features, self.moves, Lattice.of(moves, self._longest), self._scratch
        random = self.rng.integers(2**64, dtype=np.uint64)
        return epoch.run(self.problem.sentences, order, *state, rule, random, learn)


def mixed(parts: list[Weights], shares: Sequence[float]) -> Weights:
    """The weighted sum."""
    features, moves = (
        sum(each * np.float32(share) for each, share in zip(own, shares, strict=True))
        for own in zip(*parts, strict=True)
    )
    return Weights(features, np.asarray(moves))


@kernel
def _collect(
    features: Features,
    penalty: np.float32,
    row: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    values: np.ndarray,
) -> None:
    """Write the non-zero weights as compressed rows."""
    sums, steps = features.sums, features.steps
    blocks, count = sums.shape[1] // WIDTH, np.uint64(0)
    for feature in range(len(steps)):
        for block in range(blocks if steps[feature] else 0):
            weights = shrunk(load(sums, feature * blocks + block, LANES), penalty) * steps[feature]
            if anywhere(weights != np.float32(0)):
                store(row, 0, weights)
                for lane in range(WIDTH):
                    indices[count], values[count] = block * WIDTH + lane, row[0, lane]
                    count += np.uint64(row[0, lane] != 0)
        indptr[feature + 1] = count
