"""The results of the commands that explain, export, report and demonstrate."""

from fsel.spec.record import Json, Record
from fsel.spec.results.ingested import Built
from fsel.spec.results.runs import KeptFeature, Swept


class Explanation(Record):
    """A sentence, and tables. A row of a table is a mapping from its columns to its cells."""

    summary: str


class WordExplanation(Explanation):
    """A word's neighbours by side and band, the counts behind them, and any affix features."""

    neighbours: list[Json]
    counts: list[Json]
    affixes: list[Json] | None = None


class FeatureExplanation(Explanation):
    """A feature's 2x2 table with each label, its latest weights, and instances that have it."""

    dataset: str
    by_label: list[Json]
    weights: list[Json]
    examples: list[Json]


class PredictionExplanation(Explanation):
    """The margin of a label over the runner-up, and what each feature adds to it.

    For a token, the margin is that of its whole `sentence`. It also has the `transitions`' part, the
    `other_tokens`' part, and the `rescaling` that turns a classifier's scores into probabilities.
    """

    label: str
    runner_up: str
    margin: float
    intercept: float
    transitions: float | None = None
    other_tokens: float | None = None
    rescaling: float | None = None
    probability: float | None = None
    sentence: list[Json] | None = None
    features: list[Json]


class Written(Record):
    files: list[str]


class Exported(Written):
    """The files of an export, and what they hold: a dataset, a model, or the store's tables."""

    format: str
    dataset: str | None = None
    model: str | None = None
    instances: int | None = None
    features: int | None = None
    tables: list[str] | None = None


class Reported(Written):
    """The files of a report, and the runs in it."""

    runs: list[int]


class Claim(Record):
    """One of the thesis's conclusions, with its figure and ours."""

    verdict: str
    claim: str
    thesis: str
    here: str


class DataDifference(Record):
    data: str
    thesis: str
    here: str


class Reproduced(Written):
    """The verdicts, how the data differs from the thesis's, and what data is missing."""

    claims: list[Claim]
    data: list[DataDifference]
    missing: list[str]


class Demo(Record):
    """What the demo's steps gave. `store` is None for the default store."""

    sample: bool
    store: str | None
    dataset: Built
    sweep: Swept
    features: list[KeptFeature]
