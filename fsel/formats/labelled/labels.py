"""From a column's cells to labels that all splits share. The test split decides nothing."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

import polars as pl

from fsel.formats.labelled import bins
from fsel.formats.labelled.lists import as_lists, joined_labels
from fsel.io.line_counts import LineCounts
from fsel.io.names import Header, header_key
from fsel.io.records import Records
from fsel.io.spelling import MAY_BE_MISSING, one_spelling, value_counts
from fsel.runtime.errors import FselError, InputError
from fsel.spec.options.shared import SPLITS
from fsel.spec.options.tables import LabelValues
from fsel.spec.reading import Reading

PLAIN_LABEL_COLUMNS = ("label", "labels")  # these win over `category` or `sentiment`


@dataclass(frozen=True)
class Stored:
    """What the splits that are stored already have settled."""

    labels: Mapping[str, Collection[str]] = field(default_factory=dict)  # by split
    reading: Reading = field(default_factory=Reading)

    @property
    def classes(self) -> set[str]:
        """The labels that are not the test split's alone."""
        return {x for split, labels in self.labels.items() if split != "test" for x in labels}


def only_column(
    header: Header, names: Iterable[str], plain: Iterable[str], flag: str
) -> int | None:
    """The place of a column with a `plain` name, or else of the only one with any of `names`."""
    if (place := header.column(plain)) is not None:
        return place
    keys = set(map(header_key, names))
    places = [place for place, name in enumerate(header.names) if header_key(name) in keys]
    if len(places) > 1:
        raise which_column(header, places, flag)
    return places[0] if places else None


def which_column(header: Header, places: list[int], flag: str) -> InputError:
    listed = " or ".join(repr(header.names[place]) for place in places)
    problem = f"the {flag.lstrip('-')} could be the column {listed}. Say which with {flag}."
    return InputError(header.source, header.line, problem)


def label_cells(
    records: Records,
    place: int,
    options: LabelValues,
    classes: Collection[str],
    line_counts: LineCounts,
) -> pl.Series:
    """`label`, or `labels` with a list for each row; null for a row that is to be dropped.

    `classes` are known to be single labels, however they look.
    """
    cells, name = records.columns[place], records.header.names[place]
    if cells.dtype == pl.String and (options.any_of or not options.as_classes):
        lists = as_lists(cells, options.any_of, classes)
        cells = cells if lists is None else lists
    if cells.dtype != pl.String:
        item = pl.element().str.strip_chars()
        cells = cells.list.eval(item.filter(item != "").unique().sort())
    written = pl.Series(list(value_counts(cells)), dtype=pl.String)
    is_settled = options.as_classes or options.bins or options.cuts or classes
    if cells.dtype == pl.String and not is_settled and (found := joined_labels(written.to_list())):
        label, mark = found
        problem = f"{label!r:.40} may be one label or several."
        advice = f"For several, give --any-of {mark!r}. For one, give --as-classes."
        records.check(cells == label, f"{problem} {advice}")
    is_unclear = written.str.contains(MAY_BE_MISSING) & (options.missing_labels != "keep")
    missing = [x for x in written.filter(is_unclear | (written == "")) if x not in classes]
    if cells.dtype == pl.String:
        cells, is_missing = cells.alias("label"), cells.is_in(missing)
    else:
        cells = cells.alias("labels")
        is_missing = cells.list.eval(pl.element().is_in(missing)).list.any()
    if not missing:
        return cells
    if options.missing_labels != "drop":
        first = min(set(value_counts(cells.filter(is_missing)[:1])) & set(missing))
        advice = "Label the row, or give --missing-labels drop"
        records.check(
            is_missing,
            f"the label {first!r} may mean that there is none. {advice}. If it is a class, give "
            "--missing-labels keep."
            if first
            else f"the {name!r} cell is empty. {advice}.",
        )
    line_counts.kept -= int(is_missing.sum())
    line_counts.drop("no label", int(is_missing.sum()))
    return pl.select(pl.when(~is_missing).then(cells)).to_series().alias(cells.name)


def label_column(rows: pl.DataFrame) -> str:
    return "label" if "label" in rows else "labels"


def settled(
    rows: pl.DataFrame, options: LabelValues, stored: Stored
) -> tuple[pl.DataFrame, Reading]:
    """`rows` with their labels in bins, or in one spelling; and how that was done."""
    training = rows.filter(pl.col.split == "train")
    cuts = _cuts(training, options, stored)
    exact = options.merge_spellings is False
    if options.merge_spellings is None and stored.labels:
        exact = stored.reading.exact_labels
    reading = Reading(cuts=cuts, exact_labels=exact)
    if cuts:
        return rows.with_columns(bins.in_bins(bins.measurements(rows), cuts)), reading
    if "label" in rows and not options.as_classes and (len(training) or not stored.labels):
        bins.refuse_measured((training if len(training) else rows)["label"])
    if not exact:
        rows = _in_one_spelling(rows, SPLITS, set() if len(training) else stored.classes)
    return rows, reading


def spelt_as_in_training(rows: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    """For splits that were ingested before the training rows were there to spell the labels."""
    if reading.exact_labels or (rows["split"] == "train").all():
        return rows
    labels = rows[label_column(rows)].filter(rows["split"] == "train")
    return _in_one_spelling(rows, SPLITS[1:], set(value_counts(labels)))


def as_learned(
    records: Records, place: int, reading: Reading, classes: Collection[str]
) -> pl.DataFrame:
    """Each row's `name`, and its true label as a model with these `classes` has learned it."""
    labels = label_cells(records, place, LabelValues(missing_labels="drop"), classes, LineCounts())
    advice = "Label it or take it out; or ingest the rows with --split test, and evaluate."
    records.check(labels.is_null(), f"this row has no label to score against. {advice}")
    rows = pl.DataFrame({"name": records.names(), labels.name: labels})
    if reading.cuts and not set(value_counts(labels)) <= set(classes):
        return rows.with_columns(bins.in_bins(bins.measurements(rows), reading.cuts))
    return rows


def _cuts(training: pl.DataFrame, options: LabelValues, stored: Stored) -> list[float] | None:
    if options.bins and options.cuts:
        raise FselError("Give --bins or --cuts, not both.")
    cuts = sorted(options.cuts) or stored.reading.cuts
    if options.bins and len(training):
        cuts = bins.even_cuts(bins.measurements(training), options.bins)
    elif options.bins and not cuts:
        raise FselError("The training rows decide --bins. Ingest the train split with it first.")
    elif options.bins and cuts and options.bins != len(cuts) + 1:
        raise FselError(f"The other splits have {len(cuts) + 1} bins. Leave out --bins.")
    if stored.labels and cuts != stored.reading.cuts:
        raise FselError(
            "The other splits do not have their labels cut at the same values. Ingest all splits "
            "under another --name, the train split first."
        )
    return cuts


def _in_one_spelling(rows: pl.DataFrame, splits: Iterable[str], known: set[str]) -> pl.DataFrame:
    """Each of these splits in turn takes the spellings of those before it."""
    column, known = label_column(rows), set(known)
    for split in splits:
        inside = rows["split"] == split
        if inside.all():
            return rows.with_columns(one_spelling(rows[column], known=known))
        if inside.any():
            spelt = one_spelling(rows[column].filter(inside), known=known)
            known |= set(value_counts(spelt))
            places = (inside.cum_sum().cast(pl.Int64) - 1).clip(0)
            rows = rows.with_columns(spelt.gather(places).zip_with(inside, rows[column]))
    return rows
