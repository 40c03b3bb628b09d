"""How the kernels are compiled: once, cached on disk, and with a note while it happens."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from numba.core import event

from fsel.runtime.kernel_cache import KernelCache
from fsel.runtime.progress import log

# Kernels that allocate nothing need no reference counting.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


def kernel(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """Compile a function that Python calls. It releases the GIL."""
    dispatcher = _compiler(nogil=True, **options)(function)
    # If neither the package's folder nor the user's cache can be written, each run compiles.
    with suppress(RuntimeError):
        dispatcher._cache = KernelCache(function)
    return dispatcher


def allocating(function: Callable[..., Any]) -> Callable[..., Any]:
    """A kernel that makes arrays of its own."""
    return kernel(function, _nrt=True)


def inline(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function that only kernels call."""
    return _compiler(forceinline=True, no_cpython_wrapper=True)(function)


def _compiler(**options: Any) -> Any:
    return numba.njit(**{**_OPTIONS, **options})


class _CompileNote(event.Listener):
    def __init__(self) -> None:
        self.unsaid = threading.Lock()

    def on_start(self, started: event.Event) -> None:
        # Every function that Numba compiles comes by here; generated ones have no module.
        module = started.data["dispatcher"].py_func.__module__ or ""
        ours = module.startswith("fsel.")
        if ours and self.unsaid.acquire(blocking=False):
            log.info(
                "Compiling fsel's kernels for this processor. Later runs load them from a cache."
            )

    def on_end(self, ended: event.Event) -> None:
        """Only the start is worth a note."""


event.register("numba:compile", _CompileNote())
