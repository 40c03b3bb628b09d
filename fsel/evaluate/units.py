"""What is held out as one, and what may not train beside it."""

from dataclasses import dataclass

import numpy as np

from fsel.evaluate.examples import Examples


@dataclass(frozen=True)
class Units:
    """What is held out and resampled as one: a group; or a row or sentence with its copies."""

    ids: np.ndarray  # of each row's unit
    are_groups: bool
    stratified: bool  # whether folds get like shares of each class
    copy_of: np.ndarray | None  # if there are copies: for each row, the first of its set
    times: np.ndarray | None = None  # if the rows have an order that folds must follow

    @classmethod
    def of(cls, examples: Examples, grouped: bool) -> Units:
        """The held-out split has no say in the units of the other rows."""
        originals, sentences = examples.originals, examples.sentences
        alone = np.arange(len(originals)) if sentences is None else sentences
        ids = examples.groups if grouped else alone[originals]
        assert ids is not None
        copy_of = originals if (alone[originals] != alone).any() else None
        return cls(ids, grouped, not examples.sequence, copy_of, examples.times)

    def without_copies(self, train: np.ndarray, test: np.ndarray) -> np.ndarray:
        """`train` without copies of held-out rows; unless most are, when repeating is the task."""
        if self.copy_of is None:
            return train
        apart = train & ~np.isin(self.copy_of, self.copy_of[test])
        return apart if 2 * apart.sum() >= train.sum() else train

    def apart_from(self, train: np.ndarray, test: np.ndarray) -> np.ndarray:
        """`train` without the rows that share a unit with a held-out row."""
        return train & ~np.isin(self.ids, self.ids[test])
