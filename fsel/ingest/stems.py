"""`ingest stems`: a labelled list of stems, or a Hunspell dictionary."""

import unicodedata
from collections import Counter
from pathlib import Path
from typing import Any

import polars as pl

from fsel.errors import InputError
from fsel.ingest import compounds, sheets
from fsel.ingest.compounds import MAX_STEM
from fsel.ingest.hunspell import read_nouns
from fsel.ingest.inputs import Input, Paths, choose, expand
from fsel.ingest.sources import Tally, Target
from fsel.store.catalog import Catalog

STEM_COLUMNS = ("stem", "word", "noun", "lemma", "form", "tő", "szó")
LABEL_COLUMNS = ("label", "class", "elides", "elision", "target", "y")
GROUP_COLUMNS = ("group", "head")

Stem = tuple[int | None, str, str, str]  # line, stem, label, group


def ingest_stems(
    store: Catalog,
    paths: Paths,
    *,
    name: str = "stems",
    replace: bool = False,
    encoding: str = "utf-8",
) -> dict[str, Any]:
    """Read lines of stem, label and optional group; or `hu_HU.dic`, with its `.aff` beside it."""
    inputs = expand(paths, encoding)
    hunspell = any(each.name.endswith((".dic", ".aff")) for each in inputs)
    inputs = choose(
        inputs, lambda x: not hunspell or x.name.endswith((".dic", ".aff")), "not Hunspell's"
    )
    tally = Tally()
    stems: dict[str, Stem] = {}
    if hunspell:
        dic, aff = (_partner(inputs, suffix) for suffix in (".dic", ".aff"))
        stems = {
            n: (None, n, str(int(elides)), "") for n, elides in read_nouns(dic, aff, tally).items()
        }
    for source in () if hunspell else inputs:
        _add_list(source, stems, tally)
    _, texts, labels, given = zip(*stems.values(), strict=True)
    groups = list(given)
    if not all(given):
        named = {text.lower(): group for text, group in zip(texts, given, strict=True)}
        heads = compounds.groups(list(texts))
        groups = [own or named[head] or head for own, head in zip(given, heads, strict=True)]
    table = pl.DataFrame({"stem": texts, "label": labels, "group": groups})
    facts = {
        "stems": len(table),
        "groups": len(set(groups)),
        "labels": dict(Counter(labels).most_common()),
    }
    if not all(given):
        facts["derived"] = "labels and groups" if hunspell else "groups"
    files = [each.fingerprint for each in inputs]
    return Target(name, "stems", replace).save(
        store, "stems", {"stems": table}, files, facts, tally
    )


def _partner(inputs: list[Input], suffix: str) -> Input:
    """The one input with `suffix`; or else the file beside the other half of the pair."""
    found = [each for each in inputs if each.name.endswith(suffix)]
    if len(found) > 1:
        raise InputError(found[1], None, "there are several dictionaries. Name one .dic file.")
    beside = Path(inputs[0].location).with_suffix(suffix)
    if not found and not beside.is_file():
        raise InputError(inputs[0], None, f"{beside.name} must lie beside it.")
    return found[0] if found else Input(str(beside))


def _add_list(source: Input, stems: dict[str, Stem], tally: Tally) -> None:
    lines = [unicodedata.normalize("NFC", line) for line in source.lines()]
    if not any(mark in line for line in lines[: sheets.SAMPLE][-5:] for mark in sheets.SEPARATORS):
        lines = ["\t".join(line.split()) for line in lines]
    sheet = sheets.read_sheet(source, lines, tally, STEM_COLUMNS, LABEL_COLUMNS)
    rows, places = (
        sheet.rows,
        [sheet.column(n) for n in (STEM_COLUMNS, LABEL_COLUMNS, GROUP_COLUMNS)],
    )
    if not 2 <= len(sheet.header) <= 3 and None in places[:2]:
        raise InputError(
            source, rows[0][0], "a stem list has the columns stem, label and maybe group."
        )
    values = {cells[1].casefold() for _, cells in rows[1:]}
    unheard = len(rows) > 10 and len(values) <= 2 and sheet.header[1].casefold() not in values
    if None not in places[:2] or places[1] == 1 or (unheard and not sheet.header[1].isdigit()):
        tally.drop("header")
        rows = rows[1:]
    if None in places[:2]:
        places = [0, 1, 2 if len(sheet.header) > 2 else None]
    listed = [(line, [cells[p] if p is not None else "" for p in places]) for line, cells in rows]
    if not listed:
        raise InputError(source, None, "there are no stems in it.")
    spelling = sheets.one_spelling((cells[1] for _, cells in listed), "the label")
    for line, (stem, label, group) in listed:
        if not stem or not label or len(stem) > MAX_STEM:
            raise InputError(
                source, line, f"a row needs a label, and a stem of up to {MAX_STEM} letters."
            )
        first = stems.setdefault(stem.lower(), row := (line, stem, spelling[label], group.lower()))
        if first is row:
            tally.kept += 1
        elif first[2] == row[2]:
            tally.drop("repeated")  # in two folds it would be tested on itself
        else:
            raise InputError(
                source,
                line,
                f"{stem!r} has another label in line {first[0]}. Keep one; stems come first.",
            )
