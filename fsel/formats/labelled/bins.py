"""A measured target, such as a price: telling it from classes, and cutting it into some."""

from collections.abc import Sequence
from itertools import pairwise

import polars as pl

from fsel.formats.values.cells import LOOKS_LIKE_NUMBER, BadCell
from fsel.runtime.errors import FselError
from fsel.runtime.progress import log
lazy from fsel.formats.values.numbers import read_numbers

MOST_WHOLE = 20  # different whole numbers can be classes without being numbered from 0 or 1
MOST_FRACTIONAL = 11  # different fractions can be classes, as half stars from 0 to 5 are
FEW = 5  # different numbers are classes even if each has one row


def refuse_measured(labels: pl.Series) -> None:
    written = labels.unique().sort()
    if len(written) <= FEW or written.str.contains(LOOKS_LIKE_NUMBER).sum() < 0.9 * len(written):
        return
    whole = written.str.replace(r"\.0*$", "").cast(pl.Int64, strict=False).unique().sort()
    if not whole.has_nulls() and 0 <= whole[0] <= 1 and whole[-1] < 2 * len(whole):
        return  # classes that are numbered, even if some are absent
    if len(written) > min(MOST_FRACTIONAL if whole.has_nulls() else MOST_WHOLE, len(labels) / 2):
        raise FselError(
            f"The labels are {len(written):,} different numbers, such as {written[0]} and "
            f"{written[-1]}: a measurement, and fsel learns classes. Cut it into some, as with "
            "--bins 3 or --cuts 2.5,3.5. If each number is a class, give --as-classes."
        )


def measurements(rows: pl.DataFrame) -> pl.Series:
    if "label" not in rows:
        raise FselError("Only one number a row can be cut into bins, and these rows have lists.")
    try:
        values = pl.Series("value", read_numbers([rows["label"]]).values[0])
        bad = values.is_nan().index_of(True)
    except BadCell as cell:
        bad = cell.row
    if bad is not None:
        name, label = rows.select("name", "label").row(bad)
        raise FselError(
            f"The label {label!r:.40} of {name} cannot be put in a bin. Write it as a plain number."
        )
    return values


def even_cuts(values: pl.Series, bins: int) -> list[float]:
    """The values that start each bin but the first. Equal values always share a bin."""
    distinct, counts = values.alias("value").value_counts().sort("value")
    if len(distinct) < bins:
        raise FselError(f"--bins {bins} needs as many different labels, not {len(distinct)}.")
    below, place, cuts = counts.cum_sum() - counts, 0, []
    for left in range(bins - 1, 0, -1):  # the bins that are still to start
        wanted = below[place] + (len(values) - below[place]) / (left + 1)
        allowed = below[place + 1 : len(distinct) - left + 1]
        place += 1 + ((allowed - wanted).abs().arg_min() or 0)
        cuts.append(distinct[place])
    log.info("The training rows give --cuts %s.", ",".join(map(_written, cuts)))
    return cuts


def in_bins(values: pl.Series, cuts: Sequence[float]) -> pl.Series:
    """Labels such as `under 2`, `from 2 to 3` and `from 3`."""
    ends = list(map(_written, cuts))
    names = [
        f"under {ends[0]}",
        *(f"from {a} to {b}" for a, b in pairwise(ends)),
        f"from {ends[-1]}",
    ]
    places = pl.Series(cuts, dtype=pl.Float64).search_sorted(values, "right")
    return pl.Series("label", names).gather(places)


def _written(number: float) -> str:
    return repr(float(number)).removesuffix(".0")
