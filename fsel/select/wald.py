"""Wald tests of the weights of one softmax model, on rows that had no say in its features.

Each weight joins one column to one class. With two classes, all are those of class 1.
"""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from scipy.linalg import cho_factor, cho_solve
from scipy.special import log_softmax, stdtr

from fsel.runtime.jit import allocating
from fsel.select.dependence import likeness

RIDGE = 0.1  # on weights of cells of about 1. It keeps them finite where a feature separates rows
MOST_STEPS = 100
SETTLED = 0.02  # a gain in the log-likelihood that is not worth another step
SLOW = (
    0.3  # if a step gains more than this share of the last one's gain, the Hessian is out of date
)


@dataclass(frozen=True)
class _Model:
    x: sp.csr_array  # a column for each weight, with the intercepts' last
    classes: np.ndarray  # of each weight
    targets: np.ndarray  # (rows, classes)

    @property
    def ridge(self) -> np.ndarray:
        intercepts = self.targets.shape[1] - 1
        return np.repeat([RIDGE, 1e-6], [len(self.classes) - intercepts, intercepts])

    def scores(self, weights: np.ndarray) -> np.ndarray:
        """Log probabilities."""
        by_class = np.zeros((len(weights), self.targets.shape[1]))
        by_class[np.arange(len(weights)), self.classes] = weights
        return log_softmax(self.x @ by_class, axis=1)

    def times(self, by_class: np.ndarray) -> sp.csr_array:
        """Each cell times what its row has for its weight's class."""
        rows = np.repeat(np.arange(self.x.shape[0]), np.diff(self.x.indptr))
        values = self.x.data * by_class[rows, self.classes[self.x.indices]]
        return sp.csr_array((values, self.x.indices, self.x.indptr), self.x.shape)

    def hessian(self, chances: np.ndarray) -> np.ndarray:
        """Its lower triangle."""
        lower = _hessian(self.x.indptr, self.x.indices, self.x.data, self.classes, chances)
        return lower + np.diag(self.ridge)


def p_values(
    x: sp.csr_array,
    classes: np.ndarray,
    guess: np.ndarray,
    targets: np.ndarray,
    sums: sp.csr_array | None,
) -> np.ndarray:
    """For each column of `x`, the one-sided p-value that its weight for its class has the sign of
    its `guess`, beside the other weights. `sums` adds up the rows of each unit, if any has several.
    """
    (n, width), n_classes = x.shape, targets.shape[1]
    scale = _cell_sizes(x)
    scaled = x @ sp.diags_array(1 / scale)
    design = sp.hstack([scaled, sp.csr_array(np.ones((n, n_classes - 1)))], format="csr")
    design.sort_indices()
    model = _Model(design, np.append(classes, np.arange(1, n_classes)), targets)
    means = np.bincount(classes, guess * x.sum(axis=0) / n, n_classes)
    weights = _fit(model, np.append(guess * scale, means[0] - means[1:]))
    chances = np.exp(model.scores(weights))
    inverse = cho_solve(cho_factor(model.hessian(chances), lower=True), np.eye(len(weights)))
    variances, freedom = inverse.diagonal(), n - 1
    if sums is not None:
        variances = np.maximum(variances, _by_units(model, chances, inverse, sums))
        freedom = sums.shape[0] - 1
    return stdtr(max(freedom, 1), -np.sign(guess) * (weights / np.sqrt(variances))[:width])


def _cell_sizes(x: sp.csr_array) -> np.ndarray:
    """For each column, the size of a filled cell; or, if that is less, twice their deviation."""
    values = x.data.astype(np.float64)
    filled, sums, squares = (np.bincount(x.indices, values**p, x.shape[1]) for p in (0, 1, 2))
    sizes = np.minimum(squares, 4 * (squares - sums**2 / x.shape[0])) / np.maximum(filled, 1)
    return np.sqrt(np.where(sizes > 1e-12, sizes, 1))


def _fit(model: _Model, weights: np.ndarray) -> np.ndarray:
    """Newton's method, which keeps a Hessian for as long as that serves."""

    def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = model.scores(weights)
        return model.ridge @ weights**2 / 2 - scores[model.targets].sum(), np.exp(scores)

    (now, chances), factor, last = objective(weights), None, np.inf
    for _ in range(MOST_STEPS):
        errors = model.x.T @ (model.targets - chances)
        slope = errors[np.arange(len(weights)), model.classes] - model.ridge * weights
        if factor is None or slope @ cho_solve(factor, slope) / 2 > SLOW * last:
            factor = cho_factor(model.hessian(chances), lower=True)
        step = cho_solve(factor, slope)
        if (last := slope @ step / 2) < SETTLED:
            return weights + step
        while (tried := objective(weights + step))[0] > now:
            step /= 2
        weights, (now, chances) = weights + step, tried
    return weights


def _by_units(
    model: _Model, chances: np.ndarray, inverse: np.ndarray, sums: sp.csr_array
) -> np.ndarray:
    """The weights' variances, if the rows of a unit err together.

    The sandwich estimate goes by each unit's own errors, which are too small where the model has
    fitted them. The other takes one correlation for all units. The larger counts.
    """
    shared = sums[np.diff(sums.indptr) > 1]

    def gain(by_class: np.ndarray) -> np.ndarray:
        """What the pairs of rows within units add to the variances."""
        cells = model.times(by_class)
        together, apart = (shared @ cells) @ inverse, cells[shared.indices] @ inverse
        return np.square(together).sum(axis=0) - np.square(apart).sum(axis=0)

    errors, spread = model.targets - chances, np.sqrt(np.maximum(chances * (1 - chances), 1e-12))
    alike = likeness(errors / np.maximum(spread, 0.1), sums)[model.classes]
    return inverse.diagonal() + np.maximum(gain(errors), alike * gain(spread))


@allocating
def _hessian(
    indptr: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    classes: np.ndarray,
    chances: np.ndarray,
) -> np.ndarray:
    width = len(classes)
    lower, expected = np.zeros((width, width)), np.empty(width)
    for i in range(len(chances)):
        start, end = np.uint64(indptr[i]), np.uint64(indptr[i + 1])
        for a in range(start, end):
            j = np.uint32(columns[a])
            row, own = lower[j], classes[j]
            expected[a - start] = mine = values[a] * chances[i, own]
            for b in range(start, a + np.uint64(1)):
                other = np.uint32(columns[b])
                row[other] += mine * (values[b] * (classes[other] == own) - expected[b - start])
    return lower
