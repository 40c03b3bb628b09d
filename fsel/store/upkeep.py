"""Looking after a store: status, remove and clean."""

import re
import shutil
from pathlib import Path

from fsel.runtime.errors import FselError
from fsel.runtime.progress import log
from fsel.spec.results.store import Cleaned, EntryStatus, Removed, RunStatus, Status
from fsel.store import damage
from fsel.store.catalog import Catalog
from fsel.store.manifest import FORMAT, MANIFEST, Entry
from fsel.store.writes import LOCK, RESUME, SPILL, is_running

# Everything that fsel puts in a store has one of these names; `clean` touches nothing else.
_TOKEN = "[0-9a-f]{12}"
_SCRATCH = rf"\.fsel-{_TOKEN}(\.\w+)?"
_OURS = re.compile(
    rf"[a-z_]+-{_TOKEN}\.parquet|done-{_TOKEN}\.json|{_SCRATCH}|{LOCK}|{RESUME}|{SPILL}"
)


def status(store: Catalog, verify: bool) -> Status:
    """What the store holds, with what is stale, damaged or unfinished.

    With `verify`, large files are read in full too, and compared with their checksums.
    """
    manifest = store.manifest()
    parts, stale_runs = list(manifest.parts()), manifest.stale_runs()
    if verify:
        broken = set(damage.damaged(store.path, parts))
    else:
        broken = {part for part in parts if not damage.is_whole(store.path, part, quick=True)}

    def damaged(entry: Entry) -> bool:
        return not broken.isdisjoint(entry.parts())

    def described(role: str) -> list[EntryStatus]:
        return [
            EntryStatus(
                name=name,
                kind=entry.kind,
                holds={key: piece.facts for key, piece in entry.pieces.items()},
                bytes=sum(part.bytes for part in entry.parts()),
                params=entry.params,
                inputs=list(entry.inputs),
                stale=bool(manifest.stale_inputs(entry)),
                damaged=damaged(entry),
            )
            for name, entry in manifest.entries.items()
            if entry.role == role
        ]

    return Status(
        store=str(store.path),
        format=FORMAT,
        sources=described("source"),
        datasets=described("dataset"),
        tables=described("table"),
        runs=[
            RunStatus(
                run=int(run), command=entry.kind, stale=run in stale_runs, damaged=damaged(entry)
            )
            for run, entry in manifest.runs.items()
        ],
        unfinished=sum((folder / RESUME).exists() for folder in _write_folders(store)),
    )


def remove(store: Catalog, name: str | int) -> Removed:
    """Take a source, dataset, saved table or numbered run out of the store."""
    name = str(name)
    if name not in store.manifest().runs:
        store.entry(name)
    with store.editing() as manifest:
        removed = manifest.entries.pop(name, None) or manifest.runs.pop(name, None)
        if removed is None:
            raise FselError(f"{name!r} has just been removed by another command.")
        stale = [other for other, entry in manifest.entries.items() if name in entry.inputs]
    if stale:
        log.info("Built from it, and now stale: %s.", ", ".join(stale))
    return Removed(removed=name, role=removed.role, stale=stale)


def clean(store: Catalog, unfinished: bool) -> Cleaned:
    """Delete replaced and removed parts; with `unfinished`, interrupted ingests too."""
    doomed: list[Path] = []
    spared = freed = 0
    if (store.path / MANIFEST).exists():
        with store.locked() as manifest:
            named = {store.path / part.path for part in manifest.parts()}
            doomed = [p for p in store.path.iterdir() if re.fullmatch(_SCRATCH, p.name)]
            idle = []
            for folder in _write_folders(store):
                files = set(folder.iterdir())
                resumable = folder / RESUME in files and not files & named
                if is_running(folder) or (resumable and not unfinished):
                    spared += 1
                    continue
                idle.append(folder)
                doomed += [file for file in files - named if _OURS.fullmatch(file.name)]
            freed = sum(map(_delete, doomed))
            for folder in idle:
                if not any(folder.iterdir()):
                    folder.rmdir()
    if doomed:
        log.info("Open shells must reload: restart them, or `.read` the store's views.sql.")
    return Cleaned(files=len(doomed), bytes=freed, spared=spared)


def _delete(path: Path) -> int:
    if path.is_dir():
        size = sum(file.stat().st_size for file in path.iterdir())
        shutil.rmtree(path)
        return size
    size = path.stat().st_size if path.exists() else 0  # testing a lock may have removed its file
    path.unlink(missing_ok=True)
    return size


def _write_folders(store: Catalog) -> list[Path]:
    folders = (store.path / "parts").glob("*")
    return [
        f for f in folders if re.fullmatch(_TOKEN, f.name) and f.is_dir() and not f.is_symlink()
    ]
