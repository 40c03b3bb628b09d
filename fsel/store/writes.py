"""A write: a private folder of new parts, invisible until the manifest names them."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

lazy import polars as pl
lazy from duckdb import DuckDBPyConnection
lazy from filelock import FileLock, Timeout

from fsel import sql
from fsel.runtime.files import needing_room, sync, token, write_text
from fsel.runtime.progress import log
from fsel.store.catalog import Catalog
from fsel.store.damage import checksum, is_whole
from fsel.store.manifest import Manifest, Part
lazy from fsel.store.columns import storable

LOCK = "running.lock"  # held while the write runs, so that `clean` spares it
RESUME = "resume.key"  # present while an unfinished write can be taken up again
SPILL = "spill"
MEMORY_LIMIT = "2GB"  # beyond this, a write's queries spill to disk


@dataclass(frozen=True)
class Write:
    folder: Path

    @property
    def id(self) -> str:
        return self.folder.name

    def new_file(self, table: str) -> Path:
        # Never a fixed name: a task that a cluster runs twice must not write to one file twice.
        return self.folder / f"{table}-{token()}.parquet"

    def seal(self, file: Path) -> Part:
        """Make a finished file durable, and describe it for the manifest."""
        sync(file)
        table = file.name.partition("-")[0]
        return Part(table, f"parts/{self.id}/{file.name}", file.stat().st_size, checksum(file))

    def file(self, part: Part) -> Path:
        return self.folder / Path(part.path).name

    def is_whole(self, part: Part) -> bool:
        """Whether a part of this write is still what was sealed."""
        return is_whole(self.folder.parents[1], part)

    def scan(self, parts: list[Part]) -> str:
        """An SQL table function over parts of this write."""
        return sql.read_parquet(sql.unglobbed(self.file(part)) for part in parts)

    def frame(self, table: str, frame: pl.DataFrame) -> Part:
        with (file := self.new_file(table)).open("wb") as stream:
            storable(table, frame).write_parquet(stream, compression_level=1)
        return self.seal(file)

    def query(self, table: str, connection: DuckDBPyConnection, query: str) -> Part:
        file = self.new_file(table)
        options = "format parquet, compression zstd, compression_level 1, write_bloom_filter false"
        connection.execute(f"copy ({query}) to {sql.literal(file)} ({options})")
        return self.seal(file)

    def spilling(self, connection: DuckDBPyConnection) -> DuckDBPyConnection:
        """Let `connection` work on more than fits in memory, inside this write's folder."""
        spill = sql.literal(self.folder / SPILL)
        return connection.execute(
            f"set temp_directory = {spill}; set memory_limit = '{MEMORY_LIMIT}'"
        )


@contextmanager
def writing(store: Catalog, resume_key: str | None = None) -> Iterator[Write]:
    """Yield a write. On the way out, whatever the manifest does not name is deleted.

    With a `resume_key`, a write that fails after finishing some files stays on disk, and the next
    with that key gets it.
    """
    with store.locked() as manifest:
        folder = _resumable(store, manifest, resume_key) or store.path / "parts" / token()
        folder.mkdir(parents=True, exist_ok=True)
        sync(folder.parent)
        lock = FileLock(folder / LOCK)
        lock.acquire()
    keep = False
    try:
        if resume_key:
            write_text(folder / RESUME, resume_key)
        with needing_room(store.path):
            yield Write(folder)
    except BaseException as error:
        keep = any(folder.glob("done-*.json")) and any(folder.glob("*.parquet"))
        if keep and isinstance(error, Exception):
            log.info(
                "The files that were finished are kept for the next try. "
                "`fsel clean --unfinished` deletes them."
            )
        raise
    finally:
        with store.locked() as manifest:
            lock.release()
            if not keep:
                _keep_only_named(manifest, folder)


@contextmanager
def committing(store: Catalog, write: Write) -> Iterator[Manifest]:
    """Yield the manifest to add the write's parts to."""
    sync(write.folder)
    with store.editing() as manifest:
        yield manifest


def is_running(folder: Path) -> bool:
    if not (folder / LOCK).exists():
        return False
    try:
        with FileLock(folder / LOCK, blocking=False):
            return False
    except Timeout:
        return True


def _resumable(store: Catalog, manifest: Manifest, key: str | None) -> Path | None:
    if not key:
        return None
    committed = {(store.path / part.path).parent for part in manifest.parts()}
    for marker in (store.path / "parts").glob(f"*/{RESUME}"):
        folder = marker.parent
        if marker.read_text("utf-8") == key and folder not in committed and not is_running(folder):
            return folder
    return None


def _keep_only_named(manifest: Manifest, folder: Path) -> None:
    named = {part.path for part in manifest.parts()}
    shutil.rmtree(folder / SPILL, ignore_errors=True)
    for file in list(folder.iterdir()):
        if f"parts/{folder.name}/{file.name}" not in named:
            file.unlink()
    if not any(folder.iterdir()):
        folder.rmdir()
