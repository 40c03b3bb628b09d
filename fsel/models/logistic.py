"""Fit many logistic classifiers on one sparse matrix. docs/solver.md has the derivation."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from fsel.models.linear import CERTAIN, MULTI_LABEL, LinearModel, class_pairs
from fsel.runtime.errors import FselError, check_choice
from fsel.runtime.memory import check_room
from fsel.solver.problem import LEFT_OUT, Problem, Settings, Solution
from fsel.solver.schedule import solve_all
from fsel.spec.options.learning import SCHEMES

PENALTIES = ("l1", "l2")


class NotConvergedWarning(UserWarning):
    """A fit stopped before its objective was shown to be within the tolerance."""


@dataclass(frozen=True)
class Fit:
    """One classifier to fit on the shared matrix."""

    rows: np.ndarray | None = None  # (n,) mask or weights; 0 holds a row out
    C: float = 1.0
    columns: np.ndarray | None = None  # ids of the columns it may use; None for all


def fit_many(
    x: sp.csr_array | np.ndarray,
    y: np.ndarray,
    fits: Sequence[Fit],
    *,
    penalty: str = "l2",
    scheme: str = "ovr",
    fit_intercept: bool = True,
    n_classes: int | None = None,
    tolerance: float = 1e-3,
    threads: int | None = None,
    must_converge: bool = False,
) -> list[LinearModel]:
    """One model per fit, its objective within `tolerance` (a fraction) of the optimum.

    `y` holds class codes from 0; or, for multi-label data, a column of booleans for each label.
    A model depends only on `x`, its own fit and the labels of its training rows: not on the other
    fits, nor on `threads` (by default one per core). A fit that misses the tolerance gives its
    best point and a warning; with `must_converge`, an error.
    """
    check_choice("penalty", penalty, PENALTIES)
    check_choice("scheme", scheme, SCHEMES)
    if not 0 < tolerance < np.inf:
        raise FselError(f"The tolerance must be a positive number, not {tolerance}.")
    if threads is not None and threads < 1:
        raise FselError(f"The number of threads must be at least 1, not {threads}.")
    x = _checked_matrix(x)
    y, n_classes = _checked_labels(y, x.shape[0], n_classes)
    scheme = MULTI_LABEL if y.ndim == 2 else scheme
    fits = [_checked_fit(fit, x.shape) for fit in fits]
    _check_room(fits, x.shape[1] if penalty == "l2" else 0, scheme, n_classes)
    y, targets = _label_sets(y) if y.ndim == 2 else (y, _targets(scheme, n_classes))
    plans = [_plan(fit, y, targets) for fit in fits]
    problems = [part for plan in plans for part in plan if isinstance(part, Problem)]
    solved = solve_all(x, problems, Settings(penalty == "l1", fit_intercept, tolerance), threads)
    solved.reverse()  # each is let go once its model is made
    models = []
    for fit, plan in zip(fits, plans, strict=True):
        parts = [_widen(solved.pop(), p, targets) if isinstance(p, Problem) else p for p in plan]
        if penalty == "l1":
            columns = _sorted_set(np.concatenate([part.columns for part in parts]))
        else:
            columns = np.arange(x.shape[1]) if fit.columns is None else fit.columns
        models.append(_assemble(parts, columns, scheme, n_classes, tolerance))
    if gaps := [model.gap for model in models if not model.converged]:
        message = (
            f"{len(gaps)} of {len(models)} fits did not converge: the objective may be up to "
            f"{100 * max(gaps):.3g}% above the optimum. Use a smaller C."
        )
        if must_converge:
            raise FselError(message)
        warnings.warn(message, NotConvergedWarning, stacklevel=2)
    return models


def _checked_matrix(x: sp.csr_array | np.ndarray) -> sp.csr_array | np.ndarray:
    """An array, or compressed rows."""
    if not isinstance(x, sp.csr_array):
        x = sp.csr_array(x) if sp.issparse(x) else np.asarray(x)
    if x.ndim != 2 or x.dtype.kind not in "biuf":
        raise FselError(f"Give a matrix of real numbers, not {x.ndim} dimensions of {x.dtype}.")
    if x.dtype.kind != "f":
        return x
    if x.dtype not in (np.float32, np.float64):  # which neither SciPy nor the kernels have
        x = x.astype(np.float64)
    cells = x if isinstance(x, np.ndarray) else x.data[: 1 if x.data.strides == (0,) else None]
    with np.errstate(all="ignore"):  # summing is the quickest look
        if not (np.isfinite(cells.sum()) or np.isfinite(cells).all()):
            raise FselError("The matrix holds NaN or infinity. Replace or drop those cells.")
    return x


def _checked_labels(y: np.ndarray, n: int, n_classes: int | None) -> tuple[np.ndarray, int]:
    y = np.asarray(y)
    if y.ndim == 2 and len(y) == n and y.dtype == bool and y.size:
        return y, y.shape[1]
    if y.shape != (n,) or y.dtype.kind not in "biu":
        raise FselError(f"Give one integer class code for each of the {n} rows.")
    y = y.astype(np.intp)
    if n_classes is None:
        n_classes = max(2, int(y.max(initial=0)) + 1)
    if n_classes < 2:
        raise FselError("A classifier needs at least two classes.")
    if y.min(initial=0) < 0 or y.max(initial=0) >= n_classes:
        raise FselError(f"Class codes must lie between 0 and {n_classes - 1}.")
    return y, n_classes


def _checked_fit(fit: Fit, shape: tuple[int, int]) -> Fit:
    """The same fit, with its rows spelt out and its columns sorted."""
    n, width = shape
    if not 0 < fit.C < np.inf:
        raise FselError(f"C must be a positive number, not {fit.C}. For a weak penalty use 1e4.")
    rows = np.ones(n, bool) if fit.rows is None else np.asarray(fit.rows)
    if rows.shape != (n,):
        raise FselError(f"Give one weight for each of the {n} rows, not shape {rows.shape}.")
    if rows.dtype != bool and not (np.isfinite(rows) & (rows >= 0)).all():
        raise FselError("Row weights must be finite and not negative.")
    if not rows.any():
        raise FselError("There is no row to train on: every row weight is zero.")
    if fit.columns is None:
        return Fit(rows, fit.C)
    columns = _sorted_set(np.asarray(fit.columns))
    if len(columns) and (columns.dtype.kind not in "iu" or columns[0] < 0 or columns[-1] >= width):
        raise FselError(f"Columns must be integer ids between 0 and {width - 1}.")
    return Fit(rows, fit.C, columns.astype(np.intp))


def _check_room(fits: Sequence[Fit], width: int, scheme: str, n_classes: int) -> None:
    """`width` is that of a model that may use every column."""
    outputs = math.comb(n_classes, 2) if scheme == "ovo" or n_classes == 2 else n_classes
    columns = [width if fit.columns is None else min(width, len(fit.columns)) for fit in fits]
    size = outputs * (8 * sum(columns) + 4 * n_classes)
    check_room(
        size, f"Fitting {outputs * len(fits):,} models on {max(columns, default=0):,} features"
    )


def _targets(scheme: str, n_classes: int) -> np.ndarray:
    """One row per problem of a fit: what each class is to that problem."""
    if n_classes == 2 or scheme == "softmax":
        return np.arange(n_classes, dtype=np.int32)[None]
    if scheme == "ovr":
        return np.eye(n_classes, dtype=np.int32)
    negative, positive = class_pairs(n_classes)
    targets = np.full((len(negative), n_classes), LEFT_OUT, np.int32)
    targets[np.arange(len(targets)), negative] = 0
    targets[np.arange(len(targets)), positive] = 1
    return targets


def _label_sets(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each distinct set of labels as a class, and its targets: then all labels share the lanes."""
    packed = np.ascontiguousarray(np.packbits(y, axis=1))
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    _, firsts, codes = np.unique(keys, return_index=True, return_inverse=True)
    return codes, y[firsts].T.astype(np.int32)


def _plan(fit: Fit, y: np.ndarray, targets: np.ndarray) -> list[Problem | Solution]:
    """The problems of one fit; where fewer than two sides have rows, the answer itself."""
    assert fit.rows is not None
    totals = np.bincount(y, fit.rows, targets.shape[1])
    present = totals > 0
    plan: list[Problem | Solution] = []
    for target in targets:
        sides = sorted(set(target[present].tolist()) - {LEFT_OUT})
        softmax = target.max() > 1
        if len(sides) < 2:
            if softmax:
                intercept = np.where(present, 0, -CERTAIN)
            else:
                intercept = np.array([CERTAIN * ((1 in sides) - (0 in sides))])
            plan.append(
                Solution(np.empty(0, np.intp), np.empty((0, len(intercept))), intercept, 0, 0)
            )
            continue
        if softmax:
            target = np.where(present, present.cumsum() - 1, LEFT_OUT).astype(np.int32)
        outputs = len(sides) if softmax else 1
        plan.append(Problem(y, target, outputs, fit.rows, totals, fit.C, fit.columns))
    return plan


def _widen(solution: Solution, problem: Problem, targets: np.ndarray) -> Solution:
    """Give a softmax solution an output for each class that had no training row."""
    if problem.outputs in (1, targets.shape[1]):
        return solution
    present = problem.targets != LEFT_OUT
    weights = np.zeros((len(solution.columns), len(present)))
    intercept = np.full(len(present), -CERTAIN)
    weights[:, present], intercept[present] = solution.weights, solution.intercept
    return Solution(solution.columns, weights, intercept, solution.objective, solution.bound)


def _sorted_set(ids: np.ndarray) -> np.ndarray:
    """As `np.unique`, which hashes integers and is several times slower."""
    ids = np.sort(ids, axis=None)
    return np.concatenate([ids[:1], ids[1:][ids[1:] != ids[:-1]]])


def _assemble(
    parts: list[Solution], columns: np.ndarray, scheme: str, n_classes: int, tolerance: float
) -> LinearModel:
    intercept = np.concatenate([part.intercept for part in parts])
    # The lanes' weights have single precision, and stay so.
    kind = np.result_type(np.float32, *{part.weights.dtype for part in parts if part.weights.size})
    weights = np.zeros((len(intercept), len(columns)), kind)
    for block, part in zip(
        weights.reshape(len(parts), len(parts[0].intercept), -1), parts, strict=True
    ):
        whole = len(part.columns) == len(columns)
        block[:, slice(None) if whole else np.searchsorted(columns, part.columns)] = part.weights.T
    objective = float(sum(part.objective for part in parts))
    gap = float(max(part.gap for part in parts))
    return LinearModel(
        columns, weights.T, intercept, scheme, n_classes, objective, gap, gap <= tolerance
    )
