"""The two tables of a language's phonology, which a user can replace."""

from collections import Counter
from pathlib import Path

from fsel.io.layout import Expected
from fsel.io.line_counts import LineCounts
from fsel.io.paths import single
from fsel.io.records import Records, read_records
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
    features = _features(*_table(phonemes or HUNGARIAN / "phonemes.tsv", "phoneme"), use)
    table, key = _table(graphemes or HUNGARIAN / "graphemes.tsv", "grapheme")
    place = table.header.column(["phonemes", "phoneme"])
    if place is None:
        place = 1 if key == 0 else 0
    spelling: dict[str, list[str]] = {}
    for line, (letters, written, long) in table.rows(key, place, table.header.column(["geminate"])):
        sounds = written.split() * (2 if long.lower() in ("1", "1.0", "+", "true", "yes") else 1)
        if unknown := [sound for sound in sounds if sound not in features]:
            problem = (
                f"the phoneme table lacks {unknown[0]!r}. Give both --graphemes and --phonemes."
            )
            raise InputError(table.source, line, problem)
        spelling[letters.lower()] = sounds
    if not any(spelling.values()):
        raise InputError(table.source, None, "it gives no grapheme any phoneme.")
    return Phonology(spelling, features)


def _table(path: PathLike, name: str) -> tuple[Records, int]:
    """The table, and the place of the column `name`, which tells its rows apart."""
    table = read_records(single(path), LineCounts(), Expected({name: [name]}))
    if (key := table.header.column([name])) is None or len(table.columns) < 2:
        problem = f"the header needs `{name}` and another column."
        raise InputError(table.source, table.header.line, problem)
    seen: dict[str, list[str]] = {}
    for line, cells in table.rows(*range(len(table.columns))):
        if not cells[key] or seen.setdefault(cells[key], cells) != cells:
            problem = f"the {name} is missing, or has another row above."
            raise InputError(table.source, line, problem)
    return table, key


def _features(table: Records, key: int, use: list[str]) -> dict[str, list[str]]:
    """A cell `+` under `round` is `+round`; a word is itself, unless two columns share it."""
    header = table.header.names
    rows = [cells for _, cells in table.rows(*range(len(header)))]
    places = [table.header.require(name, (), "--use") for name in use] or [
        c
        for c, name in enumerate(header)
        if c != key and name and name.lower() not in _NOT_FEATURES
    ]
    for c in places:
        spelling = usual_spellings(Counter(cells[c] for cells in rows), f"in {header[c]!r}")
        rows = [[*cells[:c], spelling[cells[c]], *cells[c + 1 :]] for cells in rows]
    columns_with = Counter(value for c in places for value in {cells[c] for cells in rows})

    def named(c: int, value: str) -> str:
        if value in ("+", "-"):
            return value + header[c]
        return value if columns_with[value] == 1 and not value.isdigit() else f"{header[c]}={value}"

    features = {cells[key]: [named(c, cells[c]) for c in places if cells[c]] for cells in rows}
    if not any(features.values()):
        raise FselError(f"{table.source} gives no phoneme any feature.")
    return features
