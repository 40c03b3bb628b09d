"""Numba's disk cache, made to notice changed helpers and damaged files, and to load faster."""

import hashlib
import inspect
import pickle
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from zlib import crc32

from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys

_PACKAGES = Path(__file__).parents[2]  # the folder that holds `fsel`
_IMPORT = re.compile(r"^(?:from|import) (fsel[\w.]*)(?: import (\([^)]*\)|.*))?", re.MULTILINE)


class KernelCache(FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = _stamp(Path(inspect.getfile(function)))
        self._cache_file = _CheckedFiles(self._cache_path, self._impl.filename_base, stamp)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """As Numba's, without importing the whole compiler first: half a second a command."""
        rtsys.initialize(target_context)
        return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # such as a full disk: the next run compiles again
            self._save_overload(sig, data)


class _CheckedFiles(IndexDataCacheFile):
    """A file that is damaged, or holds other code than the index says, counts as absent.

    The files are Numba's own pickles, which lie beside Python's bytecode and are as trusted.
    """

    def save(self, key: Any, data: Any) -> None:
        code = self._dump((self._source_stamp, key, data))
        super().save(key, (crc32(code), code))

    def load(self, key: Any) -> Any:
        with suppress(Exception):  # a damaged pickle can raise anything
            crc, code = super().load(key)
            if crc32(code) == crc:
                stamp, saved_key, data = pickle.loads(code)
                if (stamp, saved_key) == (self._source_stamp, key):
                    return data
        return None

    def _load_index(self) -> dict[Any, str]:
        with suppress(Exception):
            index = super()._load_index()
            if set(index.values()) == {self._data_name(n + 1) for n in range(len(index))}:
                return index
        return {}


@cache
def _stamp(module: Path) -> bytes:
    """A digest of `module`, and of every module of fsel that its top level leads to.

    Numba's covers only the kernel's own file, though helpers and constants are compiled in too.
    """
    digests, todo = {}, [module]
    while todo:
        if (file := todo.pop()) not in digests:
            digests[file], imported = _read(file)
            todo += imported
    return hashlib.sha256(b"".join(sorted(digests.values()))).digest()


@cache
def _read(module: Path) -> tuple[bytes, list[Path]]:
    """Its digest, and the files that it imports. Parsing it would cost start-up too much."""
    source = module.read_bytes()
    paths = []
    for parent, names in _IMPORT.findall(source.decode()):
        path = _PACKAGES.joinpath(*parent.split("."))
        if path.is_dir():
            paths += [path / name for name in ("__init__", *re.findall(r"\w+", names))]
        else:
            paths.append(path)
    files = (path / "__init__.py" if path.is_dir() else path.with_suffix(".py") for path in paths)
    return hashlib.sha256(source).digest(), [file for file in files if file.is_file()]
