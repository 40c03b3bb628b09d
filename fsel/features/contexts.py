"""A dataset's rows as a reader wants to see them: in their text, their sentence or their table."""

from collections.abc import Sequence
from typing import NamedTuple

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


def excerpts(
    store: Catalog,
    entry: Entry,
    dataset: Dataset,
    rows: np.ndarray,
    features: Sequence[str | None],
    around: int,
) -> list[Excerpt | None]:
    """For each row, and a feature of it or None. About `around` characters stand on each side.

    It is None where the row's name is all that there is to show.
    """
    if "sentence" in dataset.instances:
        return list(_in_sentences(dataset, rows, around // LETTERS_A_TOKEN))
    if (task := dataset.recipe.task) in TASKS and (code := TASKS[task].excerpts):
        return load(code)(store, entry, dataset.instances[rows], features, around)
    return [None] * len(rows)


def _in_sentences(dataset: Dataset, rows: np.ndarray, around: int) -> Sequence[Excerpt]:
    tokens = dataset.instances["name"].to_numpy()
    sentences = dataset.instances["sentence"].rle_id().to_numpy()
    starts = np.maximum(np.searchsorted(sentences, sentences[rows]), rows - around)
    ends = np.minimum(np.searchsorted(sentences, sentences[rows], "right"), rows + around + 1)
    return [
        Excerpt(
            " ".join([*tokens[start:row], ""]), tokens[row], " ".join(["", *tokens[row + 1 : end]])
        )
        for start, row, end in zip(starts, rows, ends, strict=True)
    ]
