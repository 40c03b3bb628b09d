"""Weighting: the one step that changes cells by what the training rows hold.

A dataset's recipe asks for a weighting of its words, or for scaling. What a method looks at in a
cell then decides whether that happens, or whether a measurement is split at its median instead.
"""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from fsel.models.registry import Sees
from fsel.spec.dataset import is_binary
from fsel.spec.recipes import Recipe

TFIDF, RELEVANCE, SCALE, MEDIAN = "tfidf", "relevance", "scale", "median"
PRESENCE = "presence"  # only for selection, so no model file has it


def kind_for(recipe: Recipe, x: sp.csr_array, sees: Sees) -> str | None:
    """The weighting for a method on this dataset; None for the cells as they are."""
    if sees is Sees.PRESENCE:
        return None if recipe.counts_words or is_binary(x) else MEDIAN
    return None if sees is Sees.ORDER and recipe.weighting == SCALE else recipe.weighting


def kind_for_tests(recipe: Recipe, x: sp.csr_array, sees: Sees) -> str | None:
    """As `kind_for`, for cells that significance is tested on.

    The weighting of words would spoil a test: it looks at the labels, and lets each word of a text
    change the cells of all others. So a word is only present or not.
    """
    if sees is Sees.VALUES and recipe.counts_words:
        return None if is_binary(x) else PRESENCE
    return kind_for(recipe, x, sees)


@dataclass(frozen=True)
class Weighting:
    kind: str
    factors: np.ndarray  # for words, one for each column. Otherwise two rows: a shift and a factor

    def apply(self, x: sp.csr_array) -> sp.csr_array:
        """Empty cells stay empty."""
        if self.kind in (TFIDF, RELEVANCE):
            values = self.factors.take(x.indices)
            values *= x.data if self.kind == TFIDF else 1 + np.log(x.data)
            _to_length_one(values, x.indptr)
        else:
            values, factor = (
                x.data - self.factors[0].take(x.indices),
                self.factors[1].take(x.indices),
            )
            values *= factor
            if self.kind == MEDIAN:  # a factor of 0 asks only whether the cell is filled
                values = ((values > 0) | (factor == 0)).astype(np.float64)
            values *= x.data != 0
        return sp.csr_array((values, x.indices, x.indptr), x.shape)


def _to_length_one(values: np.ndarray, indptr: np.ndarray) -> None:
    cells = np.diff(indptr)
    lengths = np.sqrt(np.add.reduceat(values * values, indptr[:-1][cells > 0]))
    values /= np.repeat(np.where(lengths > 0, lengths, 1), cells[cells > 0])
