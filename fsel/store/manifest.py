"""The manifest: the one file that says what a store holds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from fsel.runtime.errors import FselError
from fsel.runtime.files import write_text
from fsel.spec.record import Json
from fsel.store import checked_json

FORMAT = 1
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
    """A source, a dataset or a run."""

    role: str
    kind: str
    pieces: dict[str, Piece]
    params: Json = field(default_factory=dict)
    inputs: dict[str, str] = field(default_factory=dict)  # name -> its version when it was read

    @property
    def version(self) -> str:
        return "+".join(sorted({piece.write for piece in self.pieces.values()}))

    def parts(self, table: str | None = None) -> list[Part]:
        pieces = (self.pieces[key] for key in sorted(self.pieces))
        return [part for piece in pieces for part in piece.parts if table in (None, part.table)]

    def only(self, keep: Callable[[Part], bool]) -> "Entry":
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
    entries: dict[str, Entry] = field(default_factory=dict)  # sources and datasets
    runs: dict[str, Entry] = field(default_factory=dict)
    last_run: int = 0

    def parts(self) -> Iterator[Part]:
        for entry in (*self.entries.values(), *self.runs.values()):
            yield from entry.parts()

    def only(self, keep: Callable[[str, Part], bool]) -> "Manifest":
        """The same entries and runs with fewer parts. `keep` gets the owner's name and the part."""

        def narrowed(owners: dict[str, Entry]) -> dict[str, Entry]:
            return {name: entry.only(partial(keep, name)) for name, entry in owners.items()}

        return Manifest(narrowed(self.entries), narrowed(self.runs), self.last_run)

    def stale_runs(self) -> set[str]:
        """The runs whose dataset has been built again or removed."""
        versions = {(name, entry.version) for name, entry in self.entries.items()}
        return {number for number, run in self.runs.items() if not run.inputs.items() <= versions}

    def stale_inputs(self, entry: Entry) -> list[str]:
        """The inputs of `entry` that were replaced or removed after it was built."""
        return [
            name
            for name, version in entry.inputs.items()
            if name not in self.entries or self.entries[name].version != version
        ]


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
    try:
        raw = checked_json.loads(path.read_bytes())
        if (version := raw["fsel_format"]) <= FORMAT:
            return Manifest(_entries(raw["entries"]), _entries(raw["runs"]), raw["last_run"])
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
    write_text(root / MANIFEST, checked_json.dumps({"fsel_format": FORMAT, **vars(manifest)}))


def _piece(raw: Json) -> Piece:
    return Piece(**{**raw, "parts": [Part(**part) for part in raw["parts"]]})


def _entries(raw: Json) -> dict[str, Entry]:
    return {
        name: Entry(**{**entry, "pieces": {k: _piece(p) for k, p in entry["pieces"].items()}})
        for name, entry in raw.items()
    }
