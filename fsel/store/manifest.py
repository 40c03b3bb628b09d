"""The manifest: the one file that says what a store holds."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from fsel.runtime.errors import FselError
from fsel.runtime.files import write_text
from fsel.spec.record import Json
from fsel.store import checked_json

# Format 2 only adds keys, whose defaults mean what format 1 did. So an older store is read as it
# is, and gets the new number when it is next written.
FORMAT = 2
MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Part:
    """One immutable Parquet file of a table. `path` is relative to the store."""

    table: str
    path: str
    bytes: int
    crc: int | None = None  # CRC-32 of the whole file


@dataclass(frozen=True)
class Piece:
    """What one command added to an entry: an n-gram order, a split, or all of it."""

    write: str
    parts: list[Part]
    files: list[str] = field(default_factory=list)  # fingerprints of the files it was read from
    facts: Json = field(default_factory=dict)


@dataclass(frozen=True)
class Entry:
    """A source, a dataset, a saved table or a run."""

    role: str
    kind: str
    pieces: dict[str, Piece]
    params: Json = field(default_factory=dict)
    inputs: dict[str, str] = field(default_factory=dict)  # name -> its version when it was read

    @property
    def version(self) -> str:
        return "+".join(sorted({piece.write for piece in self.pieces.values()}))

    def parts(self, table: str | None = None) -> list[Part]:
        return [part for part in self._parts if table is None or part.table == table]

    @cached_property
    def _parts(self) -> list[Part]:
        return [part for key in sorted(self.pieces) for part in self.pieces[key].parts]

    @cached_property
    def as_json(self) -> str:
        return json.dumps(self, default=_fields)

    def only(self, keep: Callable[[Part], bool]) -> Entry:
        pieces = {
            key: replace(piece, parts=list(filter(keep, piece.parts)))
            for key, piece in self.pieces.items()
        }
        return replace(self, pieces=pieces)

    def fingerprints(self) -> set[str]:
        """Of the files that it was read from. An ingested dataset has them in its recipe."""
        lists = [piece.files for piece in self.pieces.values()]
        return {
            file for files in (*lists, *self.params.get("files", {}).values()) for file in files
        }


@dataclass
class Manifest:
    entries: dict[str, Entry] = field(default_factory=dict)  # all but the runs
    runs: dict[str, Entry] = field(default_factory=dict)
    last_run: int = 0

    def parts(self) -> Iterator[Part]:
        for entry in (*self.entries.values(), *self.runs.values()):
            yield from entry.parts()

    def only(self, keep: Callable[[str, Part], bool]) -> Manifest:
        """The same entries and runs with fewer parts. `keep` gets the owner's name and the part."""

        def narrowed(owners: dict[str, Entry]) -> dict[str, Entry]:
            return {name: entry.only(partial(keep, name)) for name, entry in owners.items()}

        return Manifest(narrowed(self.entries), narrowed(self.runs), self.last_run)

    def saved(self) -> dict[str, Entry]:
        """The tables that `sql --save` made."""
        return {name: entry for name, entry in self.entries.items() if entry.role == "table"}

    def stale_runs(self) -> set[str]:
        """The runs whose dataset has been built again or removed."""
        versions = {(name, entry.version) for name, entry in self.entries.items()}
        return {number for number, run in self.runs.items() if not run.inputs.items() <= versions}

    def stale_inputs(self, entry: Entry) -> list[str]:
        """The inputs of `entry` that were replaced or removed after it was built, and those of the
        saved tables among its inputs."""
        stale, waiting, seen = [], [*entry.inputs.items()], set()
        for name, version in waiting:
            if name not in self.entries or self.entries[name].version != version:
                stale.append(name)
            elif self.entries[name].role == "table" and name not in seen:
                seen.add(name)
                waiting += self.entries[name].inputs.items()
        return list(dict.fromkeys(stale))


class _Known(NamedTuple):
    """A manifest's bytes, and what they say."""

    data: bytes
    entries: str  # as JSON, since their recipes and facts reach callers, who might change them
    runs: dict[str, Entry]
    last_run: int


# The manifest that was last read or written. A command looks at the file a dozen times, and its
# runs can be thousands, so they are parsed only when the bytes differ.
_known: _Known | None = None


def load(root: Path) -> Manifest:
    """Read the manifest. A folder that was never written to is an empty store."""
    path = root / MANIFEST
    if root.exists() and not root.is_dir():
        raise FselError(f"{root} is a file, but a store is a folder. Give another --store.")
    # Looked for first: a store that is being created gets its manifest before these.
    found = [name for name in ("parts", "views.sql") if (root / name).exists()]
    if not path.exists():
        if found:
            raise FselError(
                f"{root} holds {found[0]} but no {MANIFEST}. If it is a store, restore the "
                "manifest from a backup; otherwise give another folder as --store."
            )
        return Manifest()
    data = path.read_bytes()
    if (known := _known) and known.data == data:
        return Manifest(_entries(json.loads(known.entries)), dict(known.runs), known.last_run)
    try:
        if (version := (raw := json.loads(data))["fsel_format"]) <= FORMAT:
            checked_json.check(raw, data)
            manifest = Manifest(_entries(raw["entries"]), _entries(raw["runs"]), raw["last_run"])
            _remember(data, json.dumps(raw["entries"]), manifest)
            return manifest
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise FselError(
            f"{path} is damaged, or is not an fsel manifest. Restore it from a backup, or give "
            "another folder as --store."
        ) from error
    raise FselError(
        f"{root} is a store of format {version}, newer than this fsel reads ({FORMAT}). "
        "Upgrade fsel."
    )


def save(root: Path, manifest: Manifest) -> None:
    entries = json.dumps(manifest.entries, default=_fields)
    runs = ", ".join([f'"{number}": {run.as_json}' for number, run in manifest.runs.items()])
    text = checked_json.sealed(
        f'{{"fsel_format": {FORMAT}, "entries": {entries}, "runs": {{{runs}}}, '
        f'"last_run": {manifest.last_run}}}'
    )
    write_text(root / MANIFEST, text)
    _remember(text.encode(), entries, manifest)


def _remember(data: bytes, entries: str, manifest: Manifest) -> None:
    global _known
    _known = _Known(data, entries, dict(manifest.runs), manifest.last_run)


def _fields(value: Any) -> Json:
    return {each.name: getattr(value, each.name) for each in fields(value)}


def _piece(raw: Json) -> Piece:
    return Piece(**{**raw, "parts": [Part(**part) for part in raw["parts"]]})


def _entries(raw: Json) -> dict[str, Entry]:
    return {
        name: Entry(**{**entry, "pieces": {k: _piece(p) for k, p in entry["pieces"].items()}})
        for name, entry in raw.items()
    }
