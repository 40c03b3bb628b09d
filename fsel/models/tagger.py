"""A classifier of tokens, with what it takes to label whole sentences."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import scipy.sparse as sp

from fsel.models.linear import log_normalise
from fsel.models.viterbi import FORBIDDEN, beam_search, best_paths, sentence_bounds

SMOOTHING = 0.1  # added to each transition's count


@dataclass(frozen=True)
class Tagger:
    inner: Any  # with `log_proba`; a LinearModel if there is a history
    transitions: np.ndarray  # log P(b | a) - log P(b); the last index is a sentence boundary
    allowed: np.ndarray  # which label may follow which
    weight: float  # lambda
    history: np.ndarray  # (labels + 1, labels + 1, 2): the columns for label b, and a then b; or -1
    beam: int

    def decode(self, x: sp.csr_array, starts: np.ndarray) -> np.ndarray:
        return self.path(self.scores(x), starts)

    @property
    def moves(self) -> np.ndarray:
        return np.where(self.allowed, self.weight * self.transitions, FORBIDDEN)

    @property
    def has_history(self) -> bool:
        return bool((self.history >= 0).any())

    def scores(self, x: sp.csr_array) -> np.ndarray:
        """What the words alone say. History columns of `x` hold the true labels: they are unread."""
        if not self.has_history:
            return self.inner.log_proba(x)
        blind = self.inner.weights * ~np.isin(self.inner.columns, self.history)[:, None]
        return self._by_label(replace(self.inner, weights=blind).decision(x))

    def path(self, scores: np.ndarray, starts: np.ndarray) -> np.ndarray:
        scores, moves = np.ascontiguousarray(scores, np.float64), self.moves
        if not self.has_history:
            return best_paths(scores, starts, moves)
        every_pair = len(moves) * (len(moves) - 1)
        width, bounds = min(self.beam or every_pair, every_pair), sentence_bounds(starts)
        return beam_search(scores, bounds, moves, *self._gains(), self._has_sigmoids, width)

    def token_scores(self, scores: np.ndarray, path: np.ndarray) -> np.ndarray:
        """What each token of one sentence adds to the score of `path`, beside the `moves`."""
        if self.has_history:
            margins = scores + self.history_gains(path)
            scores = log_normalise(-np.logaddexp(0, -margins) if self._has_sigmoids else margins)
        return scores[np.arange(len(path)), path]

    def history_gains(self, path: np.ndarray) -> np.ndarray:
        """(tokens, labels): what the earlier labels on one sentence's `path` add to the margins."""
        gains, rows = self._gains()
        earlier = np.pad(path, (2, 0), constant_values=len(rows) - 1)
        return gains[rows[earlier[:-2], earlier[1:-1]]]

    @property
    def _has_sigmoids(self) -> bool:
        return bool(self.inner.scheme == "ovr" and self.inner.n_classes > 2)

    def _gains(self) -> tuple[np.ndarray, np.ndarray]:
        """After the labels a and b, the margins gain `gains[rows[a, b]]`."""
        pairs, rows = np.unique(self.history.reshape(-1, 2), axis=0, return_inverse=True)
        weights = np.vstack([self.inner.weights, np.zeros(len(self.inner.intercept))])
        places = np.where(
            np.isin(pairs, self.inner.columns), np.searchsorted(self.inner.columns, pairs), -1
        )
        return self._by_label(weights[places].sum(axis=1)), rows.reshape(self.allowed.shape)

    def _by_label(self, margins: np.ndarray) -> np.ndarray:
        """Two classes have one margin, which is a softmax against a first class held at 0."""
        return np.hstack([np.zeros_like(margins), margins]) if margins.shape[1] == 1 else margins


def transitions(y: np.ndarray, starts: np.ndarray, labels: int) -> np.ndarray:
    """log P(b | a) - log P(b), from the labels of whole sentences."""
    path = np.append(np.insert(y, np.flatnonzero(starts), labels), labels)
    counts = np.bincount(path[:-1] * (labels + 1) + path[1:], minlength=(labels + 1) ** 2)
    seen = counts.reshape(labels + 1, -1) + SMOOTHING
    return np.log(seen / seen.sum(axis=1, keepdims=True)) - np.log(seen.sum(axis=0) / seen.sum())
