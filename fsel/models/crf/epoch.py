"""One pass of training over some sentences, with a step after each.

The features' weights follow FTRL-Proximal (McMahan and others 2013), which is AdaGrad with an L1
penalty that leaves most weights at exactly zero. Here a feature's weights share one step size, so
that a feature is one row in memory. The transitions follow plain AdaGrad.
"""

from typing import NamedTuple

import numpy as np

from fsel.models.crf.lattice import (
    LANES,
    ONE,
    WIDTH,
    Lattice,
    multiply,
    run_backward,
    run_forward,
    times,
)
from fsel.runtime.jit import inline, kernel
from fsel.solver.simd import (
    Lanes,
    absolute,
    anywhere,
    exp,
    fma,
    load,
    maximum,
    minimum,
    prefetch,
    sqrt,
    store,
    total,
    zeros,
)

Array = np.ndarray

SENTENCES_PER_MOVE_STEP = 8
_NEGLIGIBLE = np.float32(1e-5)  # a label with a smaller probability adds nothing to a gradient
_MULTIPLIER, _INCREMENT = np.uint64(6364136223846793005), np.uint64(1442695040888963407)  # Knuth's


class Sentences(NamedTuple):
    """Tokens as compressed rows of ones, with their labels."""

    indptr: Array
    indices: Array
    y: Array
    bounds: Array  # each sentence's first token, and then the end


class Features(NamedTuple):
    """A row for each feature. Its weights are its step times its `sums`, shrunk by the penalty."""

    sums: Array  # (features, outputs): FTRL's running sums, with the sign of the weights
    steps: Array  # 0 while all of the feature's weights are
    squares: Array  # the sum of its squared gradients
    free: Array  # like `sums`: 1 where a weight may move. Empty if all may
    curvature: Array  # like `free`: the sum of each weight's squared gradients
    to_labels: Array  # (outputs, labels): see corpus.py
    to_outputs: Array  # the same, transposed
    outputs: int


class Moves(NamedTuple):
    """The transitions, each as a square like `Lattice.moves`."""

    weights: Array
    gradient: Array  # since the last step
    squares: Array
    free: Array
    allowed: Array


class Rule(NamedTuple):
    """How to take steps."""

    keep: np.float32  # the chance that a cell is not dropped
    rate: np.float32
    move_rate: np.float32
    penalty: np.float32
    ignored: np.float32  # no step for a token whose true label lacks no more probability than this


class Scratch(NamedTuple):
    kept: Array  # the sentence's cells that were not dropped
    ends: Array  # where those of each token begin, and then the end
    live: Array  # the kept cells whose features have weights
    live_ends: Array
    by_output: Array  # one row
    by_label: Array  # one row


@kernel
def run(
    sentences: Sentences,
    order: Array,
    features: Features,
    moves: Moves,
    lattice: Lattice,
    scratch: Scratch,
    rule: Rule,
    random: np.uint64,
    learn: bool,
) -> float:
    """Return the negative log-likelihood of the sentences `order`, each before its step."""
    loss = 0.0
    for place in range(len(order)):
        first, end = sentences.bounds[order[place]], sentences.bounds[order[place] + 1]
        y = sentences.y[first:end]
        random = _drop_cells(sentences, first, end, features.steps, scratch, rule.keep, random)
        _score_tokens(len(y), features, lattice, scratch, rule)
        loss += run_forward(lattice, len(y)) - _score_of(y, lattice, moves.weights)
        if learn:
            run_backward(lattice, len(y))
            _learn(y, features, moves.gradient, lattice, scratch, rule)
            if (place + 1) % SENTENCES_PER_MOVE_STEP == 0 or place + 1 == len(order):
                _step_moves(moves, lattice, rule.move_rate)
    return loss


@inline
def shrunk(sums: Lanes, penalty: np.float32) -> Lanes:
    return sums - minimum(maximum(sums, -penalty), penalty)


@inline
def _drop_cells(
    sentences: Sentences,
    first: int,
    end: int,
    steps: Array,
    scratch: Scratch,
    keep: np.float32,
    random: np.uint64,
) -> np.uint64:
    """Fill `scratch.kept`, without a branch that could be mispredicted. Return the next `random`."""
    indptr, indices, kept = sentences.indptr, sentences.indices, scratch.kept
    count, limit = np.uint64(0), np.uint64(keep * 2**24)
    for token in range(first, end):
        for cell in range(np.uint64(indptr[token]), np.uint64(indptr[token + 1])):
            random = random * _MULTIPLIER + _INCREMENT
            kept[count] = indices[cell]
            prefetch(steps, indices[cell])
            count += np.uint64(random >> np.uint64(40) < limit)
        scratch.ends[token - first + 1] = count
    return random


@inline
def _score_tokens(
    length: int, features: Features, lattice: Lattice, scratch: Scratch, rule: Rule
) -> None:
    """Fill `lattice.scores`. All rows are asked for first, so that they arrive side by side."""
    sums, steps = features.sums, features.steps
    kept, ends, live, live_ends, by_output, _ = scratch
    blocks, count = sums.shape[1] // WIDTH, np.uint64(0)
    for t in range(length):
        for cell in range(ends[t], ends[t + 1]):
            live[count] = kept[cell]
            count += np.uint64(steps[kept[cell]] > 0)
        live_ends[t + 1] = count
    for cell in range(count):
        for block in range(blocks):
            prefetch(sums, (live[cell] * blocks + block) * WIDTH)
    label_blocks = lattice.scores.shape[1] // WIDTH
    for t in range(length):
        for block in range(blocks):
            score = zeros(LANES)
            for cell in range(live_ends[t], live_ends[t + 1]):
                row = load(sums, live[cell] * blocks + block, LANES)
                score = fma(steps[live[cell]], shrunk(row, rule.penalty), score)
            store(by_output, block, score * (ONE / rule.keep))
        for block in range(label_blocks):
            by_label = times(by_output, 0, features.outputs, features.to_labels, block)
            store(lattice.scores, t * label_blocks + block, by_label)


@inline
def _score_of(y: Array, lattice: Lattice, moves: Array) -> float:
    score, before = 0.0, lattice.labels
    for t in range(len(y)):
        score += lattice.scores[t, y[t]] + moves[before, y[t]]
        before = y[t]
    return score + moves[before, lattice.labels]


@inline
def _learn(
    y: Array, features: Features, gradient: Array, lattice: Lattice, scratch: Scratch, rule: Rule
) -> None:
    """Step the features of each token that is in doubt, and add to the transitions' `gradient`."""
    chances, boundary = scratch.by_label, lattice.labels
    for t in range(len(y)):
        mass = multiply(lattice.forward, lattice.backward, t, chances, 0)
        in_doubt = ONE - chances[0, y[t]] > rule.ignored
        if t + 1 < len(y):
            _add_moves(t, y, mass, lattice, chances, gradient, rule.ignored)
        chances[0, y[t]] -= ONE  # now the gradient by the labels' scores
        if t == 0:
            for label in range(boundary):
                gradient[boundary, label] += chances[0, label]
        if t + 1 == len(y):
            for label in range(boundary):
                gradient[label, boundary] += chances[0, label]
        if in_doubt:
            _step_features(t, features, boundary, scratch, rule)


@inline
def _add_moves(
    t: int,
    y: Array,
    mass: np.float32,
    lattice: Lattice,
    chances: Array,
    gradient: Array,
    ignored: np.float32,
) -> None:
    """The gradient of the transition from token t to the next."""
    forward, moves, ahead = lattice.forward, lattice.moves, lattice.ahead
    true = forward[t, y[t]] / mass * moves[y[t], y[t + 1]] * ahead[t + 1, y[t + 1]]
    if ONE - true <= ignored:
        return
    blocks = moves.shape[1] // WIDTH
    for a in range(lattice.labels):
        if chances[0, a] > _NEGLIGIBLE:
            for block in range(blocks):
                at = a * blocks + block
                onward = load(moves, at, LANES) * load(ahead, (t + 1) * blocks + block, LANES)
                store(gradient, at, fma(forward[t, a] / mass, onward, load(gradient, at, LANES)))
    gradient[y[t], y[t + 1]] -= ONE


@inline
def _step_features(t: int, features: Features, labels: int, scratch: Scratch, rule: Rule) -> None:
    sums, steps, squares, free, curvature, _, to_outputs, _ = features
    kept, ends, _, _, by_output, by_label = scratch
    blocks, sizes = sums.shape[1] // WIDTH, zeros(LANES)
    for cell in range(ends[t], ends[t + 1]):
        prefetch(squares, kept[cell])
        for block in range(blocks):
            prefetch(sums, (kept[cell] * blocks + block) * WIDTH)
    for block in range(by_label.shape[1] // WIDTH):
        sizes = fma(load(by_label, block, LANES), load(by_label, block, LANES), sizes)
    square = total(sizes) * np.float32(0.5)  # a mistake shows twice: in the true label and another
    for block in range(blocks):
        store(by_output, block, times(by_label, 0, labels, to_outputs, block))
    for cell in range(ends[t], ends[t + 1]):
        feature, biggest = kept[cell], zeros(LANES)
        squares[feature] += square
        step = rule.rate / (ONE + np.sqrt(squares[feature]))
        # The step has shrunk. The sums grow to match, so that only the gradient moves the weights.
        growth = max(steps[feature] / step - ONE, np.float32(0))
        for block in range(blocks):
            at, gradient = feature * blocks + block, load(by_output, block, LANES)
            if len(free):
                gradient = gradient * load(free, at, LANES)
                store(curvature, at, fma(gradient, gradient, load(curvature, at, LANES)))
            old = load(sums, at, LANES)
            new = fma(growth, shrunk(old, rule.penalty), old - gradient)
            store(sums, at, new)
            biggest = maximum(biggest, absolute(new))
        steps[feature] = step * np.float32(anywhere(biggest > rule.penalty))


@inline
def _step_moves(moves: Moves, lattice: Lattice, rate: np.float32) -> None:
    size = lattice.labels + 1
    for at in range(size * moves.weights.shape[1] // WIDTH):
        gradient = load(moves.gradient, at, LANES) * load(moves.free, at, LANES)
        squares = fma(gradient, gradient, load(moves.squares, at, LANES))
        weights = load(moves.weights, at, LANES) - gradient * rate / (sqrt(squares) + ONE)
        store(moves.gradient, at, zeros(LANES))
        store(moves.squares, at, squares)
        store(moves.weights, at, weights)
        store(lattice.moves, at, exp(weights) * load(moves.allowed, at, LANES))
    for a in range(size):
        for b in range(size):
            lattice.moves_back[b, a] = lattice.moves[a, b]
