"""What every ingest and every `features` command returns."""

from fsel.spec.record import Record


class LinesRead(Record):
    """Every line or record of the input is kept, or dropped for a reason."""

    read: int
    kept: int
    dropped: dict[str, int]


class Ingested(LinesRead):
    """A source that files were read into."""

    source: str
    sample: bool


class DatasetFacts(Record):
    instances: int
    features: int
    cells: int
    labels: dict[str, int]
    coverage: float | None = None
    lost: dict[str, int] | None = None


class Built(DatasetFacts):
    """A dataset, with its rows by label, its sources, and the rows that were lost, by reason."""

    dataset: str
    inputs: list[str]


class InSplits(Record):
    """The splits that one command filled."""

    split: str  # such as "train", or "train,test"
    splits: dict[str, int] | None = None  # if there are several, the rows of each


class IngestedDataset(InSplits, Built, LinesRead):
    """A dataset that files were read into."""
