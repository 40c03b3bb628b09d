"""The tasks. A task's code is a `TaskCode`: see `task.py`.

A task that has options is the command `fsel features NAME`.
"""

from dataclasses import dataclass
from enum import Enum, auto

from fsel.spec.options.corpora import ChunkOptions, TagOptions
from fsel.spec.options.elision import ElisionOptions
from fsel.spec.options.ngrams import PosOptions
from fsel.spec.options.store import SqlFeaturesOptions
from fsel.spec.options.tables import MatrixOptions
from fsel.spec.options.texts import TextOptions
from fsel.spec.registry import Component, Registry


class Copies(Enum):
    """Which rows count as copies, to be held out together. Sentences are always compared whole."""

    ROWS = auto()  # those that share more cells than chance explains
    TEXTS = auto()  # those, and all with equal features
    NONE = auto()  # each row is another word, and it is the language that makes some alike


@dataclass(frozen=True, eq=False, repr=False)
class Task(Component):
    evidence: str | None = None  # module:name of an `Evidence`
    excerpts: str | None = None  # module:name of its own `contexts.excerpts_of`
    copies: Copies = Copies.ROWS


TASKS = Registry(
    "task",
    Task(
        "pos",
        "Word classes, from bigrams with frequent words",
        "fsel.features.pos:TASK",
        PosOptions,
        evidence="fsel.features.pos_evidence:EVIDENCE",
        copies=Copies.NONE,
    ),
    Task(
        "elision",
        "Elision, from a stem's phonology",
        "fsel.features.elision:TASK",
        ElisionOptions,
        copies=Copies.NONE,
    ),
    Task("chunk", "Chunks, from the tokens around", "fsel.features.chunk:TASK", ChunkOptions),
    Task("tag", "Tags, from the words and tags around", "fsel.features.tag:TASK", TagOptions),
    Task(
        "text",
        "Documents, as word and character n-grams",
        "fsel.features.text:TASK",
        TextOptions,
        excerpts="fsel.features.text_excerpts:excerpts_of",
        copies=Copies.TEXTS,
    ),
    Task("sql", "Features of your own, from a query", "fsel.features.sql:TASK", SqlFeaturesOptions),
    Task("matrix", "A matrix that you already have", "fsel.features.matrix:TASK", MatrixOptions),
    Task("table", "The columns of a table", "fsel.features.table:TASK"),
)
