"""Holding BLAS to one thread, since its sums depend on how many it has."""

import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache

from threadpoolctl import ThreadpoolController

_changing = threading.Lock()
_holders: list[object] = []
_limits = ExitStack()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Limit BLAS for the length of the block, and then give the caller's setting back.

    The limit is the whole process's, so it lasts until the last thread that wants it is done.
    """
    holder = object()
    try:
        with _changing:
            _holders.append(holder)
            blas = _libraries(len(sys.modules))
            if many := [each["filepath"] for each in blas.info() if each["num_threads"] != 1]:
                _limits.enter_context(blas.select(filepath=many).limit(limits=1))
        yield
    finally:
        with _changing:
            _holders[:] = [each for each in _holders if each is not holder]
            if not _holders:
                _limits.close()


@lru_cache(1)
def _libraries(modules: int) -> ThreadpoolController:
    """The search takes milliseconds, so it is repeated only once more `modules` are loaded."""
    return ThreadpoolController().select(user_api="blas")
