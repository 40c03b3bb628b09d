"""Ways to look into a store."""

import os
from contextlib import contextmanager

from fsel.store.catalog import Catalog


def rows(store, query):
    return store.sql(query).rows()


def snapshot(store):
    """Every file of the store with its content, locks aside."""
    files = (p for p in store.path.rglob("*") if p.is_file() and not p.name.endswith("lock"))
    return {path: path.read_bytes() for path in files}


def manifest(store):
    """The store's own record of its files, which is not part of the public API."""
    return Catalog(store.path).manifest()


def part_file(store, name, table=None):
    """The first file of a source or dataset, or of one of its tables."""
    return store.path / manifest(store).entries[name].parts(table)[0].path


@contextmanager
def changed_bit(file, bit):
    """Change one bit of a file for the length of the block, but not its size or time."""
    whole, stat = file.read_bytes(), file.stat()
    data = bytearray(whole)
    data[bit // 8] ^= 1 << bit % 8
    file.write_bytes(data)
    os.utime(file, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    try:
        yield
    finally:
        file.write_bytes(whole)
