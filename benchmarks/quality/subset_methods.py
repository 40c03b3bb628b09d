"""adelie and abess as selection methods, so that they get fsel's folds, cells and classifier."""

from functools import partial

import numpy as np
import scipy.sparse as sp

from benchmarks import peer_python
from benchmarks.harness import remembered
from benchmarks.quality import subset_peers
from fsel.select.base import Selection, best


def _select(peer, data, requests, options):
    found = []
    for request in requests:
        columns = request.candidates(data.x.shape[1])
        x = data.x[request.rows][:, columns].astype(np.float64)
        filled = np.flatnonzero(np.bincount(x.indices, minlength=len(columns)))
        x, y = sp.csc_matrix(x[:, filled]), data.y[request.rows]
        sizes = [size.k for size in request.sizes]
        inputs = (x.indptr, x.indices, x.data, y, np.array(sizes))
        ranked = remembered(peer.__name__, inputs, partial(_ranked, peer, x, y, sizes))
        found.append([Selection(columns[filled][kept], np.array(own)) for kept, own in ranked])
    return found


def _ranked(peer, x, y, sizes):
    merits, places = peer_python.call(peer, x, y, sizes), np.arange(x.shape[1])
    kept = (best(own, k, places) for own, k in zip(merits, sizes, strict=True))
    return [(each.columns.tolist(), each.scores.tolist()) for each in kept]


adelie = partial(_select, subset_peers.group_lasso)
abess = partial(_select, subset_peers.best_subset)
