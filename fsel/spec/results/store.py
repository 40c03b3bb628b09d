"""The results of the commands that look after a store."""

from fsel.spec.record import Json, Record


class EntryStatus(Record):
    """A source, a dataset or a saved table. `holds` and `params` are as the manifest has them."""

    name: str
    kind: str
    holds: dict[str, Json]
    bytes: int
    params: Json
    inputs: list[str]
    stale: bool
    damaged: bool


class RunStatus(Record):
    """A run. It is `stale` if its dataset has since been built again or removed."""

    run: int
    command: str
    stale: bool
    damaged: bool


class Status(Record):
    """What a store holds. `unfinished` counts the ingests that are running or can be resumed."""

    store: str
    format: int
    sources: list[EntryStatus]
    datasets: list[EntryStatus]
    tables: list[EntryStatus]
    runs: list[RunStatus]
    unfinished: int


class Removed(Record):
    """What was removed, and the datasets and tables that were built from it."""

    removed: str
    role: str
    stale: list[str]


class Cleaned(Record):
    """What was deleted, and how many running or resumable writes were spared."""

    files: int
    bytes: int
    spared: int
