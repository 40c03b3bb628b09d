"""adelie and abess: for each size, a merit of each column. They run under `peer_python`."""

import numpy as np

SCREENED = 20_000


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


def best_subset(x, y, sizes):
    import abess

    model = abess.MultinomialRegression if y.max() > 1 else abess.LogisticRegression
    fits = (model(support_size=[k], alpha=[1e-3], thread=0).fit(x, y) for k in sizes)
    return [np.square(fit.coef_).reshape(x.shape[1], -1).sum(axis=1) for fit in fits]
