"""Notes on rows that repeat, and on a held-out split that is not apart from the training rows."""

import numpy as np

from fsel.evaluate.examples import Examples
from fsel.runtime.progress import log


def note_copies(examples: Examples) -> None:
    repeats = _openers(examples) & (examples.originals != np.arange(len(examples.y)))
    if repeats.any():
        log.info(
            f"{repeats.sum():,} {_items(examples)} are copies or near copies of earlier ones"
            f"{_example(examples, repeats, examples.originals)}. Folds keep each with its original."
        )


def warn_of_overlap(examples: Examples, originals: np.ndarray) -> None:
    """`originals` are the first rows of the sets of copies, found among the rows of all splits."""
    training, split = examples.training, examples.held_out
    twins = np.full(len(training), -1)
    twins[originals[training]] = np.flatnonzero(training)
    held_out = _openers(examples) & ~training
    if (copied := held_out & (twins[originals] >= 0)).any():
        log.warning(
            f"{copied.sum():,} of the {split} split's {held_out.sum():,} {_items(examples)} are "
            f"copies or near copies of training ones{_example(examples, copied, twins[originals])}"
            ", which flatters the scores."
        )
    groups, times = examples.groups, examples.times
    if groups is not None and len(shared := np.intersect1d(groups[training], groups[~training])):
        note = "%d groups are in the %s split too, which flatters the scores."
        log.warning(note, len(shared), split)
    if times is not None and (early := int((times[~training] < times[training].max()).sum())):
        note = "%d rows of the %s split are earlier than the last training row, despite --time."
        log.warning(note, early, split)


def _openers(examples: Examples) -> np.ndarray:
    """A row for each thing that can be a copy: of a sentence, its first token."""
    every = np.ones(len(examples.y), bool)
    return examples.starts(every) if examples.sequence else every


def _items(examples: Examples) -> str:
    return "sentences" if examples.sequence else "rows"


def _example(examples: Examples, copies: np.ndarray, originals: np.ndarray) -> str:
    if examples.sequence or "name" not in examples.dataset.instances:
        return ""
    names, row = examples.dataset.instances["name"], int(copies.argmax())
    return f" (such as {names[row]!r}, of {names[int(originals[row])]!r})"
