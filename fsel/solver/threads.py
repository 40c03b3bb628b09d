"""Running the solver's pieces of work on threads."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import numpy as np

from fsel.runtime.parallel import run_jobs
from fsel.runtime.progress import progress
from fsel.solver.newton.design import Mapper
from fsel.solver.problem import Poll

TOTAL_BYTES = 4 << 30  # fewer pieces run at a time rather than exceed this


def run[Work](
    work: Callable[[Work, Poll], None], pieces: Sequence[Work], threads: int, piece_bytes: float
) -> None:
    """An error or Ctrl-C stops the others at their next poll."""
    stopped = threading.Event()
    threads = min(threads, max(1, int(TOTAL_BYTES // (piece_bytes + 1))))

    def poll() -> None:
        if stopped.is_set():
            raise CancelledError
        advance(0)

    def do(piece: Work) -> None:
        # A lane that overflows fails its check, and goes to Newton.
        with np.errstate(all="ignore"):
            work(piece, poll)

    with progress("Fitting", len(pieces)) as advance:
        for _ in run_jobs(do, [(piece,) for piece in pieces], stop=stopped, threads=threads):
            advance(1)


@contextmanager
def sharing(threads: int) -> Iterator[Mapper]:
    """A `map` on so many threads."""
    if threads <= 1:
        yield map
        return
    with ThreadPoolExecutor(threads, "fsel", partial(np.seterr, all="ignore")) as pool:
        yield pool.map
