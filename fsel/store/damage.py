"""Telling whether a part is still what was written."""

import sys
from pathlib import Path

from isal.isal_zlib import crc32

from fsel.store.manifest import Part

SMALL = 1 << 20  # bytes; opening a store reads no larger part just to check it


def checksum(file: Path) -> int:
    crc = 0
    with file.open("rb", buffering=0) as stream:
        while block := stream.read(1 << 18):
            crc = crc32(block, crc)
    return crc


def is_whole(root: Path, part: Part, thorough: bool) -> bool:
    """Compare the size; and the checksum too, if the part is small or the check is `thorough`."""
    file = root / part.path
    if not file.is_file() or file.stat().st_size != part.bytes:
        return False
    if part.crc is None or (part.bytes > SMALL and not thorough):
        return True
    return checksum(file) == part.crc


def could_be_damage(error: Exception) -> bool:
    """Whether this is how DuckDB fails on a broken file, as opposed to a mistaken query."""
    duckdb = sys.modules.get("duckdb")
    if duckdb is None:
        return False
    unreadable = (
        duckdb.IOException,
        duckdb.InvalidInputException,
        duckdb.InternalError,
        duckdb.NotSupportedError,
        UnicodeDecodeError,  # its message can quote the broken bytes
    )
    return type(error) is duckdb.Error or isinstance(error, unreadable)
