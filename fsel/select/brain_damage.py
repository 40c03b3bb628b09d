"""Brain damage: fit with an L2 penalty, and keep the features with the largest weights."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fsel.models.data import Data, logistic_models
from fsel.models.linear import CERTAIN, LinearModel
from fsel.models.logistic import Fit
from fsel.runtime.errors import FselError
from fsel.select.base import Request, Selection, best
from fsel.select.registry import Ranking
from fsel.spec.options.learning import Size


def select(data: Data, requests: Sequence[Request], ranking: Ranking) -> list[list[Selection]]:
    wanted = [
        (request, C)
        for request in requests
        for C in dict.fromkeys(map(_C, request.sizes))
        if (ranking, C) not in request.memo
    ]
    fits = [Fit(request.rows, C, request.columns) for request, C in wanted]
    models = logistic_models(data, fits, "l2", ranking.rank_scheme)
    for (request, C), model in zip(wanted, models, strict=True):
        request.memo[ranking, C] = model.columns, merit(_weights(model), ranking)
    return [[_keep(request, size, ranking) for size in request.sizes] for request in requests]


def merit(weights: np.ndarray, ranking: Ranking) -> np.ndarray:
    """One score per feature from its weights in several binary models, (features, models).

    For the rules that go by rank, the score is one over the rank.
    """
    if ranking.rule == "max":  # without a copy of the weights, which can be large
        return np.maximum(weights.max(axis=1), -weights.min(axis=1)) + 0.0
    size = np.abs(weights)
    if ranking.rule in ("average", "min"):
        return getattr(size, ranking.rule.replace("average", "mean"))(axis=1)
    orders = np.argsort(-size, axis=0, kind="stable")
    if ranking.rule == "balanced":
        return 1 / _turns(orders)
    ranks = np.argsort(orders, axis=0) + 1
    return 1 / np.sort(ranks, axis=1)[:, min(ranking.votes, weights.shape[1]) - 1]


def _turns(orders: np.ndarray) -> np.ndarray:
    """The turn at which each feature goes, when each model in turn takes its best one left."""
    queues = [iter(order.tolist()) for order in orders.T]
    turns = [0] * len(orders)
    for turn in range(len(orders)):
        turns[next(j for j in queues[turn % len(queues)] if not turns[j])] = turn + 1
    return np.array(turns)


def _weights(model: LinearModel) -> np.ndarray:
    """Without the models of a class that has no training row: they are all zero."""
    fitted = np.abs(model.intercept) < CERTAIN
    return model.weights[:, fitted] if fitted.any() and not fitted.all() else model.weights


def _keep(request: Request, size: Size, ranking: Ranking) -> Selection:
    columns, scores = request.memo[ranking, _C(size)]
    if size.top and ranking.rule != "vote":
        raise FselError("--top is for --rule vote. Use --k with the other rules.")
    k = int((scores >= 1 / size.top).sum()) if size.top else size.k or 0
    return replace(best(scores, k, columns), every_score=scores if request.every_score else None)


def _C(size: Size) -> float:
    return float(size.C or 1)
