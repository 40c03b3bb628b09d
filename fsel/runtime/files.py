"""Writing a file so that a crash leaves the old one or the new one, never a mix."""

import errno
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

lazy import polars as pl

from fsel.runtime.errors import FselError

PathLike = str | os.PathLike[str]

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

# How network, FUSE and virtual machines' file systems decline to sync. A folder may also be one
# that can be written to but not opened, as all are on Windows.
_NOT_SUPPORTED = (errno.EINVAL, errno.ENOTSUP, errno.EOPNOTSUPP, errno.ENOSYS)
_FOLDER_NOT_SYNCED = (*_NOT_SUPPORTED, errno.EACCES, errno.EPERM, errno.EBADF)


def token() -> str:
    """Twelve random hex digits, for names that must not collide."""
    return os.urandom(6).hex()


def fingerprint(path: Path, member: str | None = None) -> str:
    """Equal for the same unchanged file, or member of it, however it was reached."""
    stat = path.stat()
    return f"{path.resolve() / (member or '')} {stat.st_size} {stat.st_mtime_ns}"


def sync(path: Path) -> None:
    """Flush a file, or a folder's list of names, to disk, where the file system can do that."""
    is_folder = path.is_dir()
    try:
        descriptor = os.open(path, os.O_RDONLY if is_folder else os.O_RDWR)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:
        if error.errno not in (_FOLDER_NOT_SYNCED if is_folder else _NOT_SUPPORTED):
            raise


def check_writable(target: PathLike) -> Path:
    """Refuse a place that no file can be written to, before long work is spent on it."""
    path = Path(target).resolve()
    if path.exists() and not path.is_file():
        raise FselError(f"{target} is a folder or a device. Give the name of a file to write.")
    if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
        raise FselError(f"{target} is read-only. Give another name, or delete it first.")
    folder = next(parent for parent in path.parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise FselError(f"{target} cannot be written, since {folder} is not a writable folder.")
    return path


@contextmanager
def needing_room(folder: Path) -> Iterator[None]:
    """If the block fails and `folder` has no room, raise the `OSError` that says so.

    Polars, DuckDB and XlsxWriter each report a full disk as an error of their own, so this asks
    the disk itself.
    """
    try:
        yield
    except FselError:
        raise
    except Exception as error:
        probe = folder / f".fsel-{token()}"
        try:
            probe.write_bytes(os.urandom(1 << 20))  # zeros might take no room
        except OSError as refusal:
            if refusal.errno in NO_ROOM:
                raise OSError(refusal.errno, refusal.strerror, str(folder)) from error
        finally:
            with suppress(OSError):
                probe.unlink()
        raise


@contextmanager
def replacing(target: PathLike) -> Iterator[Path]:
    """Yield a scratch path with `target`'s suffix; it becomes `target` if the block succeeds."""
    path = check_writable(target)
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".fsel-{token()}{path.suffix}")
    try:
        with needing_room(path.parent):
            yield scratch
            sync(scratch)
        with suppress(FileNotFoundError, PermissionError):  # a private file stays private
            scratch.chmod(path.stat().st_mode & 0o777)
        scratch.replace(path)
        sync(path.parent)
    finally:
        scratch.unlink(missing_ok=True)


def beside(matrix: Path, what: str) -> Path:
    """Where an exported matrix has its list of features, labels and so on."""
    return Path(f"{matrix}.{what}.txt")


def write_text(target: PathLike, text: str) -> None:
    with replacing(target) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")


def write_lines(stream: IO[bytes], items: Iterable[str]) -> None:
    """One item a line; a line break inside an item becomes a space."""
    lines, breaks = pl.Series(items, dtype=pl.String), list("\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029")
    if lines.str.contains_any(breaks).any():
        lines = lines.str.replace_many(breaks, [" "])
    lines.to_frame().write_csv(stream, include_header=False, quote_style="never")
