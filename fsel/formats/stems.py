"""A labelled list of stems, or a Hunspell dictionary."""

import re
from collections.abc import Mapping
from pathlib import Path

import polars as pl

from fsel.formats.hunspell import read_nouns
from fsel.io.cells import trimmed
from fsel.io.inputs import Input
from fsel.io.layout import NO_OPTIONS, Expected, LayoutOptions
from fsel.io.line_counts import LineCounts
from fsel.io.records import Records, read_records
from fsel.io.spelling import MAY_BE_MISSING, normalised, usual_spellings, value_counts
from fsel.linguistics.compounds import MAX_STEM
from fsel.linguistics.lowercase import lower_polars
from fsel.runtime.errors import InputError

STEM_COLUMNS = ("stem", "word", "noun", "lemma", "form", "tő", "szó")
LABEL_COLUMNS = ("label", "class", "elides", "elision", "target", "y")
GROUP_COLUMNS = ("group", "head")

_NO_LABEL = re.compile(f"|{MAY_BE_MISSING}", re.I)
_ZERO_OR_ONE = re.compile(r"[01](\.0+)?([eE]\+0+)?")  # as pandas and spreadsheets write them
FEWEST_GROUPS = 5  # an unnamed column with fewer values could hardly part the folds
_COLUMNS = dict.fromkeys(("stem", "label", "group"), pl.String)


def read_stems(
    inputs: list[Input], line_counts: LineCounts, options: LayoutOptions = NO_OPTIONS
) -> pl.DataFrame:
    """`stem`, `label` and `group`, which is empty where none is given."""
    if any(map(is_hunspell, inputs)):
        if options.overrules:
            problem = (
                "a dictionary has one layout. Leave out --separator, --no-header and --columns."
            )
            raise InputError(inputs[0], None, problem)
        nouns = read_nouns(_partner(inputs, ".dic"), _partner(inputs, ".aff"), line_counts)
        rows = [(noun, str(int(elides)), "") for noun, elides in nouns.items()]
        return pl.DataFrame(rows, _COLUMNS, orient="row")
    stems = pl.DataFrame()
    for source in inputs:
        listed = _listed(read_records(source, line_counts, STEM_LIST, options))
        stems = _without_repeats(
            source, pl.concat([stems, listed], how="diagonal_relaxed"), line_counts
        )
    return stems.select(*_COLUMNS)


def is_hunspell(source: Input) -> bool:
    return source.name.endswith((".dic", ".aff"))


def _partner(inputs: list[Input], suffix: str) -> Input:
    """The one input with `suffix`; or else the file beside the other half of the pair."""
    found = [each for each in inputs if each.name.endswith(suffix)]
    if len(found) > 1:
        raise InputError(found[1], None, "there are several dictionaries. Name one .dic file.")
    beside = Path(inputs[0].location).with_suffix(suffix)
    if not found and not beside.is_file():
        raise InputError(inputs[0], None, f"{beside.name} must lie beside it.")
    return found[0] if found else Input(str(beside))


def _listed(records: Records) -> pl.DataFrame:
    """`line`, `stem`, `label` and `group`, checked and in one spelling."""
    stem, label, group = (pl.lit("") if p is None else records.text(p) for p in _places(records))
    listed = pl.select(line=records.lines, stem=stem, label=label, group=group)
    spelling = _spellings(value_counts(listed["label"]))
    is_whole = pl.col.label.is_in(list(spelling)) & pl.col.stem.str.len_chars().is_between(
        1, MAX_STEM
    )
    if len(faulty := listed.filter(~is_whole)):
        line, _, cell, _ = faulty.row(0)
        problem = f"a row needs a stem of up to {MAX_STEM} letters."
        if cell not in spelling:
            found = f"{cell!r:.40} marks a missing one" if cell else "this one has none"
            problem = f"a row needs a label, and {found}. Label the stem, or remove the row."
        raise InputError(records.source, line, problem)
    changes = {cell: label for cell, label in spelling.items() if cell != label}
    return listed.with_columns(
        normalised(listed["stem"]),  # JSON and Parquet may have loose accents
        pl.col.label.replace(changes) if changes else pl.col.label,
        lower_polars(normalised(listed["group"], "NFKC")).str.strip_chars_end("."),
    )


def _without_repeats(source: Input, stems: pl.DataFrame, line_counts: LineCounts) -> pl.DataFrame:
    """Each stem's first row, whatever its case. In two folds it would be tested on itself."""
    keys = lower_polars(stems["stem"])
    firsts = stems.filter(keys.is_first_distinct())
    if repeats := len(stems) - len(firsts):
        earliest = pl.col("label", "line").first().over("key").name.prefix("first_")
        compared = stems.with_columns(key=keys).with_columns(earliest)
        if len(clashes := compared.filter(pl.col.label != pl.col.first_label)):
            row = clashes.row(0, named=True)
            problem = f"{row['stem']!r} has another label in line {row['first_line']}. Keep one."
            raise InputError(source, row["line"], problem)
        line_counts.kept -= repeats
        line_counts.drop("repeated", repeats)
    return firsts


def _spellings(written: Mapping[str, int]) -> dict[str, str]:
    """The label that each cell stands for. An empty one, or a spreadsheet's error, has none."""
    labels = {cell: n for cell, n in written.items() if not _NO_LABEL.fullmatch(cell)}
    usual = usual_spellings(labels, "the label")
    return {cell: x[0] if _ZERO_OR_ONE.fullmatch(x) else x for cell, x in usual.items()}


def _places(records: Records) -> list[int | None]:
    """Those of the stem, the label and maybe the group."""
    header = records.header
    return [
        header.require(None, STEM_COLUMNS),
        header.require(None, LABEL_COLUMNS),
        header.column(GROUP_COLUMNS),
    ]


def _name_columns(rows: list[list[str]]) -> list[str] | None:
    """Of the first two columns, the labels have fewer values. A third may hold groups, or notes."""
    width = max(len(trimmed(cells)) for cells in rows)
    if not 2 <= width <= 3:
        return None
    values = [len({cells[place] for cells in rows}) for place in range(width)]
    names = ["label", "stem"] if values[0] <= 2 < values[1] else ["stem", "label"]
    stem = names.index("stem")
    if all(cells[stem].isdecimal() for cells in rows):  # the rows' numbers
        return None
    if width == 2:
        return names
    has_heads = any(c[2] and c[stem].lower().endswith(c[2].lower()) for c in rows)
    could_be_groups = has_heads or values[2] >= min(FEWEST_GROUPS, len(rows))
    return [*names, "group"] if could_be_groups else None


STEM_LIST = Expected(
    {"stem": STEM_COLUMNS, "label": LABEL_COLUMNS, "group": GROUP_COLUMNS},
    needed=2,
    headed=False,
    name_columns=_name_columns,
)
