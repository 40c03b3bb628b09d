"""Scoring predictions by the run's metric."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fsel.evaluate import auc, tallies
from fsel.evaluate.examples import Examples
from fsel.evaluate.points import Outcome
from fsel.evaluate.shares import Shares
from fsel.linguistics.chunks import ChunkLabels
from fsel.runtime.errors import FselError

AUC, BALANCED = "auc", "balanced-accuracy"


@dataclass(frozen=True)
class Scorer:
    """How the predictions for some examples are scored.

    Its methods take a mask of `rows`, and may take for each of those the `block` that it counts in.
    """

    examples: Examples
    metric: str

    def __post_init__(self) -> None:
        if self.metric == AUC and self.examples.sequence:
            raise FselError("--metric auc is not for sentences, whose labels are chosen together.")
        if self.metric == BALANCED and not self.has_classes:
            raise FselError(
                f"--metric {BALANCED} needs one class a row. For chunks and for multi-label data, "
                "macro-f1 gives each label the same weight."
            )

    @property
    def has_classes(self) -> bool:
        """Whether each row is scored by its one class."""
        return not (self._chunks or self.examples.data.multi_label)

    @property
    def needs_probabilities(self) -> bool:
        return self.metric == AUC

    @property
    def average(self) -> str:
        """How precision, recall and plain `f1` join the classes."""
        if self._chunks:
            return "micro"
        return "positive" if self.examples.binary else "macro"

    @property
    def names(self) -> list[str]:
        return self._chunks.kinds if self._chunks else self.examples.labels

    def tally(
        self, rows: np.ndarray, predicted: np.ndarray, block: np.ndarray | None = None
    ) -> np.ndarray:
        examples, gold = self.examples, self.examples.y[rows]
        if self._chunks:
            return tallies.of_chunks(self._chunks, gold, predicted, examples.starts(rows), block)
        return tallies.of_labels(gold, predicted, len(examples.labels), block)

    def sums(
        self, rows: np.ndarray, outcome: Outcome, block: np.ndarray | None = None
    ) -> np.ndarray:
        """What the metric is computed from, by block: a tally, or for AUC the rows' placements."""
        if self.metric != AUC:
            return self.tally(rows, outcome.predicted, block)
        assert outcome.log_proba is not None
        y, scores = self.examples.y[rows], outcome.log_proba
        gold = y[:, : scores.shape[1]] if y.ndim == 2 else y[:, None] == np.arange(scores.shape[1])
        if self.examples.binary:
            gold, scores = gold[:, 1:], np.diff(scores, axis=1)
        return auc.placements(gold, scores, *tallies.blocks_or_one(block, len(gold)))

    def value(self, sums: np.ndarray) -> np.ndarray:
        """The metric, from `sums` that are added up over their blocks."""
        return auc.area(sums) if self.metric == AUC else self.of_counts(sums)

    def essence(self, sums: np.ndarray) -> np.ndarray:
        """Without what `value` does not read, which for many classes is slow to resample."""
        return sums[:, -1:] if self.metric == "accuracy" else sums

    def of_counts(self, tally: np.ndarray) -> np.ndarray:
        """The same from a tally. A tally says nothing of AUC, so micro-f1 stands in for that."""
        metric = "micro-f1" if self.metric == AUC else self.metric
        return tallies.named(tally, metric, self.average)

    def score_of(self, parts: Sequence[tuple[np.ndarray, Outcome]]) -> float:
        """The metric over several sets of rows, each with what was predicted for it."""
        return float(self.value(np.sum([self.sums(*part)[0] for part in parts], axis=0)))

    def effective_rows(self, tally: np.ndarray) -> float:
        """The score is about as uncertain as a share of this many independent rows."""
        sizes = self._averaged_over(tally)
        return float(len(sizes) ** 2 / (1 / sizes).sum())

    def shares(self, tally: np.ndarray) -> Shares | None:
        """What an F or a balanced accuracy is the mean of."""
        is_f, counts = self.metric.endswith("f1"), self._counts(tally)
        sizes = counts.sum(axis=1) if is_f else counts[:, 0] + counts[:, 2]
        if self.metric in (AUC, "accuracy") or not sizes.any():
            return None
        return Shares(counts[sizes > 0, 0] / sizes[sizes > 0], sizes[sizes > 0], is_f)

    def unseen_variance(self, tally: np.ndarray) -> float:
        """What resampling misses in a mean of classes' AUCs: one or two rows always score alike.

        It is a multiple of the variance of a single row. The factor was set by simulation.
        """
        sizes = self._averaged_over(tally)
        if self.metric != AUC or len(sizes) == 1:
            return 0.0
        return float(2 * np.square(1 / (sizes + 1) / len(sizes)).sum())

    def _counts(self, tally: np.ndarray) -> np.ndarray:
        """The tally's rows for the classes that the metric is the mean of."""
        average = self.average if self.metric == "f1" else self.metric.removesuffix("-f1")
        if average == "micro":
            return tally[:-1].sum(axis=0, keepdims=True)
        return tally[1:2] if average == "positive" else tally[:-1]

    def _averaged_over(self, tally: np.ndarray) -> np.ndarray:
        """The sizes of the sets of rows whose scores the metric is the mean of."""
        counts = self._counts(tally)
        sizes = tally[-1:].sum(axis=1) if self.metric == "accuracy" else counts[:, 0] + counts[:, 2]
        return sizes[sizes > 0] if sizes.any() else np.ones(1)

    @cached_property
    def _chunks(self) -> ChunkLabels | None:
        if not self.examples.dataset.recipe.has_chunks:
            return None
        return ChunkLabels(self.examples.labels, merge_np_kinds=True)
