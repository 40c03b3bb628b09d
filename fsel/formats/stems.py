"""A labelled list of stems, or a Hunspell dictionary."""

from collections import Counter
from pathlib import Path

import polars as pl

from fsel.formats.hunspell import read_nouns
from fsel.io import sheets
from fsel.io.inputs import Input
from fsel.io.line_counts import LineCounts
from fsel.io.spelling import usual_spellings
from fsel.linguistics.compounds import MAX_STEM
from fsel.runtime.errors import InputError

STEM_COLUMNS = ("stem", "word", "noun", "lemma", "form", "tő", "szó")
LABEL_COLUMNS = ("label", "class", "elides", "elision", "target", "y")
GROUP_COLUMNS = ("group", "head")

FEWEST_GROUPS = 5  # an unnamed column with fewer values could hardly part the folds
Stem = tuple[int | None, str, str, str]  # line, stem, label, group


def read_stems(inputs: list[Input], line_counts: LineCounts) -> pl.DataFrame:
    """`stem`, `label` and `group`, which is empty where none is given."""
    stems: dict[str, Stem] = {}
    if any(map(is_hunspell, inputs)):
        nouns = read_nouns(_partner(inputs, ".dic"), _partner(inputs, ".aff"), line_counts)
        stems = {noun: (None, noun, str(int(elides)), "") for noun, elides in nouns.items()}
    else:
        for source in inputs:
            _add_list(source, stems, line_counts)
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


def _add_list(source: Input, stems: dict[str, Stem], line_counts: LineCounts) -> None:
    lines = source.lines()
    if not any(mark in line for line in lines[: sheets.SAMPLE][-5:] for mark in sheets.SEPARATORS):
        lines = ["\t".join(line.split()) for line in lines]
    sheet = sheets.read_sheet(source, lines, line_counts, STEM_COLUMNS, LABEL_COLUMNS)
    places = [sheet.column(names) for names in (STEM_COLUMNS, LABEL_COLUMNS, GROUP_COLUMNS)]
    named = None not in places[:2]
    headed = named or places[1] == 1 or _has_own_header(sheet)
    line_counts.drop("header", headed)
    rows = sheet.rows[headed:]
    if not named:
        places = _unnamed_places(sheet, [cells for _, cells in rows])
    listed = [(line, [cells[p] if p is not None else "" for p in places]) for line, cells in rows]
    if not listed:
        raise InputError(source, None, "there are no stems in it.")
    spelling = usual_spellings(Counter(cells[1] for _, cells in listed), "the label")
    for line, (stem, label, group) in listed:
        if not stem or not label or len(stem) > MAX_STEM:
            raise InputError(
                source, line, f"a row needs a label, and a stem of up to {MAX_STEM} letters."
            )
        first = stems.setdefault(stem.lower(), row := (line, stem, spelling[label], group.lower()))
        if first is row:
            line_counts.kept += 1
        elif first[2] == row[2]:
            line_counts.drop("repeated")  # in two folds it would be tested on itself
        else:
            raise InputError(
                source, line, f"{stem!r} has another label in line {first[0]}. Keep one."
            )


def _has_own_header(sheet: sheets.Sheet) -> bool:
    """Whether the first row's label is a word that none of many other rows has."""
    first, *others = ("".join(cells[1:2]).casefold() for _, cells in sheet.rows)
    return len(others) > 9 and len(set(others)) <= 2 and first not in others and not first.isdigit()


def _unnamed_places(sheet: sheets.Sheet, rows: list[list[str]]) -> list[int | None]:
    """The stem, label and group columns. Of the first two, the labels have fewer values."""
    width, advice = len(sheet.header), "a stem list has the columns stem, label and maybe group."
    if not 2 <= width <= 3:
        raise InputError(sheet.source, sheet.rows[0][0], advice)
    values = [len({cells[c] for cells in rows}) for c in range(width)]
    stem, label = (1, 0) if values[0] <= 2 < values[1] else (0, 1)
    heads = width == 2 or any(c[2] and c[stem].lower().endswith(c[2].lower()) for c in rows)
    if not heads and len(rows) > values[2] and values[2] < FEWEST_GROUPS:
        problem = f"the third column seems to hold notes; {advice} Add a header, or remove it."
        raise InputError(sheet.source, sheet.rows[0][0], problem)
    return [stem, label, 2 if width == 3 else None]
