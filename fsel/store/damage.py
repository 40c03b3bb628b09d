"""Telling whether a file of the store is still what was written.

A changed bit need not change a file's size or time, and neither DuckDB nor Polars notices most of
them. So a part is read in full, and compared with its CRC-32, each time before it is used.
"""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
lazy from concurrent.futures import CancelledError

from isal.isal_zlib import crc32

from fsel.runtime.progress import progress
from fsel.store.manifest import Part
lazy from fsel.runtime.parallel import run_jobs

SMALL = 1 << 20  # bytes; a quick check reads no larger part
MANY_BYTES = 128 << 20  # to check fewer is quicker than to plan a query, or to start threads


Advance = Callable[[int], None]  # hears of the bytes read


def checksum(file: Path, advance: Advance | None = None) -> int:
    crc = 0
    with file.open("rb", buffering=0) as stream:
        while block := stream.read(1 << 18):
            crc = crc32(block, crc)
            if advance:
                advance(len(block))
    return crc


def is_whole(root: Path, part: Part, quick: bool = False, advance: Advance | None = None) -> bool:
    """Compare the size and the checksum. A `quick` check takes a large part's size for enough."""
    file = root / part.path
    if not file.is_file() or file.stat().st_size != part.bytes:
        return False
    if part.crc is None or (quick and part.bytes > SMALL):
        return True
    return checksum(file, advance) == part.crc


def are_small(parts: Sequence[Part]) -> bool:
    return sum(part.bytes for part in parts) < MANY_BYTES


def damaged(root: Path, parts: Sequence[Part]) -> list[Part]:
    """The parts that are missing or changed."""
    if are_small(parts):
        return [part for part in parts if not is_whole(root, part)]
    stop = threading.Event()
    with progress("Checking the store's files", sum(part.bytes for part in parts)) as advance:

        def heard(size: int) -> None:
            if stop.is_set():  # Ctrl-C must not wait for the end of a large part
                raise CancelledError
            advance(size)

        check = partial(is_whole, root, advance=heard)
        whole = dict(run_jobs(check, [(part,) for part in parts], stop=stop))
    return [part for place, part in enumerate(parts) if not whole[place]]
