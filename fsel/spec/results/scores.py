"""The scores that runs and `score` report, all in percent."""

from dataclasses import field

from fsel.spec.record import Record

MEASURES = ("accuracy", "precision", "recall", "f1")


class Measures(Record):
    accuracy: float
    precision: float
    recall: float
    f1: float


class ClassScore(Record):
    """The scores of one class: `support` rows have it, and `found` rows were given it."""

    label: str = field(metadata={"key": "class"})
    support: int
    found: int
    precision: float
    recall: float
    f1: float


class Details(Record):
    """The scores by class, both averages, and a confusion matrix with a row per true class."""

    per_class: list[ClassScore]
    micro: Measures
    macro: Measures
    confusion: list[list[int]] | None = None


class Estimate(Measures):
    """Scores pooled over folds.

    `low` and `high` are the 95% interval of the run's metric, and `spread` its standard deviation
    across folds. `overlap` is the share of their features that two folds have in common, and
    `refit_C` the classifier's commonest C. `auc` is there only where it is the metric, and
    the number of `attributes` only under `--by attribute`. A CRF has `n_weights` that are not zero,
    which the JSON calls `weights`.
    """

    features: float
    spread: float | None
    low: float
    high: float
    overlap: float | None = field(metadata={"key": "stability"})
    micro_f1: float | None = field(default=None, metadata={"key": "micro-f1"})
    macro_f1: float | None = field(default=None, metadata={"key": "macro-f1"})
    balanced_accuracy: float | None = field(default=None, metadata={"key": "balanced-accuracy"})
    auc: float | None = None
    refit_C: float | None = None
    attributes: float | None = None
    n_weights: float | None = field(default=None, metadata={"key": "weights"})
    counts_weights: bool = False  # whether those are what was limited or swept

    @property
    def count(self) -> float:
        """The size in what k counts, or in weights."""
        if self.counts_weights and self.n_weights is not None:
            return self.n_weights
        return self.features if self.attributes is None else self.attributes

    @property
    def unit(self) -> str:
        """What `count` counts."""
        if self.counts_weights:
            return "weight"
        return "feature" if self.attributes is None else "attribute"


class Difference(Record):
    """One score minus another on the same rows, with its 95% interval and two-sided p-value."""

    difference: float
    low: float
    high: float
    p: float


class Scores(Details, Measures):
    """Predicted labels against true ones. For chunks: how many are true, found and correct."""

    tokens: int
    phrases: int | None = None
    found: int | None = None
    correct: int | None = None
