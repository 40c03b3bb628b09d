"""Running independent jobs on this machine's cores or on a Dask cluster: the one difference."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from typing import Any, TypeVar

from fsel.errors import FselError

T = TypeVar("T")


def cores() -> int:
    available = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
    return len(available) if available else os.cpu_count() or 1


def run_jobs(
    job: Callable[..., T],
    arguments: Sequence[tuple[Any, ...]],
    scheduler: str | None = None,
    stop: threading.Event | None = None,
) -> Iterator[tuple[int, T]]:
    """Yield (place, result) as the jobs finish.

    A failure or Ctrl-C cancels the jobs not yet started, and sets `stop` for the running ones.
    """
    with ExitStack() as stack:
        if scheduler:
            executor = stack.enter_context(_cluster(scheduler)).get_executor(pure=False)
        else:
            executor = stack.enter_context(ThreadPoolExecutor(cores()))
        futures = {executor.submit(job, *each): place for place, each in enumerate(arguments)}
        try:
            for future in as_completed(futures):
                yield futures[future], future.result()
        finally:
            if stop:
                stop.set()
            for future in futures:
                future.cancel()


def _cluster(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise FselError('--scheduler needs Dask: pip install ".[cluster]"') from error
    try:
        return Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise FselError(f"No Dask scheduler answers at {address}. Check the address.") from error
