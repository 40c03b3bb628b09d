"""`score`: a file whose last two columns are the true and the predicted label."""

from typing import Any

import numpy as np
import polars as pl

from fsel import chunks, grams
from fsel.errors import InputError
from fsel.evaluate import tallies
from fsel.ingest.columns import PREDICTED_COLUMNS, TRUE_COLUMNS, Columns, are_labels, read_columns
from fsel.ingest.inputs import Paths, single
from fsel.ingest.records import one_spelling
from fsel.ingest.sheets import Sheet
from fsel.ingest.sources import Tally
from fsel.options import listed


def score(file: Paths, *, types: object = None, encoding: str = "utf-8") -> dict[str, Any]:
    """Score exact chunks as conlleval does, in any scheme; other labels as `evaluate` does.

    With `types`, chunks of other types count as outside.
    """
    source = single(file, encoding)
    columns = read_columns(source, Tally())
    if columns.width < 2 or not len(columns.cells):
        raise InputError(source, None, "each line must end in two columns: true, then predicted.")
    both = [columns.column(place) for place in _places(columns)]
    for labels in both:
        columns.check(labels == "", "is an empty label.", labels)
    chunked = any(
        are_labels(each) and each.str.contains(r"(?i)^[OIE]$|^\w[-_].").any() for each in both
    )
    if chunked:
        kinds = {kind.upper() for kind in listed(types, "--types", str)}
        for n, labels in enumerate(both):
            columns.check_labels(labels)
            both[n] = labels.replace({x: chunks.standard(x, kinds) for x in labels.unique()})
    names, codes = grams.in_name_order(
        pl.concat(both) if chunked else one_spelling(pl.concat(both))
    )
    (gold, predicted), block = codes.reshape(2, -1), np.zeros(len(columns.cells), np.int64)
    if chunked:
        scheme, starts = (
            chunks.Scheme(names.to_list()),
            chunks.sentence_starts(columns.cells["sentence"].to_numpy()),
        )
        tally, classes = tallies.of_chunks(scheme, gold, predicted, starts, block)[0], scheme.kinds
    else:
        tally, classes = tallies.of_labels(gold, predicted, len(names), block)[0], names.to_list()
    main, average = tally, "micro" if chunked else "macro"
    if not chunked and len(classes) == 2:  # the rarer is positive
        main, average = tally[[1, 0, 2]] if 2 * (gold == 0).sum() < len(gold) else tally, "positive"
    correct, false, missed = map(int, tally[:-1].sum(axis=0))
    return {
        **tallies.scalars(main, average),
        "tokens": len(gold),
        **(
            {"phrases": correct + missed, "found": correct + false, "correct": correct}
            if chunked
            else {}
        ),
        "per_class": tallies.by_class(tally, classes),
        **{average: tallies.scalars(tally, average) for average in ("micro", "macro")},
    }


def _places(columns: Columns) -> tuple[int, int]:
    """The true and the predicted column: as a header names them, or else the last two."""
    header = Sheet(columns.source, [(columns.header or 1, columns.names or [])])
    predicted = header.column(PREDICTED_COLUMNS)
    if predicted is None:
        return -2, -1
    # `predict` appends its column to a corpus, where a tagger's truth need not be the chunk.
    true = header.column([name for name in TRUE_COLUMNS if name != "chunk"])
    return (predicted - 1 if true is None else true), predicted
