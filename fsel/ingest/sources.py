"""Adding what a reader found to a named source."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from fsel.io.line_counts import LineCounts
from fsel.runtime.errors import FselError, InputError
from fsel.spec.options.shared import SPLITS
from fsel.spec.record import Record
from fsel.spec.results.ingested import Ingested
from fsel.store.catalog import Catalog, check_name
from fsel.store.manifest import Entry, Manifest, Piece
from fsel.store.writes import committing, writing
lazy from fsel.io.inputs import Input

if TYPE_CHECKING:  # not a lazy import: a named tuple looks at its annotations, and would load it
    import polars as pl


class NewPiece(NamedTuple):
    tables: dict[str, pl.DataFrame]
    files: list[str]  # their fingerprints
    facts: Record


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
        had = {key: piece.files for key, piece in old.pieces.items()}
        clashes = list(had) if whole else lost_pieces(had, new)
        if clashes and not self.replace:
            raise FselError(
                f"The source {self.name!r} ({old.kind}) already has {', '.join(clashes)} from "
                f"other files. {clash_advice(clashes)}"
            )
        pieces = {k: piece for k, piece in old.pieces.items() if k in new or k not in clashes}
        return None if whole else replace(old, pieces=pieces)

    def other_splits(
        self, store: Catalog, files: dict[str, list[str]], inputs: list[Input]
    ) -> dict[str, Piece]:
        """The pieces that stay when `inputs`, with these fingerprints, become these splits."""
        old = self.kept(store.manifest(), files)
        others = {key: p for key, p in (old.pieces if old else {}).items() if key not in files}
        refuse_reuse({key: piece.files for key, piece in others.items()}, inputs)
        return others

    def add(self, manifest: Manifest, pieces: dict[str, Piece]) -> None:
        old = self.kept(manifest, {key: piece.files for key, piece in pieces.items()})
        new = {file for piece in pieces.values() for file in piece.files}
        others = [p for key, p in (old.pieces if old else {}).items() if key not in pieces]
        if not all(new.isdisjoint(piece.files) for piece in others):
            raise FselError(
                f"Another command has just put these files in another split of {self.name!r}."
            )
        pieces = {**(old.pieces if old else {}), **pieces}
        derived = sorted({p.facts["derived"] for p in pieces.values() if "derived" in p.facts})
        params = {"sample": self.sample, "derived": "; ".join(derived) or None}
        manifest.entries[self.name] = Entry("source", self.kind, pieces, params)

    def save(
        self,
        store: Catalog,
        key: str,
        tables: dict[str, pl.DataFrame],
        files: Iterable[str],
        facts: Record,
        line_counts: LineCounts,
    ) -> Ingested:
        """Store in-memory tables as the piece `key`."""
        return self.save_all(store, {key: NewPiece(tables, list(files), facts)}, line_counts)

    def save_all(
        self, store: Catalog, new: dict[str, NewPiece], line_counts: LineCounts
    ) -> Ingested:
        """Store all of these pieces, or none."""
        self.kept(store.manifest(), {key: piece.files for key, piece in new.items()})
        with writing(store) as write:
            pieces = {}
            for key, (tables, files, facts) in new.items():
                parts = [write.frame(table, frame) for table, frame in tables.items() if len(frame)]
                pieces[key] = Piece(write.id, parts, files, facts)
            with committing(store, write) as manifest:
                self.add(manifest, pieces)
        return self.ingested(line_counts)

    def ingested(self, line_counts: LineCounts) -> Ingested:
        return Ingested(source=self.name, sample=self.sample, **line_counts.report())


def clash_advice(pieces: list[str]) -> str:
    keep = "Give these another --split (dev or test), keep" if set(pieces) & set(SPLITS) else "Keep"
    return f"{keep} both with another --name, or add --replace to drop the old."


def lost_pieces(old: dict[str, list[str]], new: dict[str, list[str]]) -> list[str]:
    """The keys of the pieces whose data is lost to the new ones. Both give files by key.

    Splits that came from one file go together, or a row that has moved would be in two of them.
    So does a split whose files are now pooled with those of another.
    """
    splits = [key for key in new if key in SPLITS and key in old]
    replaced = {file for key in splits for file in old[key]}
    replaced |= {file for key in splits if set(old[key]) <= set(new[key]) for file in new[key]}
    return [
        key
        for key, files in old.items()
        if (not set(files) <= set(new[key]) if key in new else not replaced.isdisjoint(files))
    ]


def refuse_reuse(others: dict[str, list[str]], inputs: list[Input]) -> None:
    """Refuse a file that is among those of the other splits."""
    for split, fingerprints in others.items():
        known = set(fingerprints)
        for each in inputs:
            if each.fingerprint in known:
                problem = f"it is already in the {split} split. Splits must not share rows."
                raise InputError(each, None, problem)
