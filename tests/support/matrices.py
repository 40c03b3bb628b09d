"""Invented matrices, and selection on them."""

import numpy as np
import scipy.sparse as sp

from fsel.select.base import Request
from fsel.select.registry import SELECTORS, Ranking
from fsel.spec.options.learning import Size


def store_noise(store, rows, columns, seed=0, **options):
    rng = np.random.default_rng(seed)
    x = sp.csr_array(rng.random((rows, columns)) < 0.2)
    store.features_matrix(x, rng.permutation(rows) % 2, name="noise", **options)


def select(method, data, rows=None, **size):
    part = Request(np.ones(len(data.y), bool) if rows is None else rows, (Size(**size),))
    return SELECTORS[method].load()(data, [part], Ranking())[0][0]
