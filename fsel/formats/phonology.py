"""The two tables of a language's phonology, which a user can replace."""

from collections import Counter
from pathlib import Path

from fsel.io import sheets
from fsel.io.line_counts import LineCounts
from fsel.io.paths import single
from fsel.io.spelling import usual_spellings
from fsel.linguistics.phonology import Phonology
from fsel.runtime.errors import FselError, InputError
from fsel.runtime.files import PathLike

HUNGARIAN = Path(__file__).parent / "hungarian"
_NOT_FEATURES = (
    "spelling",
    "note",
    "notes",
    "example",
    "examples",
    "comment",
    "comments",
    "remarks",
)


def load(graphemes: PathLike | None, phonemes: PathLike | None, use: list[str]) -> Phonology:
    """Read the tables, by default Hungarian's. `use` names the feature columns; none means all."""
    features = _features(_sheet(phonemes or HUNGARIAN / "phonemes.tsv", "phoneme"), use)
    sheet = _sheet(graphemes or HUNGARIAN / "graphemes.tsv", "grapheme")
    place, long = sheet.column(["phonemes", "phoneme"]) or 1, sheet.column(["geminate"])
    spelling: dict[str, list[str]] = {}
    for line, cells in sheet.rows[1:]:
        doubled = long is not None and cells[long].lower() in ("1", "+", "true", "yes")
        sounds = cells[place].split() * (1 + doubled)
        if unknown := [sound for sound in sounds if sound not in features]:
            problem = (
                f"the phoneme table lacks {unknown[0]!r}. Give both --graphemes and --phonemes."
            )
            raise InputError(sheet.source, line, problem)
        spelling[cells[0].lower()] = sounds
    if not any(spelling.values()):
        raise InputError(sheet.source, None, "it gives no grapheme any phoneme.")
    return Phonology(spelling, features)


def _sheet(path: PathLike, key: str) -> sheets.Sheet:
    """The table, with the column `key` first."""
    source = single(path)
    sheet = sheets.read_sheet(source, source.lines(), LineCounts(), [key])
    if (place := sheet.column([key])) is None or len(sheet.header) < 2:
        raise InputError(source, sheet.rows[0][0], f"the header needs `{key}` and another column.")
    rows = [(n, [cells[place], *cells[:place], *cells[place + 1 :]]) for n, cells in sheet.rows]
    seen: dict[str, list[str]] = {}
    for line, cells in rows:
        if not cells[0] or seen.setdefault(cells[0], cells) != cells:
            raise InputError(source, line, f"the {key} is missing, or has another row above.")
    return sheets.Sheet(source, rows)


def _features(sheet: sheets.Sheet, use: list[str]) -> dict[str, list[str]]:
    """A cell `+` under `round` is `+round`; a word is itself, unless two columns share it."""
    header, rows = sheet.header, [cells for _, cells in sheet.rows[1:]]
    places = [sheet.require(name, (), "--use") for name in use]
    places = places or [c for c in range(1, len(header)) if header[c].lower() not in _NOT_FEATURES]
    for c in places:
        spelling = usual_spellings(Counter(cells[c] for cells in rows), f"in {header[c]!r}")
        rows = [[*cells[:c], spelling[cells[c]], *cells[c + 1 :]] for cells in rows]
    columns_with = Counter(value for c in places for value in {cells[c] for cells in rows})

    def named(c: int, value: str) -> str:
        if value in ("+", "-"):
            return value + header[c]
        return value if columns_with[value] == 1 and not value.isdigit() else f"{header[c]}={value}"

    features = {cells[0]: [named(c, cells[c]) for c in places if cells[c]] for cells in rows}
    if not any(features.values()):
        raise FselError(f"{sheet.source} gives no phoneme any feature.")
    return features
