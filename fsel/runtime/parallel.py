"""Running independent jobs on this machine's cores or on a Dask cluster: the one difference."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, contextmanager, nullcontext
from typing import Any

from fsel.runtime.errors import FselError
from fsel.runtime.progress import progress

WORKER_SECONDS = 20.0  # how long a cluster may be without a worker, while one starts or restarts


def cores() -> int:
    available = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
    return len(available) if available else os.cpu_count() or 1


def run_jobs[T](
    job: Callable[..., T],
    arguments: Sequence[tuple[Any, ...]],
    scheduler: str | None = None,
    stop: threading.Event | None = None,
    threads: int | None = None,
) -> Iterator[tuple[int, T]]:
    """Yield (place, result) as the jobs finish.

    A failure or Ctrl-C cancels the jobs not yet started, and sets `stop` for the running ones.
    """
    threads = min(threads or cores(), len(arguments))
    if threads <= 1 and not scheduler:
        yield from enumerate(job(*each) for each in arguments)
        return
    with ExitStack() as stack:
        if scheduler:
            cluster = stack.enter_context(closing(_Cluster(scheduler)))
            executor = cluster.client.get_executor(pure=False)
        else:
            executor = stack.enter_context(ThreadPoolExecutor(threads, "fsel"))
        futures = {}
        try:
            for place, each in enumerate(arguments):
                futures[executor.submit(job, *each)] = place
            while futures:
                # The time-out lets Ctrl-C through where a wait cannot be interrupted.
                for future in wait(futures, 0.2, "FIRST_COMPLETED").done:
                    yield futures.pop(future), future.result()
                if scheduler and futures:
                    cluster.check_workers()
        finally:
            if stop:
                stop.set()
            for future in futures:
                future.cancel()


def map_jobs[T](
    job: Callable[..., T],
    arguments: Sequence[tuple[Any, ...]],
    title: str | None = None,
    scheduler: str | None = None,
) -> list[T]:
    """The results in order; with a `title`, under a progress bar."""
    results = {}
    with progress(title, len(arguments)) if title else nullcontext(lambda _: None) as advance:
        for place, result in run_jobs(job, arguments, scheduler):
            results[place] = result
            advance(1)
    return [results[place] for place in range(len(arguments))]


class _Cluster:
    """A connection to a Dask scheduler, which by itself would wait for workers for ever."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise FselError('--scheduler needs Dask: pip install ".[cluster]"') from error
        self.address = address
        with self._answering():
            self.client = Client(address, timeout=10, set_as_default=False)
        self.last_staffed = time.monotonic()

    def check_workers(self) -> None:
        with self._answering():
            workers = self.client.nthreads()
        if workers:
            self.last_staffed = time.monotonic()
        elif time.monotonic() - self.last_staffed > WORKER_SECONDS:
            raise FselError(
                f"The Dask scheduler at {self.address} has had no workers for "
                f"{WORKER_SECONDS:g} seconds. Start some with `dask worker {self.address}`, or "
                "leave out --scheduler."
            )

    def close(self) -> None:
        self.client.close()

    @contextmanager
    def _answering(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError) as error:
            raise FselError(
                f"No Dask scheduler answers at {self.address}. Check the address."
            ) from error
