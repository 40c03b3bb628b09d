"""Recipes: how a dataset's matrix was made, so that a model can do the same to new input.

Their keys are stored in manifests and model files. Renaming one needs a migration.
"""

from dataclasses import field

from fsel.spec.record import Record


class Recipe(Record):
    """What every recipe can say. A task adds fields of its own in a subclass."""

    task: str  # its name in the registry of tasks
    min_count: int = 1  # a fold uses the features that so many of its training rows have
    weighting: str | None = None  # what a fold does to the cells: see models/weighting.py
    sequence: str | None = None  # where rows are tokens: the corpus column that labels them
    both_protocols: bool = False  # whether to report random folds beside the grouped ones
    ingested: str | None = None  # for a dataset that is read from files: their format
    files: dict[str, list[str]] | None = None  # and their fingerprints, by split

    @property
    def has_chunks(self) -> bool:
        """Whether the labels mark chunks, which are scored whole."""
        return self.sequence == "chunk"


class MatrixRecipe(Recipe):
    """A matrix from Python, or from svmlight files."""

    first_index: int | None = None  # of the files' columns, which are named by their index
    own_indices: bool | None = None  # false if the files are an export, which renumbers columns


class SequenceRecipe(Recipe):
    """Rows that are the tokens of sentences, with features from templates."""

    templates: list[str]
    min_count: int = field()  # always stored
    needs: list[str] = field(default_factory=list)  # the columns that new tokens must have
    letters: str | None = None  # how the corpus writes a chunk's first, inner, last and only token
    merge_np_kinds: bool | None = None  # whether HunTag's two kinds of NP are written as one

    @property
    def has_history(self) -> bool:
        """Whether the labels of earlier tokens are features."""
        return any(text.startswith("label") for text in self.templates)
