"""Refusing work that the memory cannot hold, and handing back memory that is no longer used."""

import ctypes
import math
import os
from contextlib import suppress
from functools import cache
from pathlib import Path

from fsel.runtime.errors import FselError


@cache
def machine_bytes() -> float:
    """The physical memory, or a container's share of it. Infinite where neither is known."""
    limits = [math.inf]
    with suppress(AttributeError, ValueError, OSError):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    with suppress(ValueError, OSError):
        limits.append(int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return min(limits)


def check_room(size: float, what: str) -> None:
    if size > machine_bytes():
        raise FselError(
            f"{what} would take about {size / 1e9:,.1f} GB, and this machine has "
            f"{machine_bytes() / 1e9:,.1f} GB. Leave out rare classes with --min-per-class, or "
            "rare features with --min-count when you build the dataset."
        )


def hand_back() -> None:
    """The GNU C library keeps each thread's freed arrays of a few megabytes, unless asked."""
    with suppress(AttributeError, OSError, TypeError):
        ctypes.CDLL(None).malloc_trim(0)
