"""Accuracy, precision, recall and F, from counts that can be pooled and resampled.

A *tally* is an array (..., classes + 1, 3). A class's row has its true positives, false positives
and false negatives; the last row has the instances that are right, those that are wrong, and 0.
"""

import numpy as np

from fsel.linguistics.chunks import ChunkLabels, matched
from fsel.spec.results.scores import ClassScore, Details, Measures

BLOCKS = 256  # held-out units are pooled into blocks, and the bootstrap resamples those


def of_labels(
    gold: np.ndarray, predicted: np.ndarray, classes: int, block: np.ndarray | None = None
) -> np.ndarray:
    """(blocks, classes + 1, 3), for class codes or for the boolean rows of a multi-label task."""
    block, blocks = blocks_or_one(block, len(gold))
    right = gold == predicted
    if gold.ndim == 1:
        events = [
            (block[right], gold[right]),
            *((block[~right], y[~right]) for y in (predicted, gold)),
        ]
    else:
        places = map(np.nonzero, (gold & predicted, predicted & ~gold, gold & ~predicted))
        events, right = [(block[row], label) for row, label in places], right.all(axis=1)
    return _tally(events, right, classes, block, blocks)


def of_chunks(
    labels: ChunkLabels,
    gold: np.ndarray,
    predicted: np.ndarray,
    starts: np.ndarray,
    block: np.ndarray | None = None,
) -> np.ndarray:
    """The same over exact chunks, by kind. Accuracy is still over tokens."""
    block, blocks = blocks_or_one(block, len(gold))
    true, found = labels.chunks(gold, starts), labels.chunks(predicted, starts)
    hit, missed = matched(true, found), ~matched(found, true)
    picks = ((found, hit), (found, ~hit), (true, missed))
    events = [(block[chunks.first[mask]], chunks.kind[mask]) for chunks, mask in picks]
    return _tally(events, gold == predicted, len(labels.kinds), block, blocks)


def of_cells(
    true: np.ndarray, given: np.ndarray, row: np.ndarray, label: np.ndarray, shape: tuple[int, ...]
) -> np.ndarray:
    """The same for the cells (`row`, `label`) of multi-label data; all others are rightly empty.

    `given` has several predictions of them, and each of those is a block.
    """
    (n, classes), blocks = shape, len(given)
    places = [np.nonzero(cells) for cells in (given & true, given & ~true, true & ~given)]
    right = np.ones((blocks, n), bool)
    for block, cell in places[1:]:
        right[block, row[cell]] = False
    events = [(block, label[cell]) for block, cell in places]
    return _tally(events, right.ravel(), classes, np.repeat(np.arange(blocks), n), blocks)


def blocks_or_one(block: np.ndarray | None, rows: int) -> tuple[np.ndarray, int]:
    """Each row's block, and the number of blocks."""
    return (np.zeros(rows, np.int64), 1) if block is None else (block, BLOCKS)


def _tally(
    events: list[tuple[np.ndarray, np.ndarray]],
    right: np.ndarray,
    classes: int,
    block: np.ndarray,
    blocks: int,
) -> np.ndarray:
    tally = np.zeros((blocks, classes + 1, 3), np.int64)
    for column, (places, labels) in enumerate(events):
        counted = np.bincount(places * classes + labels, minlength=blocks * classes)
        tally[:, :classes, column] = counted.reshape(blocks, classes)
    tally[:, classes, :2] = np.bincount(2 * block + ~right, minlength=2 * blocks).reshape(-1, 2)
    return tally


def named(tally: np.ndarray, metric: str, average: str = "macro") -> np.ndarray:
    """One of the values of --metric. `average` is for plain f1."""
    if metric == "accuracy":
        return _percent(tally[..., -1, 0], tally[..., -1, :].sum(-1))
    if metric == "balanced-accuracy":  # the mean recall of the classes that have rows
        sizes = tally[..., :-1, 0] + tally[..., :-1, 2]
        return _percent(tally[..., :-1, 0], sizes).sum(-1) / np.maximum((sizes > 0).sum(-1), 1)
    return measures(tally, average if metric == "f1" else metric.removesuffix("-f1"))["f1"]


def measures(tally: np.ndarray, average: str) -> dict[str, np.ndarray]:
    """Percentages. `average` is macro, micro, positive (the second class) or none (each class)."""
    counts = tally[..., :-1, :]
    counts = {"micro": counts.sum(-2, keepdims=True), "positive": counts[..., 1:2, :]}.get(
        average, counts
    )
    hit, false, missed = np.moveaxis(counts, -1, 0)
    scores = {
        "precision": _percent(hit, hit + false),
        "recall": _percent(hit, hit + missed),
        "f1": _percent(2 * hit, 2 * hit + false + missed),
    }
    if average != "none":  # a class that is neither present nor predicted does not count
        met = np.maximum((hit + false + missed > 0).sum(-1), 1)
        scores = {name: values.sum(-1) / met for name, values in scores.items()}
    return {"accuracy": named(tally, "accuracy"), **scores}


def averaged(tally: np.ndarray, average: str) -> Measures:
    return Measures(**{name: float(value) for name, value in measures(tally, average).items()})


def details(tally: np.ndarray, names: list[str]) -> Details:
    scores = measures(tally, "none")
    per_class = [
        ClassScore(
            label=name,
            support=int(tally[c, 0] + tally[c, 2]),
            found=int(tally[c, :2].sum()),
            precision=float(scores["precision"][c]),
            recall=float(scores["recall"][c]),
            f1=float(scores["f1"][c]),
        )
        for c, name in enumerate(names)
    ]
    return Details(
        per_class=per_class, micro=averaged(tally, "micro"), macro=averaged(tally, "macro")
    )


def _percent(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return 100 * part / np.maximum(whole, 1)
