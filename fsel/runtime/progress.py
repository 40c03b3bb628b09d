"""Notes and progress bars, on stderr so that stdout stays a result.

Notes go through the `fsel` logger: the command line shows them, a library user opts in.
"""

import logging
import math
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

lazy from rich.console import Console
lazy from rich.markup import escape
lazy from rich.progress import Progress

from fsel.runtime.wording import for_caller


def _reworded(note: logging.LogRecord) -> bool:
    note.msg = for_caller(str(note.msg))
    return True


log = logging.getLogger("fsel")
log.addFilter(_reworded)

QUIET_SECONDS = 1.0  # work shorter than this shows nothing
LINE_SECONDS = 10.0  # between progress lines when stderr is not a terminal

_outermost = threading.Lock()
_showing: list[_Display] = []  # the outermost task's, while there is one


@contextmanager
def progress(task: str, total: float) -> Iterator[Callable[[float], None]]:
    """Yield `advance(amount)`, safe to call from any thread.

    Only the outermost task shows. Those inside it move it on within its current step.
    """
    if not log.isEnabledFor(logging.INFO):
        yield lambda amount: None
    elif _outermost.acquire(blocking=False):
        with ExitStack() as stack:
            stack.callback(_outermost.release)
            _showing.append(display := _Display(task, total, stack))
            stack.callback(_showing.clear)
            yield display.advance
    else:
        outer = _showing[:1]
        yield lambda amount: outer[0].creep(amount / max(total, 1)) if outer else None


class _Display:
    """A bar on a terminal, and elsewhere a line now and then. It never goes back."""

    def __init__(self, task: str, total: float, stack: ExitStack) -> None:
        self.task, self.total, self.stack = task, total, stack
        self.guard, self.terminal = threading.Lock(), sys.stderr.isatty()
        self.due = time.monotonic() + (QUIET_SECONDS if self.terminal else LINE_SECONDS)
        self.done = self.shown = 0.0
        self.draw: Callable[[float], None] | None = None

    def advance(self, amount: float) -> None:
        with self.guard:
            self.done += amount
            self._show(self.done)

    def creep(self, share: float) -> None:
        """Nobody knows how many inner tasks a step has, so each takes a part of what is left."""
        with self.guard:
            left = math.floor(self.done + 1e-9) + 1 - self.shown
            self._show(self.shown + max(left, 0) * share / 2)

    def _show(self, reached: float) -> None:
        self.shown = max(self.shown, reached)
        if time.monotonic() < self.due:
            return
        if self.terminal:
            self.draw = self.draw or self.stack.enter_context(_bar(self.task, self.total))
            self.draw(self.shown)
        else:
            log.info("%s: %d%%", self.task, min(100, 100 * self.shown / max(self.total, 1) + 1e-6))
            self.due = time.monotonic() + LINE_SECONDS


@contextmanager
def _bar(task: str, total: float) -> Iterator[Callable[[float], None]]:
    with Progress(console=Console(stderr=True), transient=True) as bar:
        handle = bar.add_task(escape(task), total=total)
        yield lambda done: bar.update(handle, completed=done)
