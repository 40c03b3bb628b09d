"""A measured target, such as a price: telling it from classes, and cutting it into some."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import polars as pl

from fsel.formats.values.batches import BadCell
from fsel.formats.values.numbers import LOOKS_LIKE_NUMBER, read_numbers
from fsel.runtime.errors import FselError
from fsel.runtime.progress import log

MOST_WHOLE = 20  # different whole numbers can be classes without being numbered from 0 or 1
MOST_FRACTIONAL = 11  # different fractions can be classes, as half stars from 0 to 5 are
FEW = 5  # different numbers are classes even if each has one row


def refuse_measured(labels: pl.Series) -> None:
    written = labels.unique().sort()
    if len(written) <= FEW or written.str.contains(LOOKS_LIKE_NUMBER).sum() < 0.9 * len(written):
        return
    whole = written.str.replace(r"\.0*$", "").cast(pl.Int64, strict=False)
    if whole.has_nulls():
        most = MOST_FRACTIONAL
    else:
        numbers = np.unique(whole.to_numpy())
        if 0 <= numbers[0] <= 1 and numbers[-1] < 2 * len(numbers):
            return  # classes that are numbered, even if some are absent
        most = MOST_WHOLE
    if len(written) > min(most, len(labels) / 2):
        raise FselError(
            f"The labels are {len(written):,} different numbers, such as {written[0]} and "
            f"{written[-1]}: a measurement, and fsel learns classes. Cut it into some, as with "
            "--bins 3 or --cuts 2.5,3.5. If each number is a class, give --as-classes."
        )


def measurements(rows: pl.DataFrame) -> np.ndarray:
    if "label" not in rows:
        raise FselError("Only one number a row can be cut into bins, and these rows have lists.")
    try:
        [values] = read_numbers([rows["label"]]).values
        for row in np.flatnonzero(np.isnan(values))[:1].tolist():
            raise BadCell(0, row, "is no number.")
    except BadCell as bad:
        name, label = rows.select("name", "label").row(bad.row)
        raise FselError(
            f"The label {label!r:.40} of {name} cannot be put in a bin. Write it as a plain number."
        ) from bad
    return values


def even_cuts(values: np.ndarray, bins: int) -> list[float]:
    """The values that start each bin but the first. Equal values always share a bin."""
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) < bins:
        raise FselError(f"--bins {bins} needs as many different labels, not {len(distinct)}.")
    below, places = np.cumsum(counts) - counts, [0]
    for left in range(bins - 1, 0, -1):  # the bins that must still follow this one
        start = below[places[-1]]
        allowed = np.arange(places[-1] + 1, len(distinct) - left + 1)
        wanted = start + (len(values) - start) / (left + 1)
        places.append(int(allowed[np.abs(below[allowed] - wanted).argmin()]))
    cuts = distinct[places[1:]].tolist()
    log.info("The training rows give --cuts %s.", ",".join(map(_written, cuts)))
    return cuts


def in_bins(values: np.ndarray, cuts: Sequence[float]) -> pl.Series:
    """Labels such as `under 2`, `2 to 3` and `3 and up`."""
    ends = list(map(_written, cuts))
    names = [f"under {ends[0]}", *(f"{a} to {b}" for a, b in pairwise(ends)), f"{ends[-1]} and up"]
    return pl.Series("label", names).gather(np.searchsorted(cuts, values, "right"))


def _written(number: float) -> str:
    return repr(float(number)).removesuffix(".0")
