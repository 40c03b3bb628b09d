"""Writing n-grams to Parquet as they are parsed."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fsel.runtime.jit import kernel

ROW_GROUP = 250_000
# Unsorted rows are sorted so many at a time, and cut into smaller row groups.
RUN, ROW_GROUP_OF_RUN = 1_000_000, 100_000
PREFIX_BYTES, HASH_BITS, ROW_BITS = 3, 17, 22  # 63 bits, with room for four times the rows of a run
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
    """The rows in rough order of their first word, and each word's rows together.

    That is all that finding a word and compressing need, and far cheaper than sorting text.
    """
    table = table.combine_chunks()
    words = table.column(0).chunk(0)
    _, offsets, text = words.buffers()
    starts = np.frombuffer(offsets, np.int32)[words.offset :][: len(words) + 1]
    keys = np.empty(len(words), np.int64)
    _fill_keys(starts, np.frombuffer(text, np.uint8), keys)
    keys.sort()
    return table.take(keys & ((1 << ROW_BITS) - 1))


@kernel
def _fill_keys(starts: np.ndarray, text: np.ndarray, keys: np.ndarray) -> None:
    """For each word, from the highest bits down: its first bytes, a hash of it, and its row."""
    for row in range(len(keys)):
        start, end = starts[row], starts[row + 1]
        prefix = code = 0
        for at in range(start, start + PREFIX_BYTES):
            prefix = prefix << 8 | (text[at] if at < end else 0)
        for at in range(start, end):
            code = (code * 101 + text[at]) & ((1 << HASH_BITS) - 1)
        keys[row] = (prefix << HASH_BITS | code) << ROW_BITS | row
