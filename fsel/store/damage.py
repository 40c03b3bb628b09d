"""Telling whether a file of the store is still what was written.

A changed bit need not change a file's size or time, and neither DuckDB nor Polars notices most of
them. So a part is read in full, and compared with its CRC-32, each time before it is used.
"""

from collections.abc import Sequence
from pathlib import Path

from isal.isal_zlib import crc32

from fsel.runtime.progress import progress
from fsel.store.manifest import Part

SMALL = 1 << 20  # bytes; a quick check reads no larger part
MANY_BYTES = 32 << 20  # checking less takes under 10 ms, which is not worth sharing out or avoiding


def checksum(file: Path) -> int:
    crc = 0
    with file.open("rb", buffering=0) as stream:
        while block := stream.read(1 << 18):
            crc = crc32(block, crc)
    return crc


def is_whole(root: Path, part: Part, quick: bool = False) -> bool:
    """Compare the size and the checksum. A `quick` check takes a large part's size for enough."""
    file = root / part.path
    if not file.is_file() or file.stat().st_size != part.bytes:
        return False
    if part.crc is None or (quick and part.bytes > SMALL):
        return True
    return checksum(file) == part.crc


def are_small(parts: Sequence[Part]) -> bool:
    return sum(part.bytes for part in parts) < MANY_BYTES


def damaged(root: Path, parts: Sequence[Part]) -> list[Part]:
    """The parts that are missing or changed."""
    if are_small(parts):
        return [part for part in parts if not is_whole(root, part)]
    from fsel.runtime.parallel import run_jobs

    broken = set()
    with progress("Checking the store's files", sum(part.bytes for part in parts)) as advance:
        for place, whole in run_jobs(is_whole, [(root, part) for part in parts]):
            advance(parts[place].bytes)
            if not whole:
                broken.add(place)
    return [parts[place] for place in sorted(broken)]
