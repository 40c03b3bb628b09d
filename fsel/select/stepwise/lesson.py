"""What the student learns from: rows, the teacher's probabilities for them, and the candidates."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from scipy.special import expit

from fsel.models.columns import take_columns
from fsel.models.copies import representatives
from fsel.models.data import Data, logistic_models
from fsel.models.logistic import Fit
from fsel.models.weighted_data import squared_row_length, weighted
from fsel.models.weighting import RELEVANCE, TFIDF
from fsel.select.base import Request
from fsel.spec.dataset import is_binary

# For rows of length 1. All were chosen on the training parts of the manual's datasets.
TEACHER_C, STUDENT_C, STUDENT_C_OF_TEXTS = 15.0, 30.0, 10.0
WORDS_KEPT = 0.6  # of a text, in the shortened copy that the student also learns from


@dataclass(frozen=True)
class Lesson:
    x: sp.csr_array  # the rows that the student sees, with all columns
    targets: np.ndarray  # (rows, outputs): for each binary model, the teacher's probability
    ranked: np.ndarray  # the candidates, by what they mean to the teacher
    useful: int  # so many come first that are neither empty nor equal to an earlier one
    penalty: float  # on the student's squared weights
    renormalised: bool  # whether the classifier will make each row's kept cells of length 1


def lesson(data: Data, request: Request) -> Lesson:
    renormalised = request.weighting in (TFIDF, RELEVANCE)
    counts = request.weighting is None and _are_counts(data.x, request.rows)
    if counts:  # a few large counts would mislead the search, as they do L1
        data, _ = weighted(data, RELEVANCE, request.rows, np.arange(data.x.shape[1]))
    length = squared_row_length(data, None, request.rows, request.columns) or 1.0
    fit = Fit(request.rows, TEACHER_C / length, request.columns)
    [teacher] = logistic_models(data, [fit], "l2", "ovr")
    x = data.x[request.rows].astype(np.float32, copy=False)
    sizes = np.sqrt(np.bincount(x.indices, np.square(x.data), x.shape[1]))[teacher.columns]
    merits = np.einsum("jk,jk->j", teacher.weights, teacher.weights) * sizes
    useful = sizes > 0
    if request.attributes is None:
        own = x if request.columns is None else take_columns(x, request.columns)
        useful &= representatives(own) == np.arange(len(sizes))
    kept = np.isin(teacher.columns, request.kept)
    ranked = teacher.columns[np.lexsort((-merits, ~useful, ~kept))]
    penalty = length / STUDENT_C
    if renormalised or counts:
        x = sp.vstack([x, _shortened(x, request.seed)], format="csr")
        penalty = 2 * length / STUDENT_C_OF_TEXTS
    targets = expit(teacher.decision(x)).astype(np.float32)
    return Lesson(x, targets, ranked, int((useful | kept).sum()), penalty, renormalised)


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
