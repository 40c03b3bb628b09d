"""Writing n-grams to Parquet as they are parsed."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

ROW_GROUP = 250_000
# Unsorted rows are sorted so many at a time, and cut into smaller row groups.
RUN, ROW_GROUP_OF_RUN = 1_000_000, 100_000
MOST_TABLES = 2000  # held at once; a filter can leave a few rows in each


class Sink:
    """A Parquet file that compresses one row group while the next is being parsed."""

    def __init__(self, file: Path, schema: pa.Schema) -> None:
        *words, count = schema.names
        repeating = words[:1] if len(words) > 1 else []  # the first of several words repeats
        encodings = dict.fromkeys(words[len(repeating) :], "DELTA_LENGTH_BYTE_ARRAY")
        self.file, self._background = file, ThreadPoolExecutor(1)
        self._held: list[pa.Table] = []
        self._rows_held, self._sorts = 0, False
        self._pending: Future[None] = self._background.submit(lambda: None)
        self._writer = pq.ParquetWriter(
            file,
            schema,
            compression="zstd",
            compression_level=1,
            use_dictionary=repeating,
            column_encoding={**encodings, count: "DELTA_BINARY_PACKED"},
            write_statistics=words[:1],  # its range finds a word's row groups
            write_batch_size=1 << 14,
        )

    def add(self, table: pa.Table, needs_sorting: bool) -> None:
        if table.num_rows:
            self._held.append(table)
        self._rows_held += table.num_rows
        self._sorts |= needs_sorting
        if self._rows_held >= (RUN if self._sorts else ROW_GROUP) or len(self._held) > MOST_TABLES:
            self.flush()

    def flush(self) -> None:
        self._pending.result()
        if self._held:
            table = pa.concat_tables(self._held)
            self._pending = self._background.submit(self._write, table, self._sorts)
        self._held, self._rows_held = [], 0

    def close(self) -> None:
        self._background.shutdown()
        self._writer.close()
        self._pending.result()

    def _write(self, table: pa.Table, sorts: bool) -> None:
        if sorts:
            self._writer.write_table(_by_first_word(table), ROW_GROUP_OF_RUN)
        else:
            self._writer.write_table(table)


def _by_first_word(table: pa.Table) -> pa.Table:
    """That is all the order that finding a word and compressing need.

    Ranking the distinct words and sorting integers is several times faster than sorting text.
    """
    import pyarrow.compute as pc

    words = table.column(0).dictionary_encode().combine_chunks()
    ranks = pc.rank(words.dictionary).to_numpy()[words.indices.to_numpy()]
    keys = ranks << 32 | np.arange(len(ranks), dtype=np.uint64)
    keys.sort()
    return table.take(keys & 0xFFFF_FFFF)
