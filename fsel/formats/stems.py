"""A labelled list of stems, or a Hunspell dictionary."""

import re
import unicodedata
from collections import Counter
from pathlib import Path

import polars as pl

from fsel.formats.hunspell import read_nouns
from fsel.io.cells import trimmed
from fsel.io.inputs import Input
from fsel.io.layout import NO_OPTIONS, Expected, LayoutOptions
from fsel.io.line_counts import LineCounts
from fsel.io.records import Records, read_records
from fsel.io.spelling import MAY_BE_MISSING, usual_spellings
from fsel.linguistics.compounds import MAX_STEM
from fsel.runtime.errors import InputError

STEM_COLUMNS = ("stem", "word", "noun", "lemma", "form", "tő", "szó")
LABEL_COLUMNS = ("label", "class", "elides", "elision", "target", "y")
GROUP_COLUMNS = ("group", "head")

_NO_LABEL = re.compile(f"|{MAY_BE_MISSING}", re.I)
_ZERO_OR_ONE = re.compile(r"[01](\.0+)?([eE]\+0+)?")  # as pandas and spreadsheets write them
FEWEST_GROUPS = 5  # an unnamed column with fewer values could hardly part the folds
Stem = tuple[int | None, str, str, str]  # line, stem, label, group


def read_stems(
    inputs: list[Input], line_counts: LineCounts, options: LayoutOptions = NO_OPTIONS
) -> pl.DataFrame:
    """`stem`, `label` and `group`, which is empty where none is given."""
    stems: dict[str, Stem] = {}
    if any(map(is_hunspell, inputs)):
        if options.overrules:
            problem = (
                "a dictionary has one layout. Leave out --separator, --no-header and --columns."
            )
            raise InputError(inputs[0], None, problem)
        nouns = read_nouns(_partner(inputs, ".dic"), _partner(inputs, ".aff"), line_counts)
        stems = {noun: (None, noun, str(int(elides)), "") for noun, elides in nouns.items()}
    else:
        for source in inputs:
            _add_list(read_records(source, line_counts, STEM_LIST, options), stems, line_counts)
    rows = [row[1:] for row in stems.values()]
    return pl.DataFrame(rows, dict.fromkeys(("stem", "label", "group"), pl.String), orient="row")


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


def _add_list(records: Records, stems: dict[str, Stem], line_counts: LineCounts) -> None:
    source, listed = records.source, list(records.rows(*_places(records)))
    spelling = _spellings(Counter(label for _, (_, label, _) in listed))
    for line, (stem, label, group) in listed:
        if label not in spelling:
            found = f"{label!r:.40} marks a missing one" if label else "this one has none"
            problem = f"a row needs a label, and {found}. Label the stem, or remove the row."
            raise InputError(source, line, problem)
        if not 0 < len(stem) <= MAX_STEM:
            raise InputError(source, line, f"a row needs a stem of up to {MAX_STEM} letters.")
        stem = unicodedata.normalize("NFC", stem)  # JSON and Parquet may have loose accents
        group = unicodedata.normalize("NFKC", group).lower().rstrip(".")
        row = (line, stem, spelling[label], group)
        first = stems.setdefault(stem.lower(), row)
        if first[2] != row[2]:
            problem = f"{stem!r} has another label in line {first[0]}. Keep one."
            raise InputError(source, line, problem)
        if first is not row:  # in two folds it would be tested on itself
            line_counts.kept -= 1
            line_counts.drop("repeated")


def _spellings(written: Counter[str]) -> dict[str, str]:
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
