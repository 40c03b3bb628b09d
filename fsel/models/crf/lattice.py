"""The forward-backward algorithm on one sentence, in vectors of labels.

A row of labels is padded with zeros to whole vectors, which are called blocks. The place after the
last label stands for a sentence boundary. Rows hold probabilities up to a factor, not logarithms.
"""

import math
from typing import NamedTuple

import numpy as np

from fsel.runtime.jit import inline, kernel
from fsel.solver.matrix import aligned
from fsel.solver.simd import Lanes, exp, fma, largest, load, maximum, store, total, zeros

Array = np.ndarray

WIDTH = 16
LANES = (0,) * WIDTH
ONE = np.float32(1)
# Sums start here, so that no row is all zeros, even where no sequence of labels is allowed.
FLOOR = np.float32(1e-20)


def padded(array: Array, rows: int | None = None) -> Array:
    """A copy for the kernels, with each row filled up to whole blocks."""
    copy = aligned((rows or len(array), whole_blocks(array.shape[1])))
    copy[: len(array), : array.shape[1]] = array
    return copy


def whole_blocks(lanes: int) -> int:
    return WIDTH * math.ceil(lanes / WIDTH)


class Lattice(NamedTuple):
    """Room for one sentence. The last five arrays have a row for each token."""

    labels: int
    is_label: Array  # one row: 1 for a label, and 0 for the boundary and the padding
    moves: Array  # [a, b]: e to the weight of b following a; 0 if it may not
    moves_back: Array  # the same, transposed
    scores: Array  # the caller's: each label's score at the token
    factors: Array  # e to those
    forward: Array  # of the tokens up to this one, ending in each label
    backward: Array  # of the tokens after this one, given each label here
    ahead: Array  # of the tokens from this one on: `factors` times `backward`

    @classmethod
    def of(cls, moves: Array, longest: int) -> Lattice:
        """`moves` are weights, with -inf where a label may not follow."""
        labels, width = len(moves) - 1, whole_blocks(len(moves))
        is_label = padded(np.arange(len(moves))[None] < labels)
        both_ways = (padded(np.exp(each), width) for each in (moves, moves.T))
        return cls(labels, is_label, *both_ways, *(aligned((longest, width)) for _ in range(5)))


@inline
def times(rows: Array, row: int, length: int, matrix: Array, block: int) -> Lanes:
    """One block of `rows[row, :length] @ matrix`. Both have a zero to spare if `length` is odd."""
    blocks = matrix.shape[1] // WIDTH
    even, odd = zeros(LANES) + FLOOR, zeros(LANES)  # two sums, so that neither waits on the other
    for a in range(0, length, 2):
        even = fma(rows[row, np.uint64(a)], load(matrix, a * blocks + block, LANES), even)
        odd = fma(rows[row, np.uint64(a + 1)], load(matrix, (a + 1) * blocks + block, LANES), odd)
    return even + odd


@inline
def multiply(left: Array, right: Array, row: int, out: Array, out_row: int) -> np.float32:
    """Write the product of two rows, scaled to a sum of 1. Return the sum that it had."""
    blocks, sums = out.shape[1] // WIDTH, zeros(LANES)
    for at in range(row * blocks, (row + 1) * blocks):
        sums = fma(load(left, at, LANES), load(right, at, LANES), sums)
    mass = total(sums)
    for block in range(blocks):
        at = row * blocks + block
        product = load(left, at, LANES) * load(right, at, LANES)
        store(out, out_row * blocks + block, product * (ONE / mass))
    return mass


@inline
def run_forward(lattice: Lattice, length: int) -> float:
    """Return the logarithm of the sum of e to the score of every sequence of labels."""
    labels, is_label, moves, _, scores, factors, forward, _, _ = lattice
    blocks, log_sum, product = moves.shape[1] // WIDTH, 0.0, 1.0
    for t in range(length):
        best = zeros(LANES) + scores[t, 0]
        for block in range(blocks):
            no_label = (load(is_label, block, LANES) - ONE) * np.float32(1e30)
            best = maximum(best, load(scores, t * blocks + block, LANES) + no_label)
        top = largest(best)
        for block in range(blocks):
            at = t * blocks + block
            store(factors, at, exp(load(scores, at, LANES) - top) * load(is_label, block, LANES))
            if t:
                store(forward, at, times(forward, t - 1, labels, moves, block))
            else:
                store(forward, at, load(moves, labels * blocks + block, LANES) + FLOOR)
        product *= multiply(forward, factors, t, forward, t)
        log_sum += top
        if t % 4 == 3:  # a logarithm is slow, and four factors cannot underflow
            log_sum, product = log_sum + np.log(product), 1.0
    ending = FLOOR
    for a in range(labels):
        ending += forward[length - 1, a] * moves[a, labels]
    return log_sum + np.log(product * ending)


@inline
def run_backward(lattice: Lattice, length: int) -> None:
    """After `run_forward`. A token's marginals are then `forward` times `backward`."""
    labels, _, _, moves_back, _, factors, _, backward, ahead = lattice
    blocks = moves_back.shape[1] // WIDTH
    for t in range(length - 1, -1, -1):
        for block in range(blocks):
            if t + 1 < length:
                store(backward, t * blocks + block, times(ahead, t + 1, labels, moves_back, block))
            else:
                ending = load(moves_back, labels * blocks + block, LANES)
                store(backward, t * blocks + block, ending + FLOOR)
        multiply(backward, factors, t, ahead, t)


@kernel
def to_marginals(scores: Array, bounds: Array, lattice: Lattice) -> None:
    """Replace the padded `scores` of these sentences' tokens by the labels' probabilities."""
    blocks = scores.shape[1] // WIDTH
    for s in range(len(bounds) - 1):
        first, length = bounds[s], bounds[s + 1] - bounds[s]
        for at in range(length * blocks):
            store(lattice.scores, at, load(scores, first * blocks + at, LANES))
        run_forward(lattice, length)
        run_backward(lattice, length)
        for t in range(length):
            multiply(lattice.forward, lattice.backward, t, scores, first + t)
