"""Which rows train and which are held out."""

import heapq
import math
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from fsel.evaluate import overlap
from fsel.evaluate.copies import first_copies
from fsel.evaluate.examples import Examples
from fsel.evaluate.units import Units
from fsel.models.data import Data
from fsel.runtime.errors import FselError
from fsel.runtime.progress import log
from fsel.spec.options.learning import Samples

# The protocols: where a fold comes from. A held-out split goes by its own name, test or dev.
RANDOM, GROUPED, SAMPLES, INNER, WHOLE = "random", "grouped", "samples", "inner", "all"
FORWARD = "forward"
INNER_FOLDS = 5
ENOUGH = 5000  # held-out rows outside the largest class; more would hardly steady a choice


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
    def can_split(self) -> bool:
        ids = self.units.ids[self.train]
        return bool((ids != ids[:1]).any())

    def split(self, data: Data, count: int, protocol: str = INNER) -> list[Fold]:
        """`count` folds of the training rows, with whole units and like shares of each class.

        Rows with times get forward folds. Only for tuning, where they allow none, others will do.
        """
        if self.units.times is not None:
            if forward := self._forward(self.units.times, count, protocol):
                return forward
            if protocol != INNER:
                raise FselError(
                    "No rows can be scored by a model of earlier ones: they all have one time, or "
                    "the same groups go on throughout. Leave out --time or --group."
                )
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
            # Sets of copies are dealt out first, so that single rows even the folds out.
            keys = (shuffled, -sizes, -strata) if self.units.stratified else (shuffled,)
            fold_of[np.lexsort(keys)] = np.arange(len(sizes)) % count
        numbers = np.full(len(rows), -1)
        numbers[rows] = fold_of[unit_of]
        return [self._holding_out(numbers == n, protocol, n) for n in range(count)]

    def for_tuning(self, data: Data, count: int = INNER_FOLDS) -> list[Fold]:
        """As many folds of the training rows as a choice needs; or their dev split, if any."""
        dev, rest = self.train & self.dev, self.train & ~self.dev
        if dev.any() and rest.any():
            return [self._holding_out(dev, INNER, 0)]
        folds = self.split(data, count)
        sizes = data.class_sizes(folds[0].test)
        return folds[: math.ceil(ENOUGH / max(int(sizes.sum() - sizes.max()), 1))]

    def _forward(self, times: np.ndarray, count: int, protocol: str) -> list[Fold]:
        """Each period but the first, held out from the rows before it. The latest comes first."""
        folds: list[Fold] = []
        periods = list(pairwise([*_period_starts(times[self.train], count), np.inf]))
        for start, end in reversed(periods):
            test = self.train & (times >= start) & (times < end)
            train = self.train & (times < start)
            if self.units.are_groups:
                train = self.units.apart_from(train, test)
            if (train := self.units.without_copies(train, test)).any():
                number = len(folds)
                folds.append(
                    replace(self, protocol=protocol, number=number, train=train, test=test)
                )
        if 0 < len(folds) < count and protocol != INNER:
            log.info("The rows' times allow only %d folds.", len(folds))
        return folds

    def _holding_out(self, test: np.ndarray, protocol: str, number: int) -> Fold:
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
        return [_on_held_out_split(examples, base)]
    if examples.times is not None:
        return base.split(examples.data, count, FORWARD)
    if not base.units.are_groups:
        overlap.note_copies(examples)
    sizes = examples.data.class_sizes(examples.training)
    if small := [c for c, n in zip(examples.classes, sizes, strict=True) if n < count]:
        log.info("Fewer rows than folds, so some folds lack them: %s.", ", ".join(small[:12]))
    folds = [] if base.units.are_groups else base.split(examples.data, count, RANDOM)
    if examples.groups is not None:
        by_group = replace(base, units=Units.of(examples, grouped=True))
        folds += by_group.split(examples.data, count, GROUPED)
    return folds


def _on_held_out_split(examples: Examples, base: Fold) -> Fold:
    test, units = ~examples.training, base.units
    originals = first_copies(examples.dataset, np.ones_like(test))
    overlap.warn_of_overlap(examples, originals)
    if not units.are_groups:  # held-out rows that copy each other are resampled as one
        _, first, own = np.unique(originals[test], return_index=True, return_inverse=True)
        ids = units.ids.copy()
        ids[test] = ids[test][first[own]]
        units = replace(units, ids=ids)
    return replace(base, protocol=examples.held_out, test=test, units=units)


def _period_starts(times: np.ndarray, count: int) -> np.ndarray:
    """Up to `count` times that cut the rows into about equal periods. None is the earliest."""
    distinct, sizes = np.unique(times, return_counts=True)
    earlier = np.cumsum(sizes)[:-1]  # the rows before each possible cut
    if len(earlier) <= count:
        return distinct[1:]
    wanted = np.arange(1, count + 1) * len(times) / (count + 1)
    return distinct[1:][np.unique([np.abs(earlier - each).argmin() for each in wanted])]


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
    if examples.times is not None:
        raise FselError(
            "--sample-size draws rows at random, and this dataset was made with --time."
        )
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
    if has_test:
        base = _on_held_out_split(examples, base)
    test = base.test if has_test else base.units.apart_from(training, numbers >= 0)
    if not test.any():
        raise FselError("The samples and their copies leave no rows to score. Lower --samples.")
    return [
        replace(base, protocol=SAMPLES, number=n, train=numbers == n, test=test)
        for n in range(count)
    ]
