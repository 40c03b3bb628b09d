"""A dataset in memory to the store, and back."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import scipy.sparse as sp

from fsel.formats.arrow import as_array, as_lists
from fsel.runtime.parallel import map_jobs
from fsel.runtime.progress import log
from fsel.spec.dataset import Dataset, is_binary, matrix, row_spans
from fsel.spec.recipes import Recipe
from fsel.spec.results.ingested import Built, DatasetFacts
from fsel.store.catalog import Catalog
from fsel.store.manifest import Entry, Part
from fsel.store.publish import commit_dataset
from fsel.store.writes import Write, writing

PART_CELLS = 4_000_000  # parts are written and read side by side


def save(
    store: Catalog,
    name: str,
    dataset: Dataset,
    inputs: dict[str, Entry],
    replacing: Entry | None = None,
) -> Built:
    """Store `dataset`, replacing one of that name, and return its description.

    `replacing` is the entry that it was extended from, which must still be the current one.
    """
    x = dataset.x
    instances = dataset.instances.select(
        pl.int_range(pl.len(), dtype=pl.Int32).alias("instance"), pl.exclude("instance")
    )
    features = dataset.features.select(
        pl.int_range(pl.len(), dtype=pl.Int32).alias("feature"), pl.all()
    )
    labels = dict(dataset.label_counts().iter_rows())
    facts = DatasetFacts(instances=x.shape[0], features=x.shape[1], cells=x.nnz, labels=labels)
    spans = list(pairwise(row_spans(x, PART_CELLS)))
    with writing(store) as write:
        binary = is_binary(x)
        rows = map_jobs(_write_rows, [(write, x, *span, binary) for span in spans])
        parts = [write.frame("instances", instances), write.frame("features", features), *rows]
        return commit_dataset(store, write, name, parts, dataset.recipe, inputs, facts, replacing)


def load(store: Catalog, name: str, ambiguous: bool = False) -> Dataset:
    """The dataset called `name`; with `ambiguous`, followed by its words of several labels."""
    entry = store.entry(name, "dataset")
    if stale := store.manifest().stale_inputs(entry):
        log.warning("%r is stale: %s changed after it was built.", name, " and ".join(stale))
    tables = ["instances", "ambiguous"] if ambiguous else ["instances"]
    described = [file for table in tables for file in store.files(name, entry, table)]
    frames = [read_part(file).select(pl.exclude("features")) for file in described]
    instances = pl.concat(frames, how="diagonal_relaxed").with_columns(
        pl.col("split").fill_null("train")
    )
    [features] = map(read_part, store.files(name, entry, "features"))
    files = store.files(name, entry, "matrix_rows") + described[1:]
    x = _matrix(files, len(features))
    return Dataset(x, instances, features.drop("feature"), Recipe.from_json(entry.params))


def read_table(store: Catalog, name: str, entry: Entry, table: str) -> pl.DataFrame:
    return pl.concat(map(read_part, store.files(name, entry, table)), how="diagonal_relaxed")


def read_part(file: Path) -> pl.DataFrame:
    return pl.read_parquet(file, glob=False, hive_partitioning=False)


def _write_rows(write: Write, x: sp.csr_array, first: int, end: int, binary: bool) -> Part:
    start, stop = x.indptr[first], x.indptr[end]
    offsets = x.indptr[first : end + 1] - start

    def lists(flat: np.ndarray, dtype: type) -> pa.Array:
        return as_lists(as_array(flat[start:stop], dtype), offsets)

    columns = {
        "instance": as_array(np.arange(first, end), np.int32),
        "features": lists(x.indices, np.int32),
    }
    if not binary:
        columns["values"] = lists(x.data, np.float64)
    file = write.new_file("matrix_rows")
    with file.open("wb") as stream:
        pq.write_table(
            pa.Table.from_arrays(list(columns.values()), list(columns)),
            stream,
            compression="zstd",
            compression_level=1,
            use_dictionary=False,
            write_statistics=["instance"],
            write_page_checksum=True,
        )
    return write.seal(file)


def _matrix(files: list[Path], width: int) -> sp.csr_array:
    """Read the parts into one set of arrays, so that memory holds the matrix only once."""
    # A part that was buffered ahead would keep its bytes for as long as it is in this list.
    parts = [
        pq.ParquetFile(pa.OSFile(str(file)), pre_buffer=False, page_checksum_verification=True)
        for file in files
    ]
    room = sum(_cells_at_most(part) for part in parts)
    indices = np.empty(room, np.int32)
    values = np.empty(room) if "values" in parts[0].schema_arrow.names else None
    lengths, at = [np.zeros(1, np.int64)], 0
    for pair in range(0, len(parts), 4):
        for frame in map_jobs(_read_rows, [(part,) for part in parts[pair : pair + 4]]):
            lengths.append(frame["features"].list.len().to_numpy())
            end = at + int(lengths[-1].sum())
            indices[at:end] = _flat(frame["features"])
            if values is not None:
                values[at:end] = _flat(frame["values"])
            at = end
    pa.default_memory_pool().release_unused()
    indptr = np.cumsum(np.concatenate(lengths))
    return matrix(indptr, indices[:at], width, None if values is None else values[:at])


def _cells_at_most(part: pq.ParquetFile) -> int:
    """Parquet counts an empty list as one value."""
    column = next(
        c for c in range(len(part.schema)) if part.schema.column(c).path.startswith("features")
    )
    return sum(
        part.metadata.row_group(g).column(column).num_values for g in range(part.num_row_groups)
    )


def _read_rows(part: pq.ParquetFile) -> pl.DataFrame:
    with part:
        return pl.DataFrame(
            part.read(
                [c for c in ("features", "values") if c in part.schema_arrow.names],
                use_threads=False,
            )
        )


def _flat(lists: pl.Series) -> np.ndarray:
    return lists.explode(empty_as_null=False).to_numpy()
