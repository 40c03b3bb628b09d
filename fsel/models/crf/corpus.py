"""What a CRF is given to learn from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fsel.linguistics.chunks import BEGIN, END, SINGLE, ChunkLabels
from fsel.models.data import Data


class Outputs(NamedTuple):
    """What a feature's weights speak for: each label, and for chunks also groups of labels.

    A name that is seen once as B-ORG then counts for I-ORG and 1-ORG too, and with one weight
    instead of four.
    """

    names: list[str]
    labels: np.ndarray  # (outputs, labels): whether the output adds to the label's score


@dataclass(frozen=True)
class Corpus:
    """What the jobs of one call share. The rows are tokens."""

    data: Data
    starts: np.ndarray  # which of them open a sentence
    units: np.ndarray  # for each, what it is held out with: its sentence and that one's copies
    unread: np.ndarray  # the columns that hold earlier tokens' true labels
    outputs: Outputs
    allowed: np.ndarray  # which label may follow which; the last index is a sentence boundary
    seed: int


def outputs_for(classes: Sequence[str], has_chunks: bool) -> Outputs:
    groups = dict(zip(classes, np.eye(len(classes), dtype=bool), strict=True))
    if has_chunks:
        chunks = ChunkLabels(classes)
        shared = {
            f"any {kind or 'chunk'}": chunks.kind_of == n for n, kind in enumerate(chunks.kinds)
        }
        shared["first of a chunk"] = np.isin(chunks.places, (BEGIN, SINGLE))
        shared["last of a chunk"] = np.isin(chunks.places, (END, SINGLE))
        groups |= {name: labels for name, labels in shared.items() if labels.sum() > 1}
    return Outputs(list(groups), np.array(list(groups.values())))
