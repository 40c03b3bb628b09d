"""Which rows train and which are held out."""

import heapq
from dataclasses import dataclass

import numpy as np

from fsel.evaluate.examples import Examples
from fsel.runtime.errors import FselError
from fsel.runtime.progress import log
from fsel.spec.options import Folds

RANDOM, GROUPED, TEST, SAMPLES, INNER = "random", "grouped", "test", "samples", "inner"
INNER_FOLDS = 5
ENOUGH = 5000  # held-out rows outside the largest class; more would hardly steady a choice


@dataclass(frozen=True)
class Fold:
    protocol: str
    number: int
    train: np.ndarray  # masks
    test: np.ndarray


def outer(examples: Examples, options: Folds) -> list[Fold]:
    """The folds that scores are reported on. The first protocol among them is the main one."""
    if options.sample_size:
        return _samples(examples, options.sample_size, options.samples)
    if not examples.training.all():
        _note_shared_groups(examples)
        return [Fold(TEST, 0, examples.training, ~examples.training)]
    sizes = examples.data.class_sizes(examples.training)
    if small := [c for c, n in zip(examples.classes, sizes, strict=True) if n < options.folds]:
        log.info("Fewer rows than folds, so some folds lack them: %s.", ", ".join(small[:12]))
    protocols = [GROUPED if is_grouped(examples) else RANDOM]
    if examples.groups is not None and not is_grouped(examples):
        protocols.append(GROUPED)
    return [
        fold
        for protocol in protocols
        for fold in cross(examples, examples.training, options.folds, protocol == GROUPED, protocol)
    ]


def _note_shared_groups(examples: Examples) -> None:
    if (groups := examples.groups) is not None:
        shared = np.intersect1d(groups[examples.training], groups[~examples.training])
        if len(shared):
            log.warning("%d groups or texts are in the test split too: it flatters.", len(shared))


def is_grouped(examples: Examples) -> bool:
    """Groups bind the main folds, unless the task reports random and grouped side by side."""
    return examples.groups is not None and not examples.dataset.recipe.get("both_protocols")


def inner(
    examples: Examples, rows: np.ndarray, grouped: bool, count: int = INNER_FOLDS
) -> list[Fold]:
    """Folds within `rows`, to tune on: the dev split if they have one."""
    dev = examples.split("dev") & rows
    if dev.any() and (rows & ~dev).any():
        return [Fold(INNER, 0, rows & ~dev, dev)]
    folds = cross(examples, rows, count, grouped, INNER)
    sizes = examples.data.class_sizes(folds[0].test)
    return folds[: -(-ENOUGH // max(int(sizes.sum() - sizes.max()), 1))]


def cross(
    examples: Examples, rows: np.ndarray, count: int, grouped: bool, protocol: str
) -> list[Fold]:
    """`count` folds of `rows`, with whole sentences or groups and like shares of each class."""
    _, unit_of, sizes = np.unique(
        examples.units(grouped)[rows], return_inverse=True, return_counts=True
    )
    if len(sizes) < 2:
        raise FselError("There are too few rows, sentences or groups to hold any out.")
    if len(sizes) < count and protocol != INNER:
        log.info("There is only enough for %d folds.", len(sizes))
    count = min(count, len(sizes))
    strata = np.zeros(len(sizes), np.intp)
    if (
        not examples.data.multi_label and not examples.sequence
    ):  # a group goes by the rarest class in it
        rarity = np.argsort(np.argsort(-examples.data.class_sizes(rows), kind="stable"))
        np.maximum.at(strata, unit_of, rarity[examples.y[rows]])
    rng = np.random.default_rng([examples.seed, int(rows.sum())])
    order = np.lexsort((rng.permutation(len(sizes)), -sizes * grouped, -strata))
    fold_of = np.empty(len(sizes), np.intp)
    fold_of[order] = (
        _evenly(sizes[order], strata[order], count) if grouped else np.arange(len(order)) % count
    )
    numbers = np.full(len(rows), -1)
    numbers[rows] = fold_of[unit_of]
    tests = (numbers == n for n in range(count))
    return [
        Fold(protocol, n, _apart(examples, rows & ~test, test), test)
        for n, test in enumerate(tests)
    ]


def _apart(examples: Examples, train: np.ndarray, test: np.ndarray) -> np.ndarray:
    """`train` without copies of held-out texts; unless most are, when repeating is the task."""
    if "copy_of" not in examples.dataset.instances:
        return train
    originals = examples.dataset.instances["copy_of"].to_numpy()
    apart = train & ~np.isin(originals, originals[test])
    return apart if 2 * apart.sum() >= train.sum() else train


def _evenly(sizes: np.ndarray, strata: np.ndarray, count: int) -> list[int]:
    """Give each group to the fold that has least of its stratum, and then least of all."""
    heap, current, chosen = [(0, 0, fold) for fold in range(count)], None, []
    for size, stratum in zip(sizes.tolist(), strata.tolist(), strict=True):
        if stratum != current:
            heap, current = sorted((0, total, fold) for _, total, fold in heap), stratum
        within, total, fold = heap[0]
        heapq.heapreplace(heap, (within + size, total + size, fold))
        chosen.append(fold)
    return chosen


def _samples(examples: Examples, size: int, count: int) -> list[Fold]:
    """Disjoint small training samples, all scored on the same other rows."""
    if examples.sequence or examples.data.multi_label or is_grouped(examples):
        raise FselError("--sample-size needs independent rows with one label each.")
    has_test = not examples.training.all()
    sizes = examples.data.class_sizes(examples.training)
    room = int(sizes[sizes > 0].min() * (1 if has_test else 0.8)) // size
    if room < 1:
        raise FselError(
            f"The smallest class is too small for samples of {size}. Lower --sample-size."
        )
    if room < count:
        log.info("The smallest class has rows for only %d samples.", room)
    count = min(count, room)
    rng, numbers = np.random.default_rng(examples.seed), np.full(len(examples.y), -1)
    for label in np.flatnonzero(sizes):
        drawn = rng.permutation(np.flatnonzero(examples.training & (examples.y == label)))[
            : size * count
        ]
        numbers[drawn] = np.arange(len(drawn)) // size
    test = ~examples.training if has_test else numbers < 0
    return [Fold(SAMPLES, n, numbers == n, test) for n in range(count)]
