"""Which rows train and which are held out."""

import heapq
from dataclasses import dataclass

import numpy as np

from fsel.evaluate.task import Task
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


def outer(task: Task, options: Folds) -> list[Fold]:
    """The folds that scores are reported on. The first protocol among them is the main one."""
    if options.sample_size:
        return _samples(task, options.sample_size, options.samples)
    if not task.training.all():
        _note_shared_groups(task)
        return [Fold(TEST, 0, task.training, ~task.training)]
    sizes = task.data.class_sizes(task.training)
    if small := [c for c, n in zip(task.classes, sizes, strict=True) if n < options.folds]:
        log.info("Fewer rows than folds, so some folds lack them: %s.", ", ".join(small[:12]))
    protocols = [GROUPED if is_grouped(task) else RANDOM]
    if task.groups is not None and not is_grouped(task):
        protocols.append(GROUPED)
    return [
        fold
        for protocol in protocols
        for fold in cross(task, task.training, options.folds, protocol == GROUPED, protocol)
    ]


def _note_shared_groups(task: Task) -> None:
    if (groups := task.groups) is not None:
        shared = np.intersect1d(groups[task.training], groups[~task.training])
        if len(shared):
            log.warning("%d groups or texts are in the test split too: it flatters.", len(shared))


def is_grouped(task: Task) -> bool:
    """Groups bind the main folds, unless the task reports random and grouped side by side."""
    return task.groups is not None and not task.dataset.recipe.get("both_protocols")


def inner(task: Task, rows: np.ndarray, grouped: bool, count: int = INNER_FOLDS) -> list[Fold]:
    """Folds within `rows`, to tune on: the dev split if they have one."""
    dev = task.split("dev") & rows
    if dev.any() and (rows & ~dev).any():
        return [Fold(INNER, 0, rows & ~dev, dev)]
    folds = cross(task, rows, count, grouped, INNER)
    sizes = task.data.class_sizes(folds[0].test)
    return folds[: -(-ENOUGH // max(int(sizes.sum() - sizes.max()), 1))]


def cross(task: Task, rows: np.ndarray, count: int, grouped: bool, protocol: str) -> list[Fold]:
    """`count` folds of `rows`, with whole sentences or groups and like shares of each class."""
    _, unit_of, sizes = np.unique(
        task.units(grouped)[rows], return_inverse=True, return_counts=True
    )
    if len(sizes) < 2:
        raise FselError("There are too few rows, sentences or groups to hold any out.")
    if len(sizes) < count and protocol != INNER:
        log.info("There is only enough for %d folds.", len(sizes))
    count = min(count, len(sizes))
    strata = np.zeros(len(sizes), np.intp)
    if not task.data.any_of and not task.sequence:  # a group goes by the rarest class in it
        rarity = np.argsort(np.argsort(-task.data.class_sizes(rows), kind="stable"))
        np.maximum.at(strata, unit_of, rarity[task.y[rows]])
    rng = np.random.default_rng([task.seed, int(rows.sum())])
    order = np.lexsort((rng.permutation(len(sizes)), -sizes * grouped, -strata))
    fold_of = np.empty(len(sizes), np.intp)
    fold_of[order] = (
        _evenly(sizes[order], strata[order], count) if grouped else np.arange(len(order)) % count
    )
    numbers = np.full(len(rows), -1)
    numbers[rows] = fold_of[unit_of]
    tests = (numbers == n for n in range(count))
    return [
        Fold(protocol, n, _apart(task, rows & ~test, test), test) for n, test in enumerate(tests)
    ]


def _apart(task: Task, train: np.ndarray, test: np.ndarray) -> np.ndarray:
    """`train` without copies of held-out texts; unless most are, when repeating is the task."""
    if "copy_of" not in task.dataset.instances:
        return train
    originals = task.dataset.instances["copy_of"].to_numpy()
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


def _samples(task: Task, size: int, count: int) -> list[Fold]:
    """Disjoint small training samples, all scored on the same other rows."""
    if task.sequence or task.data.any_of or is_grouped(task):
        raise FselError("--sample-size needs independent rows with one label each.")
    has_test = not task.training.all()
    sizes = task.data.class_sizes(task.training)
    room = int(sizes[sizes > 0].min() * (1 if has_test else 0.8)) // size
    if room < 1:
        raise FselError(
            f"The smallest class is too small for samples of {size}. Lower --sample-size."
        )
    if room < count:
        log.info("The smallest class has rows for only %d samples.", room)
    count = min(count, room)
    rng, numbers = np.random.default_rng(task.seed), np.full(len(task.y), -1)
    for label in np.flatnonzero(sizes):
        drawn = rng.permutation(np.flatnonzero(task.training & (task.y == label)))[: size * count]
        numbers[drawn] = np.arange(len(drawn)) // size
    test = ~task.training if has_test else numbers < 0
    return [Fold(SAMPLES, n, numbers == n, test) for n in range(count)]
