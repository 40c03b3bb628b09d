"""The results of the commands that select and fit. Each is recorded in the store as a run."""

from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from typing import Any, Protocol, Self

lazy import polars as pl
lazy from matplotlib.figure import Figure

from fsel.spec.record import Record
from fsel.spec.registry import load
from fsel.spec.results.scores import Details, Difference, Estimate


class Setting(Record):
    """A classifier on the features that a method keeps at a size."""

    model: str
    method: str
    size: str


class PointScore(Estimate, Setting):
    """A setting's scores; and those on grouped folds, where a dataset reports both kinds."""

    grouped: Estimate | None = None


class Heading(Record):
    """What a run was about. Only the test split has the `unseen` labels."""

    dataset: str
    instances: int
    columns: int
    classes: list[str]
    unseen: list[str]
    positive: str | None


class Tables(Protocol):
    def frame(self, table: str) -> pl.DataFrame: ...


class Run(Heading):
    """A recorded run. Its number is None if the store could not be written to."""

    run: int | None
    tables: Tables | None = field(default=None, metadata={"key": None})

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_json, (dict(self),)  # without the tables, which hold the dataset

    def __copy__(self, _: object = None) -> Self:
        return replace(self)  # with its tables, which never change

    __deepcopy__ = __copy__

    def plot(self) -> Figure:
        """A Matplotlib figure: a sweep's curves, the compared models, or the kept features' effects."""
        return load("fsel.report.figures:figure")(self)

    def table_rows(self) -> Sequence[Record]:
        """The rows of the table that the command prints."""
        return [self]

    @property
    def points(self) -> pl.DataFrame:
        """The printed table: a sweep's points, the models compared, or the methods tuned."""
        plain = [
            {key: value for key, value in row.items() if not isinstance(value, list | dict)}
            for row in self.table_rows()
        ]
        return pl.DataFrame(plain, infer_schema_length=None)

    @property
    def results(self) -> pl.DataFrame:
        """The scores on each fold."""
        return self._frame("results")

    @property
    def selections(self) -> pl.DataFrame:
        """The features kept on each fold, by rank."""
        return self._frame("selections")

    @property
    def stability(self) -> pl.DataFrame:
        """How many folds chose each feature, and its mean rank where it was chosen."""
        return self._frame("stability")

    @property
    def weights(self) -> pl.DataFrame:
        """The weights of each linear model. The row with a null feature is the intercept."""
        return self._frame("weights")

    @property
    def predictions(self) -> pl.DataFrame:
        """The class predicted for each held-out instance."""
        return self._frame("predictions")

    def _frame(self, table: str) -> pl.DataFrame:
        if self.tables is None:
            raise AttributeError(
                f"This run was read from JSON or a pickle. Query the store for its {table}."
            )
        return self.tables.frame(table)


class ScoredRun(Run):
    """A run that scores held-out rows. `protocol` says where its folds come from.

    `baseline` is the score of always giving the commonest label of the training rows.
    """

    protocol: str
    folds: int
    metric: str
    baseline: float | None = None


class StandIn(Record):
    name: str
    correlation: float


class KeptFeature(Record):
    """A selected feature. Its copies equal it on every training row; up to 20 are named.

    So many training `rows` have it; for a measurement, a value `above` or `below` its median. Taken by
    itself, it speaks most clearly about `label`, in the `direction` "for" or "against". The `effect`
    is the log odds ratio, with a 95% interval from `low` to `high` that allows for the selection;
    an end is missing where the data sets no limit.
    `example` is a row that bears this out. `frequency` is the share of resamples that chose it.
    """

    name: str
    score: float
    copies: list[str]
    n_copies: int
    label: str | None = None
    direction: str | None = None
    rows: int | None = None
    above: float | None = None
    below: float | None = None
    effect: float | None = None
    low: float | None = None
    high: float | None = None
    example: str | None = None
    frequency: float | None = None
    stand_ins: list[StandIn] | None = None


class KeptAttribute(Record):
    """A selected attribute, with its number of features.

    Without it the other kept ones score `loss` points less, with a 95% interval from `low` to `high`.
    """

    name: str
    score: float
    features: int
    loss: float | None = None
    low: float | None = None
    high: float | None = None
    frequency: float | None = None


class Selected(Run):
    """The features that a method keeps, best first.

    Under `--by attribute` there are the `kept_attributes`, whose losses are in `metric`, and their
    `features` only if those are at most 10,000. For `gain`,
    `attributes` has that of each whole attribute.
    """

    method: str
    size: str
    C: float | None
    features: list[KeptFeature]
    attributes: list[dict[str, str | float]] | None = None
    kept_attributes: list[KeptAttribute] | None = None
    metric: str | None = None


class Evaluated(Details, PointScore, ScoredRun):
    """The scores of one setting."""


class SweepPoint(PointScore):
    """`loss` is from the sweep's best point. With 90% confidence it is at most `loss_bound`."""

    k: int
    versus_full: Difference
    loss: float | None = None
    loss_bound: float | None = None


class MethodDifference(Difference):
    """`method` minus `other`, at one size."""

    size: str
    method: str
    other: str


class Rival(Setting):
    k: int
    score: float


class Answer(Estimate, Setting):
    """The smallest set within the tolerance of the `best` point, and the `command` that trains it.

    It is `confirmed` if its `loss_bound` is within the tolerance; otherwise it is an estimate.
    """

    k: int
    tolerance: float
    held_out: int
    score: float
    full_score: float
    versus_full: Difference
    confirmed: bool
    loss: float | None = None
    loss_bound: float | None = None
    best: Rival | None = None
    command: str | None = None

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """A run that 0.2.0 recorded confirmed nothing."""
        return super().from_json({"confirmed": False, **data})


class Swept(ScoredRun):
    """The score with all features, that of each method at each size, and the answer."""

    full: PointScore
    curve: list[SweepPoint] = field(metadata={"key": "points"})
    comparisons: list[MethodDifference]
    answer: Answer | None
    full_loss: float | None = None
    full_loss_bound: float | None = None

    def table_rows(self) -> Sequence[SweepPoint]:
        return self.curve


class BestSize(Estimate, Setting):
    """A method at its best size: its held-out scores, and its score in tuning."""

    development: float


class TunedMethod(BestSize):
    grouped: BestSize | None = None


class Tuned(ScoredRun):
    """Each method at its best size; `full` and `curve` are the scores in tuning."""

    held_out: int
    methods: list[TunedMethod]
    full: PointScore
    curve: list[PointScore] = field(metadata={"key": "points"})

    def table_rows(self) -> Sequence[TunedMethod]:
        return self.methods


class ComparedModel(Details, PointScore):
    versus_best: Difference


class Compared(ScoredRun):
    """The scores of several classifiers on the same folds and features."""

    method: str
    size: str
    best: str
    models: list[ComparedModel]

    def table_rows(self) -> Sequence[ComparedModel]:
        return self.models


class ModelSummary(Setting, Heading):
    """What a model file says of itself. A CRF has `n_weights` (in JSON `weights`) and `epochs`."""

    features: int
    refit_C: float | None = None
    threshold: float | None = None
    lambda_: float | None = field(default=None, metadata={"key": "lambda"})
    tree: str | None = None
    n_weights: int | None = field(default=None, metadata={"key": "weights"})
    epochs: int | None = None


class Trained(ModelSummary, Run):
    """A model that was written to the file `out`."""

    out: str
    bytes: int


BY_COMMAND: dict[str, type[Run]] = {
    "select": Selected,
    "evaluate": Evaluated,
    "sweep": Swept,
    "tune": Tuned,
    "compare": Compared,
    "train": Trained,
}
