"""Growing a decision tree on information gain.

scikit-learn grows it where every split is two-way. It has no split with a branch for each value
of a category, so tables get the lecture's own procedure.
"""

from dataclasses import replace

import numpy as np
import polars as pl
from scipy.special import entr
from sklearn.tree import DecisionTreeClassifier

from fsel.models.data import Data
from fsel.models.registry import TreeOptions
from fsel.models.training import Sample, job_by_job
from fsel.models.tree import OTHERWISE, Tree
from fsel.models.weighting_fit import numeric

Node = tuple[int, int, float, float, np.ndarray]  # as the fields of Tree
Branch = tuple[int, float, float, np.ndarray]  # column, low, high, and which rows take it


@job_by_job
def fit(sample: Sample, options: TreeOptions) -> Tree:
    x, y, columns, training = sample.x, sample.y, sample.columns, sample.training
    held = np.random.default_rng(training.seed).permutation(len(y)) < int(options.prune * len(y))
    growing, weights = Data(x[~held], y[~held], training.data.n_classes), sample.weights[~held]
    if "attribute" in training.features:
        nodes = _many_way(
            growing, weights, training.features["attribute"][columns], options.min_leaf
        )
    else:
        nodes = _two_way(growing, weights, options.min_leaf, training.seed)
    tree = Tree(*map(np.array, zip(*nodes, strict=True)))
    tree = tree.pruned(x[held], y[held]) if held.any() else tree
    return replace(tree, column=np.where(tree.column == OTHERWISE, OTHERWISE, columns[tree.column]))


def _two_way(data: Data, weights: np.ndarray, min_leaf: int, seed: int) -> list[Node]:
    model = DecisionTreeClassifier(
        criterion="entropy", min_samples_leaf=min_leaf, random_state=seed
    )
    fitted, is_numeric = model.fit(data.x, data.y, weights).tree_, numeric(data.x)
    counts = np.zeros((fitted.node_count, data.n_classes))
    counts[:, model.classes_] = np.round(
        fitted.value[:, 0] * fitted.weighted_n_node_samples[:, None], 9
    )
    nodes = {0: (-1, OTHERWISE, -np.inf, np.inf, counts[0])}
    for node in np.flatnonzero(fitted.children_left >= 0).tolist():
        column = fitted.feature[node]
        left = fitted.children_left[node]
        right = fitted.children_right[node]
        cut = (fitted.threshold[node] or -0.0) if is_numeric[column] else 0.0
        nodes[left] = (node, column, -np.inf, cut, counts[left])
        nodes[right] = (node, column, cut, np.inf, counts[right])
    return [nodes[node] for node in range(fitted.node_count)]


def _many_way(data: Data, weights: np.ndarray, attributes: pl.Series, min_leaf: int) -> list[Node]:
    classes, is_numeric = np.eye(data.n_classes)[data.y] * weights[:, None], numeric(data.x)
    by_column, splitters = data.x.tocsc(), []
    members: dict[object, list[int]] = {}
    for column, attribute in enumerate(attributes):
        members.setdefault(
            column if attribute is None or is_numeric[column] else attribute, []
        ).append(column)
    # Categories first, so that `age=?` wins its tie with a threshold just above a missing age's 0.
    for own in sorted(members.values(), key=lambda own: is_numeric[own[0]]):
        cells = by_column[:, own].tocoo()
        if is_numeric[own[0]]:
            splitters.append((own, cells.toarray()[:, 0]))
        else:  # each row's value as a place in `own`; past its end for none
            splitters.append((own, np.full(len(data.y), len(own))))
            splitters[-1][1][cells.row] = cells.col

    nodes: list[Node] = []
    stack = [(-1, (OTHERWISE, -np.inf, np.inf, np.arange(len(data.y))))]
    while stack:
        parent, (column, low, high, rows) = stack.pop()
        nodes.append((parent, column, low, high, classes[rows].sum(axis=0)))
        if np.count_nonzero(nodes[-1][-1]) < 2:
            continue
        offers = (
            (_by_threshold if is_numeric[own[0]] else _by_value)(
                own, values[rows], classes[rows], min_leaf
            )
            for own, values in splitters
        )
        _, branches = min(offers, key=lambda offer: round(offer[0], 9))
        stack += [(len(nodes) - 1, (*test, rows[taken])) for *test, taken in reversed(branches)]  # type: ignore[misc]
    return nodes


def _disorder(counts: np.ndarray) -> np.ndarray:
    """A branch's rows times their entropy. The split with the least sum has the highest gain."""
    return entr(counts).sum(axis=-1) - entr(counts.sum(axis=-1))


def _by_value(
    own: list[int], values: np.ndarray, classes: np.ndarray, min_leaf: int
) -> tuple[float, list[Branch]]:
    met, places, sizes = np.unique(values, return_inverse=True, return_counts=True)
    if (sizes >= min_leaf).sum() < 2:
        return np.inf, []
    counts = np.column_stack([np.bincount(places, weight) for weight in classes.T])
    groups = np.split(np.argsort(places, kind="stable"), np.cumsum(sizes)[:-1])
    branches = [
        ([*own, OTHERWISE][value], 0.0, np.inf, rows)
        for value, rows in zip(met, groups, strict=True)
    ]
    return float(_disorder(counts).sum()), branches


def _by_threshold(
    own: list[int], values: np.ndarray, classes: np.ndarray, min_leaf: int
) -> tuple[float, list[Branch]]:
    order = np.argsort(values)
    cuts = np.flatnonzero(np.diff(values[order])) + 1
    cuts = cuts[(cuts >= min_leaf) & (cuts <= len(values) - min_leaf)]
    if not len(cuts):
        return np.inf, []
    below = np.cumsum(classes[order], axis=0)
    disorder = _disorder(below[cuts - 1]) + _disorder(np.maximum(below[-1] - below[cuts - 1], 0))
    at = cuts[disorder.argmin()]
    cut = float(values[order[at - 1 : at + 1]].mean()) or -0.0
    return float(disorder.min()), [
        (own[0], -np.inf, cut, order[:at]),
        (own[0], cut, np.inf, order[at:]),
    ]
