"""Adding what a reader found to a named source."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from fsel.io.line_counts import LineCounts
from fsel.runtime.errors import FselError, InputError
from fsel.spec.options.shared import SPLITS
from fsel.spec.record import Record
from fsel.spec.results.ingested import Ingested
from fsel.store.catalog import Catalog, check_name
from fsel.store.manifest import Entry, Manifest, Piece
from fsel.store.writes import committing, writing

if TYPE_CHECKING:
    import polars as pl

    from fsel.io.inputs import Input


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
                f"other files. {clash_advice(clashes)}"
            )
        return None if whole else old

    def check_split(self, store: Catalog, split: str, inputs: "list[Input]") -> list[str]:
        """The fingerprints of `inputs`, if they may become `split`."""
        files = [each.fingerprint for each in inputs]
        old = self.kept(store.manifest(), {split: files})
        refuse_reuse(
            {key: p.files for key, p in (old.pieces if old else {}).items()}, split, inputs
        )
        return files

    def add(self, manifest: Manifest, pieces: dict[str, Piece]) -> None:
        old = self.kept(manifest, {key: piece.files for key, piece in pieces.items()})
        pieces = {**(old.pieces if old else {}), **pieces}
        files = [file for piece in pieces.values() for file in set(piece.files)]
        if len(set(files)) < len(files):
            raise FselError(
                f"Another command has just put these files in another split of {self.name!r}."
            )
        derived = sorted({p.facts["derived"] for p in pieces.values() if "derived" in p.facts})
        params = {"sample": self.sample, "derived": "; ".join(derived) or None}
        manifest.entries[self.name] = Entry("source", self.kind, pieces, params)

    def save(
        self,
        store: Catalog,
        key: str,
        tables: "dict[str, pl.DataFrame]",
        files: Iterable[str],
        facts: Record,
        line_counts: LineCounts,
    ) -> Ingested:
        """Store in-memory tables as the piece `key`."""
        files = list(files)
        self.kept(store.manifest(), {key: files})
        with writing(store) as write:
            parts = [write.frame(table, frame) for table, frame in tables.items() if len(frame)]
            with committing(store, write) as manifest:
                self.add(manifest, {key: Piece(write.id, parts, files, facts)})
        return self.ingested(line_counts)

    def ingested(self, line_counts: LineCounts) -> Ingested:
        return Ingested(source=self.name, sample=self.sample, **line_counts.report())


def clash_advice(pieces: list[str]) -> str:
    keep = "Give these another --split (dev or test), keep" if set(pieces) & set(SPLITS) else "Keep"
    return f"{keep} both with another --name, or add --replace to drop the old."


def refuse_reuse(files: dict[str, list[str]], split: str, inputs: "list[Input]") -> None:
    """Refuse a file that another split already has."""
    for other, fingerprints in files.items():
        known = set(fingerprints)
        for each in inputs if other != split else ():
            if each.fingerprint in known:
                problem = f"it is already in the {other} split. Splits must not share rows."
                raise InputError(each, None, problem)
