"""`score`: true labels against predicted ones, from a file's last two columns."""

import polars as pl

from fsel.evaluate.labels import of_chunks, of_labels
from fsel.formats.columns import PREDICTED_COLUMNS, TRUE_COLUMNS, Columns, are_labels, read_columns
from fsel.io.line_counts import LineCounts
from fsel.io.names import Header
from fsel.io.paths import single
from fsel.io.spelling import one_spelling
from fsel.runtime.errors import InputError
from fsel.spec.options.showing import ScoreFileOptions
from fsel.spec.results.scores import Scores

_CHUNK_LABEL = r"(?i)^[OIE]$|^\w[-_]."  # B, M, S and 1 alone could be any classes
_WITH_A_MODEL = "To score a saved model on labelled input: `fsel score FILE --model MODEL`."


def score_file(options: ScoreFileOptions) -> Scores:
    """Score exact chunks as conlleval does, in any scheme; other labels as `evaluate` does."""
    source = single(options.file, options.encoding)
    columns = read_columns(source, LineCounts())
    if columns.width < 2 or not len(columns.cells):
        problem = f"each line must end in two columns: true, then predicted. {_WITH_A_MODEL}"
        raise InputError(source, None, problem)
    both = [columns.column(place) for place in _places(columns)]
    for labels in both:
        columns.check(labels == "", f"is an empty label. {_WITH_A_MODEL}", labels)
    if any(are_labels(x) and x.head(10_000).str.contains(_CHUNK_LABEL).any() for x in both):
        for labels in both:
            columns.check_labels(labels, f" {_WITH_A_MODEL}")
        return of_chunks(both[0], both[1], columns.cells["sentence"], options.types)
    labels = one_spelling(pl.concat(both))
    gold, predicted = labels[: len(both[0])], labels[len(both[0]) :]
    # As in what `predict` prints: a label and its probability, or a blank column and a label.
    mistaken = predicted.str.contains(r"^[01]\.\d+$").all() or 2 * (gold == "_").sum() > len(gold)
    if mistaken and not predicted.is_in(gold.unique().implode()).any():
        problem = f"{gold[0]!r:.30} and {predicted[0]!r:.30} are not true and predicted labels."
        raise InputError(source, columns.cells["line"][0], f"{problem} {_WITH_A_MODEL}")
    return of_labels(gold, predicted)


def _places(columns: Columns) -> tuple[int, int]:
    """The true and the predicted column: as a header names them, or else the last two."""
    header = Header(columns.source, columns.names or [], columns.header)
    predicted = header.column(PREDICTED_COLUMNS)
    if predicted is None:
        return -2, -1
    # `predict` appends its column to a corpus, where a tagger's truth need not be the chunk.
    true = header.column([name for name in TRUE_COLUMNS if name != "chunk"])
    return (predicted - 1 if true is None else true), predicted
