"""adelie and abess as selection methods, so that they get fsel's folds, cells and classifier."""

import numpy as np
import scipy.sparse as sp

from fsel.select.base import Selection, best

SCREENED = 20_000


def _each_request(select):
    def code(data, requests, options):
        found = []
        for request in requests:
            columns = request.candidates(data.x.shape[1])
            x = data.x[request.rows][:, columns].astype(np.float64)
            filled = np.flatnonzero(np.bincount(x.indices, minlength=len(columns)))
            sizes = [size.k for size in request.sizes]
            merits = select(sp.csc_matrix(x[:, filled]), data.y[request.rows], sizes)
            ranked = [best(own, k, columns[filled]) for own, k in zip(merits, sizes, strict=True)]
            found.append([Selection(each.columns, each.scores) for each in ranked])
        return found

    return code


@_each_request
def group_lasso(x, y, sizes):
    """For each k, the heaviest of the first model on the path that has k features, or of the last."""
    import adelie

    # It is given the columns that can come in first, since it takes minutes on them all.
    targets = np.eye(y.max() + 1)[y]
    slopes = np.square(x.T @ (targets - targets.mean(axis=0))).sum(axis=1)
    likely, width = np.argsort(-slopes, kind="stable")[:SCREENED], x.shape[1]
    x = x[:, likely]
    outputs = y.max() + 1 if y.max() > 1 else 1
    state = adelie.grpnet(
        adelie.matrix.sparse(x),
        adelie.glm.multinomial(np.eye(outputs)[y]) if outputs > 1 else adelie.glm.binomial(1.0 * y),
        alpha=0.99,  # with a pure lasso its steps stop converging sooner
        max_iters=1000,
        irls_max_iters=12,
        lmda_path_size=36,
        min_ratio=3e-3,
        tol=1e-4,
        irls_tol=1e-3,
        early_exit=False,
        exit_cond=lambda state: state.active_set_size > 1.1 * max(sizes) + outputs,
        progress_bar=False,
    )
    squares = (np.square(row.toarray().reshape(-1, outputs)).sum(axis=1) for row in state.betas)
    path = [np.bincount(likely, each, width) for each in squares]
    return [next((own for own in path if np.count_nonzero(own) >= k), path[-1]) for k in sizes]


@_each_request
def best_subset(x, y, sizes):
    import abess

    model = abess.MultinomialRegression if y.max() > 1 else abess.LogisticRegression
    fits = (model(support_size=[k], alpha=[1e-3], thread=0).fit(x, y) for k in sizes)
    return [np.square(fit.coef_).reshape(x.shape[1], -1).sum(axis=1) for fit in fits]
