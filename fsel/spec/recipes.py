"""Recipes: how a dataset's matrix was made, so that a model can do the same to new input.

Their keys are stored in manifests and model files. Renaming one needs a migration.
"""

from collections.abc import Iterable
from dataclasses import field

from fsel.spec.record import Json, Record


class Recipe(Record):
    """What every recipe can say. A task adds fields of its own in a subclass."""

    task: str  # its name in the registry of tasks
    min_count: int = 1  # a fold uses the features that so many of its training rows have
    weighting: str | None = None  # what a fold does to the cells: see models/weighting.py
    sequence: str | None = None  # where rows are tokens: "chunk" or "tag"
    both_protocols: bool = False  # whether to report random folds beside the grouped ones
    ingested: str | None = None  # for a dataset that is read from files: their format
    files: dict[str, list[str]] | None = None  # and their fingerprints, by split
    real_rest: bool = False  # in a model: its class `rest` is a label, and not all other rows

    @property
    def counts_words(self) -> bool:
        """Whether the cells count words, which are present or not however often they occur."""
        return self.task == "text"

    @property
    def has_categories(self) -> bool:
        """Whether the features of an attribute exclude each other, as a category's values do.

        A word can have several features of one diagnostic word, and a token several of a template.
        """
        return self.task != "pos" and not self.sequence

    @property
    def has_chunks(self) -> bool:
        """Whether the labels mark chunks, which are scored whole."""
        return self.sequence == "chunk"


class MatrixRecipe(Recipe):
    """A matrix from Python, or from svmlight files."""

    first_index: int | None = None  # of the files' columns, which are named by their index
    own_indices: bool | None = None  # false if the files are an export, which renumbers columns


class FileColumn(Record):
    """A column of a file of one token a line."""

    name: str
    has_labels: bool = False  # chunk labels


def layout_in(facts: Iterable[Json]) -> list[FileColumn]:
    """The columns of a corpus's files, from the facts of the first split that recorded them."""
    layout: list[Json] = next((each["layout"] for each in facts if "layout" in each), [])
    return list(map(FileColumn.from_json, layout))


class SequenceRecipe(Recipe):
    """Rows that are the tokens of sentences, with features from templates."""

    templates: list[str]
    min_count: int = field()  # always stored
    needs: list[str] = field(default_factory=list)  # the columns that new tokens must have
    letters: str | None = None  # how the corpus writes a chunk's first, inner, last and only token
    merge_np_kinds: bool | None = None  # whether HunTag's two kinds of NP are written as one
    all_types: bool = (
        False  # whether every type of chunk was asked for, even one that training lacks
    )
    joiner: str = "-"  # what the corpus writes between that letter and the chunk's type
    label_column: str | None = None  # the column that is learned, if it is not `sequence`
    layout: list[FileColumn] | None = None  # of the corpus's files, to read new ones the same way

    @property
    def learned(self) -> str:
        """The corpus column that labels the tokens."""
        return self.label_column or str(self.sequence)

    @property
    def has_history(self) -> bool:
        """Whether the labels of earlier tokens are features."""
        return any(text.strip().lower().startswith("label[") for text in self.templates)
