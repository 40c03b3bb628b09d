"""What the student learns from: rows, the teacher's probabilities for them, and the candidates."""

from dataclasses import dataclass, field

import numpy as np
import scipy.sparse as sp
from scipy.special import expit

from fsel.models.columns import take_columns
from fsel.models.copies import representatives
from fsel.models.data import Data
from fsel.models.linear import LinearModel
from fsel.models.logistic import Fit, fit_many
from fsel.models.weighted_data import squared_row_length, weighted
from fsel.models.weighting import RELEVANCE, TFIDF
from fsel.select.base import Request, Selection
from fsel.select.steering import whole_attributes
from fsel.select.stepwise.kernels import WIDTH
from fsel.spec.dataset import is_binary

# For rows of length 1. All were chosen on the training parts of the manual's datasets.
TEACHER_C, STUDENT_C, STUDENT_C_OF_TEXTS = 15.0, 30.0, 10.0
TEACHER_TOLERANCE = 0.02
WORDS_KEPT = 0.6  # of a text, in the shortened copy that the student also learns from
# The search looks only at a pool of the columns that mean most to the teacher.
SMALLEST_POOL, POOL_PER_FEATURE, POOL_OF_ATTRIBUTES = 2000, 4, 30_000


@dataclass(frozen=True)
class Pool:
    x: sp.csc_array  # the first of the ranked columns
    members: np.ndarray  # the one that each of those belongs to

    @property
    def n_members(self) -> int:
        return int(self.members.max(initial=-1)) + 1


@dataclass(frozen=True)
class Lesson:
    """The search adds and drops *members*: columns, or whole attributes where k counts those.

    They are numbered from 0 in the order of `ranked`, so the kept ones come first.
    """

    x: sp.csr_array  # the rows that the student sees, with all columns
    targets: np.ndarray  # (blocks, rows, WIDTH): a probability for each binary model
    n_outputs: int  # those models; the last block is filled up with targets of a half
    penalty: float  # on the student's squared weights
    renormalised: bool  # whether the classifier will make each row's kept cells of length 1
    by_attribute: bool
    ranked: np.ndarray  # the candidate columns, by what they mean to the teacher
    members: np.ndarray  # the one that each of those belongs to
    n_kept: int  # members that must stay
    n_useful: int  # so many columns come first that are neither empty nor equal to an earlier one
    _pools: dict[int, Pool] = field(default_factory=dict)  # the latest, by its width

    def pool(self, k: int) -> Pool:
        """For a set of `k` members. A larger one starts with the same columns."""
        width = POOL_OF_ATTRIBUTES if self.by_attribute else SMALLEST_POOL
        while width < POOL_PER_FEATURE * k + np.count_nonzero(self.members < self.n_kept):
            width *= 2
        if (width := min(width, self.n_useful)) not in self._pools:
            self._pools.clear()
            self._pools[width] = Pool(self.x[:, self.ranked[:width]].tocsc(), self.members[:width])
        return self._pools[width]

    def columns_of(self, members: Selection) -> Selection:
        of_column = np.zeros(self.x.shape[1], np.intp)
        of_column[self.ranked] = self.members
        return whole_attributes(members, of_column, np.sort(self.ranked))


def lesson(data: Data, request: Request) -> Lesson:
    renormalised = request.weighting in (TFIDF, RELEVANCE)
    counts = request.weighting is None and _are_counts(data.x, request.rows)
    if counts:  # a few large counts would mislead the search, as they do L1
        data, _ = weighted(data, RELEVANCE, request.rows, np.arange(data.x.shape[1]))
    length = squared_row_length(data, None, request.rows, request.columns) or 1.0
    fit = Fit(request.rows, TEACHER_C / length, request.columns)
    [teacher] = fit_many(
        data.x, data.y, [fit], n_classes=data.n_classes, tolerance=TEACHER_TOLERANCE
    )
    x = data.x[request.rows].astype(np.float32, copy=False)
    # The student sees only a few cells of a long row, so its penalty stops at the size of one.
    penalty = min(length / STUDENT_C, length * x.shape[0] / max(x.nnz, 1))
    if renormalised or counts:
        penalty = length / STUDENT_C_OF_TEXTS
    ranked, n_useful = _ranking(x, teacher, request)
    members = np.arange(len(ranked))
    if request.attributes is not None:
        _, firsts, own = np.unique(
            request.attributes[ranked], return_index=True, return_inverse=True
        )
        members = np.argsort(np.argsort(firsts))[own]
        # The teacher has fitted chance in an attribute of many values, so the labels teach here.
        targets = data.memberships()[request.rows].toarray()[:, -len(teacher.intercept) :]
    else:
        if renormalised or counts:
            x = sp.vstack([x, _shortened(x, request.seed)], format="csr")
            penalty *= 2
        # The product is twice as fast as with doubles.
        weights = np.zeros((x.shape[1], len(teacher.intercept)), np.float32)
        weights[teacher.columns] = teacher.weights
        targets = expit(x @ weights + teacher.intercept)
    return Lesson(
        x,
        _in_blocks(targets),
        targets.shape[1],
        penalty,
        renormalised,
        request.attributes is not None,
        ranked,
        members,
        len(np.unique(members[: len(request.kept)])),
        n_useful,
    )


def _in_blocks(targets: np.ndarray) -> np.ndarray:
    whole = np.pad(
        targets.astype(np.float32), ((0, 0), (0, -targets.shape[1] % WIDTH)), constant_values=0.5
    )
    return np.ascontiguousarray(whole.reshape(len(whole), -1, WIDTH).swapaxes(0, 1))


def _ranking(x: sp.csr_array, teacher: LinearModel, request: Request) -> tuple[np.ndarray, int]:
    sizes = np.sqrt(np.bincount(x.indices, np.square(x.data), x.shape[1]))[teacher.columns]
    merits = np.einsum("jk,jk->j", teacher.weights, teacher.weights) * sizes
    useful, kept = sizes > 0, np.isin(teacher.columns, request.kept)
    if request.attributes is None:
        own = x if request.columns is None else take_columns(x, request.columns)
        useful &= representatives(own) == np.arange(len(sizes))
    return teacher.columns[np.lexsort((-merits, ~useful, ~kept))], int((useful | kept).sum())


def _are_counts(x: sp.csr_array, rows: np.ndarray) -> bool:
    """Whether the rows are mostly empty, and hold positive whole numbers, not all of them 1."""
    if is_binary(x):
        return False
    x = x[rows]
    whole = ((x.data >= 1) & (x.data % 1 == 0)).all()
    return bool(whole and x.data.max(initial=0) > 1 and 2 * x.nnz < x.shape[0] * x.shape[1])


def _shortened(x: sp.csr_array, seed: int) -> sp.csr_array:
    """Words that happen to go together in the training texts come apart in these."""
    stays = np.random.default_rng(seed).random(x.nnz, np.float32) < WORDS_KEPT
    starts = np.append(0, np.cumsum(stays))[x.indptr].astype(x.indptr.dtype)
    return sp.csr_array((x.data[stays], x.indices[stays], starts), x.shape)
