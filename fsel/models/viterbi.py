"""The best sequence of labels for each sentence.

`scores` is (tokens, labels); `bounds` has each sentence's first token and then the end; and
`moves[a, b]` is added when b follows a, where the last index stands for a sentence boundary.
"""

from itertools import pairwise

import numpy as np

from fsel.runtime.jit import allocating, inline, kernel
from fsel.runtime.parallel import cores, map_jobs
from fsel.solver.simd import double, load, maximum, store, zeros

FORBIDDEN = -1e40  # a move below any score, and still finite, so that there is always a path
_LEAST_SHARE = 20_000  # tokens that are worth a thread
_WIDTH = 8  # labels in a vector
_LANES = (0,) * _WIDTH


def sentence_bounds(starts: np.ndarray) -> np.ndarray:
    return np.append(np.flatnonzero(starts), len(starts))


def shared_out(bounds: np.ndarray) -> list[np.ndarray]:
    """The bounds of a run of sentences for each thread."""
    return sentence_runs(bounds, min(cores(), 1 + bounds[-1] // _LEAST_SHARE))


def sentence_runs(bounds: np.ndarray, count: int) -> list[np.ndarray]:
    """The bounds of up to `count` runs of sentences, which have about as many tokens each."""
    cuts = np.unique(np.searchsorted(bounds, np.linspace(0, bounds[-1], count + 1)))
    return [bounds[first : last + 1] for first, last in pairwise(cuts)]


def best_paths(scores: np.ndarray, starts: np.ndarray, moves: np.ndarray) -> np.ndarray:
    """Viterbi: exact, for scores that do not depend on earlier labels. They may be padded."""
    path, jobs, labels = np.empty(len(scores), np.int64), [], len(moves) - 1
    onward = np.zeros((labels + 1, labels + -labels % _WIDTH))
    onward[:, :labels], back = moves[:, :labels], np.ascontiguousarray(moves.T)
    for some in shared_out(sentence_bounds(starts)):
        best = np.empty((np.diff(some).max(), onward.shape[1]))
        jobs.append((scores, some, onward, back, best, path))
    map_jobs(_viterbi, jobs)
    return path


@kernel
def _viterbi(
    scores: np.ndarray,
    bounds: np.ndarray,
    onward: np.ndarray,
    back: np.ndarray,
    best: np.ndarray,
    path: np.ndarray,
) -> None:
    """`best[t, b]` becomes the score of the best labels up to token t that end in b.

    `onward` is the moves with rows of whole vectors, and `back` is the moves transposed. Without
    back pointers the inner loop is vector code. The way back finds them again.
    """
    labels, blocks = len(back) - 1, onward.shape[1] // _WIDTH
    for s in range(len(bounds) - 1):
        first, length = bounds[s], bounds[s + 1] - bounds[s]
        for t in range(length):
            for block in range(blocks):
                if t:
                    before, reached = best[t - 1], double(zeros(_LANES)) - np.inf
                    for a in range(labels):
                        moved = before[a] + load(onward, a * blocks + block, _LANES)
                        reached = maximum(moved, reached)
                else:
                    reached = load(onward, labels * blocks + block, _LANES)
                store(best, t * blocks + block, reached)
            here, own = best[t], scores[first + t]
            for b in range(labels):
                here[b] += own[b]
        after = labels
        for t in range(length - 1, -1, -1):
            label, top, here, into = 0, -np.inf, best[t], back[after]
            for a in range(labels):
                if here[a] + into[a] > top:
                    label, top = a, here[a] + into[a]
            path[first + t] = after = label


@allocating
def beam_search(
    margins: np.ndarray,
    bounds: np.ndarray,
    moves: np.ndarray,
    history: np.ndarray,
    rows: np.ndarray,
    sigmoids: bool,
    width: int,
) -> np.ndarray:
    """For a model whose margins gain `history[rows[a, b]]` after the labels a and b.

    Of the paths that end in the same two labels only the best goes on, so with a `width` that
    holds every pair this is trigram Viterbi. `sigmoids` marks one-vs-rest margins; else softmax.
    """
    n, labels = margins.shape
    path, longest = np.empty(n, np.int64), 0
    for s in range(len(bounds) - 1):
        longest = max(longest, bounds[s + 1] - bounds[s])
    back, ends = np.empty((longest, width), np.int32), np.empty((longest, width), np.int32)
    total, before, last = np.empty(width), np.empty(width, np.int64), np.empty(width, np.int64)
    local, origin = np.empty(labels), np.empty(width * labels, np.int32)
    offered, slot_of = np.empty(width * labels), np.full(labels + 1, -1)
    for s in range(len(bounds) - 1):
        held, total[0], before[0], last[0] = 1, 0.0, labels, labels
        for i in range(bounds[s], bounds[s + 1]):
            slots, step = 0, i - bounds[s]
            for h in range(held):
                _log_chances(margins[i], history[rows[before[h], last[h]]], sigmoids, local)
                is_new = slot_of[last[h]] < 0
                if is_new:
                    slot_of[last[h]], slots = slots, slots + labels
                for c in range(labels):
                    value = total[h] + local[c] + moves[last[h], c]
                    value += moves[c, labels] if i + 1 == bounds[s + 1] else 0.0
                    at = slot_of[last[h]] + c
                    if is_new or value > offered[at]:
                        offered[at], origin[at] = value, h
            for h in range(held):
                slot_of[last[h]] = -1
            held = _keep_best(offered[:slots], total, back[step])
            for h in range(held):
                at = back[step, h]
                back[step, h], ends[step, h], before[h] = origin[at], at % labels, last[origin[at]]
            for h in range(held):
                last[h] = ends[step, h]
        h = 0
        for i in range(bounds[s + 1] - 1, bounds[s] - 1, -1):
            path[i], h = ends[i - bounds[s], h], back[i - bounds[s], h]
    return path


@inline
def _log_chances(margins: np.ndarray, extra: np.ndarray, sigmoids: bool, out: np.ndarray) -> None:
    top, mass = -np.inf, 0.0
    for c in range(len(out)):
        z = margins[c] + extra[c]
        out[c] = min(z, 0.0) - np.log1p(np.exp(-abs(z))) if sigmoids and z > -20 else z
        top = max(top, out[c])
    for c in range(len(out)):
        mass += np.exp(out[c] - top) if out[c] > top - 20 else 0.0
    shift = top + np.log(mass)
    for c in range(len(out)):
        out[c] -= shift


@inline
def _keep_best(values: np.ndarray, best: np.ndarray, places: np.ndarray) -> int:
    """Fill `best` and `places`, the highest first. When all fit, only the first is in order."""
    held, everything = 0, len(values) <= len(best)
    for at in range(len(values)):
        if held == len(best) and values[at] <= best[held - 1]:
            continue
        held = min(held + 1, len(best))
        h = held - 1
        while h and values[at] > best[0 if everything else h - 1]:
            to = 0 if everything else h - 1
            best[h], places[h], h = best[to], places[to], to
        best[h], places[h] = values[at], at
    return held
