"""A fitted linear classifier. NumPy and SciPy only, so that prediction starts fast."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

# The size of the intercept where one side of a model had no training row. The optimum is at
# infinity; this stands in for it, and stays finite in float32 and in JSON.
CERTAIN = 1e30
MULTI_LABEL = "multi-label"  # the scheme in which each label has a two-class model of its own


def class_pairs(n_classes: int) -> tuple[np.ndarray, np.ndarray]:
    """The negative and the positive class of each one-vs-one model: (0, 1), (0, 2), ..."""
    negative, positive = np.triu_indices(n_classes, 1)
    return negative, positive


def log_normalise(scores: np.ndarray) -> np.ndarray:
    """Shift each row of log-scores so that its exponentials sum to one."""
    shifted = scores - scores.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


@dataclass(frozen=True)
class LinearModel:
    """Two classes have one model, with class 1 positive; more have one per class or per pair."""

    columns: np.ndarray  # sorted ids of the columns kept
    weights: np.ndarray  # (len(columns), n_models)
    intercept: np.ndarray  # (n_models,)
    scheme: str
    n_classes: int
    objective: float  # summed over the models
    gap: float  # no model's objective is further above its optimum than this fraction
    converged: bool

    def decision(self, x: sp.csr_array | np.ndarray) -> np.ndarray:
        """Scores, (n, n_models). `x` has every column of the training matrix."""
        if isinstance(x, np.ndarray) or not sp.issparse(x):
            return np.asarray(x)[:, self.columns] @ self.weights.astype(float) + self.intercept
        narrower = len(self.columns) < x.shape[1]
        if narrower and x.shape[1] * len(self.intercept) <= x.nnz:
            # Widening the weights is less work than narrowing the matrix.
            weights = np.zeros((x.shape[1], len(self.intercept)))
            weights[self.columns] = self.weights
            return x @ weights + self.intercept
        x = x[:, self.columns] if narrower else x
        return x @ np.ascontiguousarray(self.weights, float) + self.intercept

    def predict(self, x: sp.csr_array | np.ndarray) -> np.ndarray:
        """Class codes. Tied votes go to the larger summed margin, other ties to the lower code."""
        scores = self.decision(x)
        if self.scheme == MULTI_LABEL:
            return scores > 0
        if self.n_classes == 2:
            return (scores[:, 0] > 0).astype(np.intp)
        if self.scheme != "ovo":
            return scores.argmax(axis=1)
        votes, margins = self.votes(scores)
        return np.where(votes == votes.max(axis=1, keepdims=True), margins, -np.inf).argmax(axis=1)

    def votes(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """From the scores of one-vs-one models, each class's votes and its summed margins."""
        negative, positive = (np.eye(self.n_classes)[side] for side in class_pairs(self.n_classes))
        votes = (scores > 0) @ positive + (scores <= 0) @ negative
        contested = np.abs(self.intercept) < CERTAIN
        return votes, (scores * contested) @ (positive - negative)

    def log_proba(self, x: sp.csr_array | np.ndarray) -> np.ndarray:
        """Log probabilities, (n, n_classes)."""
        scores = self.decision(x)
        if self.scheme == MULTI_LABEL:
            return -np.logaddexp(0, -scores)
        if self.n_classes == 2:
            return -np.logaddexp(0, np.hstack([scores, -scores]))
        if self.scheme == "ovr":
            scores = -np.logaddexp(0, -scores)
        elif self.scheme == "ovo":
            scores = self._couple(scores)
        return log_normalise(scores)

    def _couple(self, margins: np.ndarray) -> np.ndarray:
        """1 / P(k) = 1 + the sum of the odds of each rival against k, exact if the pairs agree."""
        inverse = np.zeros((len(margins), self.n_classes))
        for margin, negative, positive in zip(margins.T, *class_pairs(self.n_classes), strict=True):
            inverse[:, negative] = np.logaddexp(inverse[:, negative], margin)
            inverse[:, positive] = np.logaddexp(inverse[:, positive], -margin)
        return -inverse
