"""Which rows train and which are held out."""

import heapq
import math
from dataclasses import dataclass, replace

import numpy as np

from fsel.evaluate.examples import Examples
from fsel.models.data import Data
from fsel.runtime.errors import FselError
from fsel.runtime.progress import log
from fsel.spec.options.learning import Samples

# The protocols: where a fold comes from. A held-out split goes by its own name, test or dev.
RANDOM, GROUPED, SAMPLES, INNER, WHOLE = "random", "grouped", "samples", "inner", "all"
INNER_FOLDS = 5
ENOUGH = 5000  # held-out rows outside the largest class; more would hardly steady a choice


@dataclass(frozen=True)
class Units:
    """What is held out and resampled as one: a row, a sentence or a group."""

    ids: np.ndarray  # of each row's unit
    are_groups: bool
    stratified: bool  # whether folds get like shares of each class
    copy_of: np.ndarray | None  # for each row, the first with its cells, where units leave copies

    @classmethod
    def of(cls, examples: Examples, grouped: bool) -> "Units":
        ids = examples.groups if grouped else examples.sentences
        instances = examples.dataset.instances
        return cls(
            np.arange(len(instances)) if ids is None else ids,
            grouped,
            not examples.sequence,
            instances["copy_of"].to_numpy() if "copy_of" in instances else None,
        )

    def without_copies(self, train: np.ndarray, test: np.ndarray) -> np.ndarray:
        """`train` without copies of held-out rows; unless most are, when repeating is the task."""
        if self.copy_of is None:
            return train
        apart = train & ~np.isin(self.copy_of, self.copy_of[test])
        return apart if 2 * apart.sum() >= train.sum() else train


@dataclass(frozen=True)
class Fold:
    """Two masks of rows. Every fold made from this one keeps its units and its rule for copies."""

    protocol: str
    number: int
    train: np.ndarray
    test: np.ndarray
    units: Units
    dev: np.ndarray  # the dataset's dev split
    seed: int

    @property
    def resampled_units(self) -> np.ndarray:
        """For each held-out row, the unit that the bootstrap draws it in."""
        if self.protocol == SAMPLES:  # they share their test rows, so the sample is the unit
            return np.full(int(self.test.sum()), self.number)
        return self.units.ids[self.test].astype(np.int64)

    @property
    def can_split(self) -> bool:
        ids = self.units.ids[self.train]
        return bool((ids != ids[:1]).any())

    def split(self, data: Data, count: int, protocol: str = INNER) -> list["Fold"]:
        """`count` folds of the training rows, with whole units and like shares of each class."""
        rows, grouped = self.train, self.units.are_groups
        _, unit_of, sizes = np.unique(self.units.ids[rows], return_inverse=True, return_counts=True)
        if len(sizes) < 2:
            raise FselError("There are too few rows, sentences or groups to hold any out.")
        if len(sizes) < count and protocol != INNER:
            log.info("There is only enough for %d folds.", len(sizes))
        count = min(count, len(sizes))
        strata = np.zeros(len(sizes), np.intp)
        if self.units.stratified and not data.multi_label:  # a group goes by its rarest class
            rarity = np.argsort(np.argsort(-data.class_sizes(rows), kind="stable"))
            np.maximum.at(strata, unit_of, rarity[data.y[rows]])
        shuffled = np.random.default_rng([self.seed, int(rows.sum())]).permutation(len(sizes))
        fold_of = np.empty(len(sizes), np.intp)
        if grouped:
            order = np.lexsort((shuffled, -sizes, -strata))
            fold_of[order] = _evenly(sizes[order], strata[order], count)
        else:
            fold_of[np.lexsort((shuffled, -strata))] = np.arange(len(sizes)) % count
        numbers = np.full(len(rows), -1)
        numbers[rows] = fold_of[unit_of]
        return [self._holding_out(numbers == n, protocol, n) for n in range(count)]

    def for_tuning(self, data: Data, count: int = INNER_FOLDS) -> list["Fold"]:
        """As many folds of the training rows as a choice needs; or their dev split, if any."""
        dev, rest = self.train & self.dev, self.train & ~self.dev
        if dev.any() and rest.any():
            return [replace(self, protocol=INNER, number=0, train=rest, test=dev)]
        folds = self.split(data, count)
        sizes = data.class_sizes(folds[0].test)
        return folds[: math.ceil(ENOUGH / max(int(sizes.sum() - sizes.max()), 1))]

    def _holding_out(self, test: np.ndarray, protocol: str, number: int) -> "Fold":
        train = self.units.without_copies(self.train & ~test, test)
        return replace(self, protocol=protocol, number=number, train=train, test=test)


def whole(examples: Examples) -> Fold:
    """Every row but the held-out split, with nothing held out.

    Its units are the groups, unless the task reports random and grouped folds side by side.
    """
    grouped = examples.groups is not None and not examples.dataset.recipe.both_protocols
    nothing, units = np.zeros_like(examples.training), Units.of(examples, grouped)
    return Fold(WHOLE, 0, examples.training, nothing, units, examples.split("dev"), examples.seed)


def outer(examples: Examples, count: int, samples: Samples | None = None) -> list[Fold]:
    """The folds that scores are reported on. The first protocol among them is the main one."""
    base = whole(examples)
    if samples and samples.sample_size:
        return _samples(examples, base, samples.sample_size, samples.samples)
    if not examples.training.all():
        _note_shared_groups(examples)
        return [replace(base, protocol=examples.held_out, test=~examples.training)]
    sizes = examples.data.class_sizes(examples.training)
    if small := [c for c, n in zip(examples.classes, sizes, strict=True) if n < count]:
        log.info("Fewer rows than folds, so some folds lack them: %s.", ", ".join(small[:12]))
    folds = [] if base.units.are_groups else base.split(examples.data, count, RANDOM)
    if examples.groups is not None:
        by_group = replace(base, units=Units.of(examples, grouped=True))
        folds += by_group.split(examples.data, count, GROUPED)
    return folds


def _note_shared_groups(examples: Examples) -> None:
    if (groups := examples.groups) is not None:
        shared = np.intersect1d(groups[examples.training], groups[~examples.training])
        if len(shared):
            note = "%d groups or texts are in the %s split too, which flatters the scores."
            log.warning(note, len(shared), examples.held_out)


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


def _samples(examples: Examples, base: Fold, size: int, count: int) -> list[Fold]:
    """Disjoint small training samples, all scored on the same other rows."""
    if examples.sequence or examples.data.multi_label or base.units.are_groups:
        raise FselError("--sample-size needs independent rows with one label each.")
    training = examples.training
    has_test, sizes = not training.all(), examples.data.class_sizes(training)
    room = int(sizes[sizes > 0].min() * (1 if has_test else 0.8)) // size
    if room < 1:
        raise FselError(
            f"The smallest class is too small for samples of {size}. Lower --sample-size."
        )
    if room < count:
        log.info("The smallest class has rows for only %d samples.", room)
    count = min(count, room)
    rng, numbers = np.random.default_rng(base.seed), np.full(len(training), -1)
    for label in np.flatnonzero(sizes):
        drawn = rng.permutation(np.flatnonzero(training & (examples.y == label)))[: size * count]
        numbers[drawn] = np.arange(len(drawn)) // size
    test = ~training if has_test else numbers < 0
    return [
        replace(base, protocol=SAMPLES, number=n, train=numbers == n, test=test)
        for n in range(count)
    ]
