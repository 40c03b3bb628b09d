"""A dataset's rows as a reader wants to see them: in their text, their sentence or their table."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np

from fsel.features.registry import TASKS
from fsel.spec.dataset import Dataset
from fsel.spec.registry import load
from fsel.store.catalog import Catalog
from fsel.store.manifest import Entry

LETTERS_A_TOKEN = 8


class Excerpt(NamedTuple):
    """What is to be shown, and what stands around it."""

    before: str
    found: str
    after: str


class Excerpts(Protocol):
    def __call__(
        self, rows: np.ndarray, features: Sequence[str | None], around: int
    ) -> Sequence[Excerpt | None]:
        """For each row, and a feature of it or None. About `around` characters stand on each side.

        It is None where the row's name is all that there is to show.
        """


def excerpts_of(store: Catalog, entry: Entry, dataset: Dataset) -> Excerpts:
    """Whatever the excerpts are cut from is read here, once."""
    if "sentence" in dataset.instances:
        return partial(_in_sentences, dataset)
    if (task := dataset.recipe.task) in TASKS and (code := TASKS[task].excerpts):
        return load(code)(store, entry, dataset.instances)
    return lambda rows, features, around: [None] * len(rows)


def _in_sentences(
    dataset: Dataset, rows: np.ndarray, features: Sequence[str | None], around: int
) -> Sequence[Excerpt]:
    reach = around // LETTERS_A_TOKEN
    tokens = dataset.instances["name"].to_numpy()
    sentences = dataset.instances["sentence"].rle_id().to_numpy()
    starts = np.maximum(np.searchsorted(sentences, sentences[rows]), rows - reach)
    ends = np.minimum(np.searchsorted(sentences, sentences[rows], "right"), rows + reach + 1)
    return [
        Excerpt(
            " ".join([*tokens[start:row], ""]), tokens[row], " ".join(["", *tokens[row + 1 : end]])
        )
        for start, row, end in zip(starts, rows, ends, strict=True)
    ]
