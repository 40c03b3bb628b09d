"""Notes and progress bars, on stderr so that stdout stays a result.

Notes go through the `fsel` logger: the command line shows them, a library user opts in.
"""

import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from fsel.runtime.wording import for_caller


def _reworded(note: logging.LogRecord) -> bool:
    note.msg = for_caller(str(note.msg))
    return True


log = logging.getLogger("fsel")
log.addFilter(_reworded)

QUIET_SECONDS = 1.0  # work shorter than this shows nothing
LINE_SECONDS = 10.0  # between progress lines when stderr is not a terminal

_outermost = threading.Lock()


@contextmanager
def progress(task: str, total: float) -> Iterator[Callable[[float], None]]:
    """Yield `advance(amount)`, safe to call from any thread. Only the outermost task shows."""
    if not log.isEnabledFor(logging.INFO) or not _outermost.acquire(blocking=False):
        yield lambda amount: None
        return
    with ExitStack() as stack:
        stack.callback(_outermost.release)
        guard = threading.Lock()
        terminal = sys.stderr.isatty()
        due = time.monotonic() + (QUIET_SECONDS if terminal else LINE_SECONDS)
        done = 0.0
        draw: Callable[[float], None] | None = None

        def advance(amount: float) -> None:
            nonlocal done, due, draw
            with guard:
                done += amount
                if time.monotonic() < due:
                    return
                if terminal:
                    draw = draw or stack.enter_context(_bar(task, total))
                    draw(done)
                else:
                    log.info("%s: %d%%", task, min(100, 100 * done / max(total, 1)))
                    due = time.monotonic() + LINE_SECONDS

        yield advance


@contextmanager
def _bar(task: str, total: float) -> Iterator[Callable[[float], None]]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        handle = bar.add_task(escape(task), total=total)
        yield lambda done: bar.update(handle, completed=done)
