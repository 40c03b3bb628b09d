"""Adding what a reader found to a named source, and accounting for every line."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from fsel.errors import FselError
from fsel.store.catalog import Catalog, check_name
from fsel.store.manifest import Entry, Manifest, Piece
from fsel.store.writes import committing, writing

if TYPE_CHECKING:
    import polars as pl

SPLITS = ("train", "dev", "test")


@dataclass
class Tally:
    """Lines read: each is kept, or dropped for a reason."""

    kept: int = 0
    dropped: Counter[str] = field(default_factory=Counter)

    def drop(self, reason: str, lines: int = 1) -> None:
        if lines:
            self.dropped[reason] += int(lines)

    def add(self, other: "Tally") -> None:
        self.kept += other.kept
        self.dropped.update(other.dropped)

    def report(self) -> dict[str, Any]:
        read = self.kept + self.dropped.total()
        return {"read": read, "kept": self.kept, "dropped": dict(self.dropped)}


@dataclass(frozen=True)
class Target:
    """The source that an ingest adds to."""

    name: str
    kind: str
    replace: bool = False
    sample: bool = False

    def kept(self, manifest: Manifest, new: dict[str, list[str]]) -> Entry | None:
        """The entry whose other pieces stay when pieces with these keys and files arrive.

        Raises if data would be lost without --replace.
        """
        check_name(manifest, self.name, "source")
        old = manifest.entries.get(self.name)
        if old is None or (old.params.get("sample") and old.kind == self.kind):
            return None
        whole = old.kind != self.kind or self.sample
        clashes = [
            key
            for key, piece in old.pieces.items()
            if whole or (key in new and not set(piece.files) <= set(new[key]))
        ]
        if clashes and not self.replace:
            raise FselError(
                f"The source {self.name!r} ({old.kind}) already has {', '.join(clashes)} from "
                "other files. Add --replace to drop that, or keep both with another --name."
            )
        return None if whole else old

    def add(self, manifest: Manifest, pieces: dict[str, Piece]) -> None:
        old = self.kept(manifest, {key: piece.files for key, piece in pieces.items()})
        params = {"sample": True} if self.sample else {}
        manifest.entries[self.name] = Entry(
            "source", self.kind, {**(old.pieces if old else {}), **pieces}, params
        )

    def save(
        self,
        store: Catalog,
        key: str,
        tables: "dict[str, pl.DataFrame]",
        files: Iterable[str],
        facts: dict[str, Any],
        tally: Tally,
    ) -> dict[str, Any]:
        """Store in-memory tables as the piece `key`, and return the ingest's report."""
        files = list(files)
        self.kept(store.manifest(), {key: files})
        with writing(store) as write:
            parts = [write.frame(table, frame) for table, frame in tables.items() if len(frame)]
            with committing(store, write) as manifest:
                self.add(manifest, {key: Piece(write.id, parts, files, facts)})
        return {"source": self.name, "sample": self.sample, **tally.report(), **facts}
