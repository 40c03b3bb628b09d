"""Outcomes pooled over folds: the numbers that a run reports, and how far to trust them."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fsel.evaluate import tallies
from fsel.evaluate.folds import GROUPED, INNER, RANDOM, SAMPLES, Fold
from fsel.evaluate.intervals import Uncertainty, resampled
from fsel.evaluate.metrics import Scorer
from fsel.evaluate.points import Outcome, Point
from fsel.spec.results.runs import PointScore
from fsel.spec.results.scores import Details, Difference, Estimate

# How much of the variance of what a probe changes is added to a score's: see docs/statistics.md.
PROBE_SHARE = 0.3


@dataclass(frozen=True)
class Pooled:
    """A point on the folds of one protocol."""

    scorer: Scorer
    point: Point
    folds: Sequence[Fold]
    outcomes: Sequence[Outcome]
    # In a cross-validation: the point on a fold that trains on half the rows.
    probe: tuple[Fold, Outcome] | None = None

    @cached_property
    def score(self) -> float:
        return float(self.scorer.value(self._sums[0].sum(axis=0)))

    @property
    def features(self) -> float:
        mean = sum(outcome.features for outcome in self.outcomes) / len(self.outcomes)
        return int(mean) if mean.is_integer() else mean

    @cached_property
    def by_fold(self) -> dict[str, np.ndarray]:
        measures = tallies.measures(self._tallies, self.scorer.average)
        return measures | {"score": self.scorer.value(self._sums[1])}

    @cached_property
    def uncertainty(self) -> Uncertainty:
        """The luck of the held-out rows, and that of the training rows."""
        sizes = np.bincount(np.concatenate([_blocks(fold) for fold in self.folds]))
        errors, units = self._errors(self._sums[0], np.flatnonzero(sizes)), _effective(sizes)
        protocol, gain = self.folds[0].protocol, 0.0
        if self.probe:
            changes, gain = self._probed(*self.probe)
            errors = errors + math.sqrt(PROBE_SHARE) * changes
        elif protocol in (RANDOM, GROUPED, INNER) and len(self.folds) > 1:
            errors = errors * math.sqrt(2)  # the most that the folds' shared rows can add
        elif protocol == SAMPLES:
            samples = np.arange(len(self.folds))
            errors, units = errors + self._errors(self._sums[1], samples, 1), len(samples)
        return Uncertainty(errors, units, self.scorer.effective_rows(self._tally), gain)

    def estimate(self) -> Estimate:
        scorer, several = self.scorer, len(self.outcomes) > 1
        low, high = self.uncertainty.around(self.score)
        return Estimate(
            **tallies.averaged(self._tally, scorer.average),
            features=self.features,
            spread=float(self.by_fold["score"].std(ddof=1)) if several else None,
            low=low,
            high=high,
            overlap=self._overlap() if several else None,
            micro_f1=float(tallies.named(self._tally, "micro-f1")),
            macro_f1=float(tallies.named(self._tally, "macro-f1")),
            balanced_accuracy=(
                float(tallies.named(self._tally, "balanced-accuracy"))
                if scorer.has_classes
                else None
            ),
            auc=self.score if scorer.needs_probabilities else None,
            refit_C=statistics.mode(outcome.C for outcome in self.outcomes),
        )

    def point_score(self, grouped: "Pooled | None" = None) -> PointScore:
        """`grouped` is the same point on grouped folds, where those are a second protocol."""
        second = grouped.estimate() if grouped else None
        return PointScore(**self.point.setting, **vars(self.estimate()), grouped=second)

    def versus(self, other: "Pooled") -> Difference:
        """This score minus the other's, on the same held-out rows."""
        return (self.uncertainty - other.uncertainty).paired(self.score - other.score)

    def details(self) -> Details:
        examples = self.scorer.examples
        details = tallies.details(self._tally, self.scorer.names)
        if examples.data.multi_label:
            return details
        n = len(examples.labels)
        pairs = [examples.y[fold.test] * n + outcome.predicted for fold, outcome in self._parts]
        confusion = np.bincount(np.concatenate(pairs), minlength=n * n).reshape(n, n)
        return replace(details, confusion=confusion.tolist())

    @property
    def _parts(self) -> list[tuple[Fold, Outcome]]:
        return list(zip(self.folds, self.outcomes, strict=True))

    @cached_property
    def _sums(self) -> tuple[np.ndarray, np.ndarray]:
        """By block of units, and by fold. Each fold's own is too large to keep for many classes."""
        by_block, by_fold = 0, []
        for fold, outcome in self._parts:
            sums = self.scorer.sums(fold.test, outcome, _blocks(fold))
            by_block = sums + by_block
            by_fold.append(sums.sum(axis=0))
        return np.asarray(by_block), np.array(by_fold)

    @cached_property
    def _tallies(self) -> np.ndarray:
        """By fold."""
        if not self.scorer.needs_probabilities:
            return self._sums[1]
        return np.array([self.scorer.tally(f.test, o.predicted)[0] for f, o in self._parts])

    @property
    def _tally(self) -> np.ndarray:
        return self._tallies.sum(axis=0)

    def _errors(self, sums: np.ndarray, used: np.ndarray, stream: int = 0) -> np.ndarray:
        scores = self.scorer.value(resampled(self.scorer.essence(sums), used, stream))
        return (scores - scores.mean()) * math.sqrt(len(used) / max(len(used) - 1, 1))

    def _probed(self, probe: Fold, outcome: Outcome) -> tuple[np.ndarray, float]:
        """From the difference between the probe's score and the folds' on its rows: its errors,
        and the gain from training on all rows, if scores rise with the logarithm of the rows."""
        blocks = _blocks(probe)
        within = [(f, o) for f, o in self._parts if (f.test & probe.test).any()]
        own = np.sum([self.scorer.sums(f.test, o, _blocks(f)) for f, o in within], axis=0)
        used = np.flatnonzero(np.bincount(blocks))
        theirs = self.scorer.sums(probe.test, outcome, blocks)
        rise = float(self.scorer.value(own.sum(axis=0)) - self.scorer.value(theirs.sum(axis=0)))
        fold = self.folds[0]
        half, most, every = np.log(
            [r.sum() for r in (probe.train, fold.train, fold.train | fold.test)]
        )
        changes = self._errors(theirs, used, 1) - self._errors(own, used, 1)
        return changes, float(max(rise, 0) * (every - most) / (most - half))

    def _overlap(self) -> float | None:
        """The share of one fold's features that another fold keeps too, on average."""
        kept = [o.selection.columns for o in self.outcomes if o.selection]
        if not (total := sum(map(len, kept))):
            return None
        times = np.bincount(np.concatenate(kept))
        return float((times * (times - 1)).sum() / (total * (len(kept) - 1)))


def point_scores(by_protocol: dict[str, list[Pooled]]) -> list[PointScore]:
    """Each point's scores under the main protocol, with those under the second if there is one."""
    return [main.point_score(*second) for main, *second in zip(*by_protocol.values(), strict=True)]


def _blocks(fold: Fold) -> np.ndarray:
    """For each held-out row, the block that the bootstrap draws it in."""
    return fold.resampled_units % tallies.BLOCKS


def _effective(sizes: np.ndarray) -> float:
    """As how many equal blocks these count."""
    return float(sizes.sum() ** 2 / np.square(sizes).sum())
