"""The last step from templates to a matrix: each token's columns, copied from tables row by row."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl
import scipy.sparse as sp

from fsel.runtime.jit import kernel
from fsel.runtime.parallel import cores, map_jobs
from fsel.spec.dataset import check_size, matrix


class Lookup(NamedTuple):
    """How one template finds a token's columns."""

    ids: np.ndarray  # at each place of the padded sentences
    shift: int  # from the token's place to the one whose id counts
    values: np.ndarray | sp.csr_array  # each id's one value; or (ids, values), if it has several
    columns: np.ndarray  # of each value, or -1


class _Tables(NamedTuple):
    """All lookups, in the arrays of one kernel call."""

    ids: np.ndarray  # the distinct arrays of ids, end to end
    plan: (
        np.ndarray
    )  # by template: its start in `ids` with the shift; in `entries`; whether it lists
    entries: np.ndarray  # by id: a column or -1; or, for a template that lists, a start in `lists`
    lists: np.ndarray


class Rows:
    """A row for each of the `places`. The `lookups` come in the order of their columns."""

    def __init__(self, places: np.ndarray, lookups: list[Lookup], names: pl.Series) -> None:
        self.places, self.names = places, names
        self._tables = _tables(lookups) if lookups else None

    def matrix(self, rows: slice = slice(None), threads: int | None = None) -> sp.csr_array:
        places, tables, width = self.places[rows], self._tables, len(self.names)
        indptr = np.zeros(len(places) + 1, np.int64)
        if tables is None:
            return matrix(indptr, np.empty(0), width)
        shares = list(pairwise(np.linspace(0, len(places), (threads or cores()) + 1).astype(int)))
        map_jobs(_count, [(places[a:b], tables, indptr[a + 1 : b + 1]) for a, b in shares])
        indptr = np.cumsum(indptr)
        check_size(indptr[-1], width, "Use a smaller radius or fewer templates.")
        indices = np.empty(indptr[-1], np.int32)
        map_jobs(_write, [(places[a:b], tables, indices[indptr[a] : indptr[b]]) for a, b in shares])
        return matrix(indptr, indices, width)


def _tables(lookups: list[Lookup]) -> _Tables:
    distinct = {id(each.ids): each.ids for each in lookups}
    starts = {key: n * len(ids) for n, (key, ids) in enumerate(distinct.items())}
    plan, entries, lists, at, listed = [], [], [np.empty(0, np.int32)], 0, 0
    for ids, shift, values, columns in lookups:
        if isinstance(values, np.ndarray):
            entries.append(columns[values])
        else:
            mapped = columns[values.indices]
            entries.append(listed + np.append(0, np.cumsum(mapped >= 0))[values.indptr])
            lists.append(mapped[mapped >= 0])
            listed += len(lists[-1])
        plan.append((starts[id(ids)] + shift, at, sp.issparse(values)))
        at += len(entries[-1])
    ids, *others = (
        np.concatenate(x, dtype=np.int32) for x in ([*distinct.values()], entries, lists)
    )
    return _Tables(ids, np.array(plan, np.int64), *others)


@kernel
def _count(places: np.ndarray, tables: _Tables, lengths: np.ndarray) -> None:
    """Template by template, so that one table at a time is in the cache."""
    ids, plan, entries, _ = tables
    for t in range(len(plan)):
        first_id, first_entry, is_listed = plan[t, 0], plan[t, 1], plan[t, 2]
        for row in range(len(places)):
            entry = np.uint64(first_entry + ids[np.uint64(first_id + places[row])])
            if is_listed:
                lengths[row] += entries[entry + np.uint64(1)] - entries[entry]
            else:
                lengths[row] += entries[entry] >= 0


@kernel
def _write(places: np.ndarray, tables: _Tables, out: np.ndarray) -> None:
    """A missing column is written too, and then written over: a branch would be mispredicted."""
    ids, plan, entries, lists = tables
    n, room = np.uint64(0), np.uint64(len(out))
    for place in places:
        for t in range(len(plan)):
            entry = np.uint64(plan[t, 1] + ids[np.uint64(plan[t, 0] + place)])
            if plan[t, 2]:
                for at in range(
                    np.uint64(entries[entry]), np.uint64(entries[entry + np.uint64(1)])
                ):
                    out[n] = lists[at]
                    n += np.uint64(1)
            elif n < room:
                out[n] = entries[entry]
                n += np.uint64(entries[entry] >= 0)
