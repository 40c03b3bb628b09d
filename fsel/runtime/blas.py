"""Holding BLAS to one thread, since its sums depend on how many it has."""

import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache

from threadpoolctl import ThreadpoolController

_changing = threading.Lock()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Limit BLAS for the length of the block, and then give the caller's setting back.

    The limit is the whole process's. So a thread that finds it in place leaves it alone: otherwise
    it would take that limit for the caller's setting, and might restore it last. Code that fits on
    several threads holds the limit around them all, so that none loses it in mid-fit.
    """
    stack = ExitStack()
    try:
        with _changing:
            blas = _libraries(len(sys.modules))
            many = [each["filepath"] for each in blas.info() if each["num_threads"] != 1]
            stack.enter_context(blas.select(filepath=many).limit(limits=1))
        yield
    finally:
        with _changing:
            stack.close()


@lru_cache(1)
def _libraries(modules: int) -> ThreadpoolController:
    """The search takes milliseconds, so it is repeated only once more `modules` are loaded."""
    return ThreadpoolController().select(user_api="blas")
