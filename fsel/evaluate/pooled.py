"""Outcomes pooled over folds: the numbers that a run reports, and how far to trust them."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import starmap

import numpy as np

from fsel.evaluate import tallies
from fsel.evaluate.folds import SAMPLES, Fold
from fsel.evaluate.intervals import Blocks, Uncertainty, resampled
from fsel.evaluate.metrics import Scorer
from fsel.evaluate.points import Outcome, Point
from fsel.runtime.errors import FselError
from fsel.spec.results.runs import PointScore
from fsel.spec.results.scores import Details, Difference, Estimate

# These were set by simulation: see docs/statistics.md.
PROBE_SHARE = 0.3  # of the variance of what a probe changes, which is added to a score's
AUC_PROBE_SHARE = 0.6  # a rank moves a little where a label flips whole, so it shows less
GAIN_DOUBT = 0.5  # the gain may be too low by this share of its standard error, or of itself
SWAP_SHARE = 0.25  # of the rows that another feature changes, by which it moves the score


@dataclass(frozen=True)
class Pooled:
    """A point on the folds of one protocol."""

    scorer: Scorer
    point: Point
    folds: Sequence[Fold]
    outcomes: Sequence[Outcome]
    blocks: Blocks
    probed: Sequence[tuple[Fold, Outcome]] = ()  # see probes.py
    # Each has the folds' outcomes with one C that `train` may well choose.
    contenders: Sequence[Sequence[Outcome]] = ()

    @cached_property
    def score(self) -> float:
        return float(self.scorer.value(self._sums[0].sum(axis=0)))

    @property
    def features(self) -> float:
        return statistics.mean(outcome.features for outcome in self.outcomes)

    @property
    def attributes(self) -> float | None:
        counts = [each.attributes for each in self.outcomes if each.attributes is not None]
        return statistics.mean(counts) if counts else None

    @property
    def n_weights(self) -> float | None:
        counts = [each.n_weights for each in self.outcomes if each.n_weights is not None]
        return statistics.mean(counts) if counts else None

    @property
    def count(self) -> float:
        """Its size in what k counts, or in weights."""
        if self.point.counts_weights and self.n_weights is not None:
            return self.n_weights
        return self.features if self.attributes is None else self.attributes

    @cached_property
    def by_fold(self) -> dict[str, np.ndarray]:
        measures = tallies.measures(self._tallies, self.scorer.average)
        sums = self._sums[1]  # AUC has none for a fold whose rows are all of one class
        return measures | {
            "score": np.where(sums.any(axis=(1, 2)), self.scorer.value(sums), np.nan)
        }

    @cached_property
    def uncertainty(self) -> Uncertainty:
        """The luck of the held-out rows, and that of the training rows."""
        scores = self._resampled(self._sums[0], self.blocks.used_by(self.folds))
        own = Uncertainty(
            _errors(scores, self.blocks.units),
            self.blocks.units,
            self.scorer.effective_rows(self._tally),
            bias=float(scores.mean()) - self.score,
            further_variance=self.scorer.unseen_variance(self._tally)
            * self.score
            * (100 - self.score),
            shares=self.scorer.shares(self._tally),
        )
        if self.folds[0].protocol == SAMPLES:
            units = len(self.folds)
            by_sample = _errors(self._resampled(self._sums[1], np.arange(units), 1), units)
            return replace(own, errors=own.errors + by_sample, units=units)
        return self._with_probes(own) if self.probed else own

    def estimate(self) -> Estimate:
        scorer, several = self.scorer, len(self.outcomes) > 1
        scored = self.by_fold["score"][~np.isnan(self.by_fold["score"])]
        if not len(scored):
            raise FselError(
                "AUC needs held-out rows of two classes in one fold. Use fewer --folds."
            )
        low, high = self.uncertainty.around(self.score)
        return Estimate(
            **tallies.averaged(self._tally, scorer.average),
            features=self.features,
            attributes=self.attributes,
            n_weights=self.n_weights,
            counts_weights=self.point.counts_weights,
            spread=float(scored.std(ddof=1)) if len(scored) > 1 else None,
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

    def point_score(self, grouped: Pooled | None = None) -> PointScore:
        """`grouped` is the same point on grouped folds, where those are a second protocol."""
        second = grouped.estimate() if grouped else None
        return PointScore(**self.point.setting, **vars(self.estimate()), grouped=second)

    def versus(self, other: Pooled) -> Difference:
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
            sums = self._sums_of(fold, outcome)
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

    def _sums_of(self, fold: Fold, outcome: Outcome) -> np.ndarray:
        return self.scorer.sums(fold.test, outcome, self.blocks.of_row[fold.test])

    def _resampled(self, sums: np.ndarray, used: np.ndarray, stream: int = 0) -> np.ndarray:
        return self.scorer.value(resampled(self.scorer.essence(sums), used, stream))

    def _with_probes(self, plain: Uncertainty) -> Uncertainty:
        """Add what follows from how the probes differ from the folds on the same held-out rows."""
        probes = [probe for probe, _ in self.probed]
        rows = np.logical_or.reduce([probe.test for probe in probes])
        parts = [(fold, outcome) for fold, outcome in self._parts if (fold.test & rows).any()]
        own, theirs = (
            sum(starmap(self._sums_of, some), np.zeros(())) for some in (parts, self.probed)
        )
        used = self.blocks.used_by(probes)
        changes = _errors(
            self._resampled(own, used, 1) - self._resampled(theirs, used, 1), len(used)
        )
        rise = float(self.scorer.value(own.sum(axis=0)) - self.scorer.value(theirs.sum(axis=0)))
        stretch = _stretch(probes, [fold for fold, _ in parts])
        # In a small set it is luck which features get in, and that does not even out over rows.
        share = rows.sum() / sum(fold.test.sum() for fold in self.folds)
        changed = float(changes.var() * plain.rows * share) / 100  # percent of the rows
        swaps = (SWAP_SHARE * changed) ** 2 / max(self.count, 1) if not self.point.keeps_all else 0
        probe_share = AUC_PROBE_SHARE if self.scorer.needs_probabilities else PROBE_SHARE
        doubt = GAIN_DOUBT * stretch * float(np.clip(rise, 0, changes.std()))
        return replace(
            plain,
            errors=plain.errors + max(math.sqrt(probe_share), stretch) * changes,
            gain=stretch * max(rise, 0),
            further_variance=plain.further_variance + swaps,
            headroom=doubt + self._lost_in_tuning(),
        )

    def _lost_in_tuning(self) -> float:
        """The folds tune on half the rows. With all of them, `train` may find a better C."""
        held_out = [fold.test for fold in self.folds]
        scores = [
            self.scorer.score_of(list(zip(held_out, each, strict=True))) for each in self.contenders
        ]
        return max([self.score, *scores]) - self.score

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


def _errors(scores: np.ndarray, units: float) -> np.ndarray:
    """From bootstrap samples of a score. Those of few units vary too little."""
    return (scores - scores.mean()) * math.sqrt(units / (units - 1) if units >= 2 else 2)


def _stretch(probes: Sequence[Fold], folds: Sequence[Fold]) -> float:
    """The gain from the folds' training rows to all rows, over that from the probes' to theirs.

    Scores are taken to rise with the logarithm of the number of rows.
    """
    few, most = (statistics.mean(math.log(f.train.sum()) for f in some) for some in (probes, folds))
    return (math.log((folds[0].train | folds[0].test).sum()) - most) / (most - few)
