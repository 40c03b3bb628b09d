"""The unit of an n-gram ingest: one file to Parquet parts. Threads and clusters run the same."""

import hashlib
import json
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fsel.formats.ngrams.parse import TAGGED_WORDS, Batch, Parser
from fsel.ingest.ngrams.outputs import Filters, Output
from fsel.io.download import retrying
from fsel.io.inputs import Advance, Input
from fsel.io.line_counts import LineCounts
from fsel.runtime.files import write_text
from fsel.store.manifest import Part
from fsel.store.schema import NGRAM_TABLES, word_columns
from fsel.store.writes import Write

ROW_GROUP = 250_000


@dataclass(frozen=True)
class Done:
    fingerprint: str
    outputs: list[Output]
    line_counts: LineCounts


def run(source: Input, filters: Filters, write: Write, advance: Advance | None = None) -> Done:
    """Ingest one file, and leave a record that lets an interrupted run skip it."""
    fingerprint = source.fingerprint
    outputs, line_counts = retrying(lambda: _convert(source, filters, write, advance))
    record = {"outputs": [asdict(output) for output in outputs], **line_counts.report()}
    write_text(_record(write, fingerprint, filters), json.dumps(record))
    return Done(fingerprint, outputs, line_counts)


def finished(source: Input, write: Write, filters: Filters) -> Done | None:
    """What an interrupted run made of `source`, if it got to its end."""
    path = _record(write, source.fingerprint, filters)
    if not path.exists():
        return None
    record = json.loads(path.read_bytes())
    outputs = [Output(**{**o, "part": Part(**o["part"])}) for o in record["outputs"]]
    if not all(output.part and write.file(output.part).exists() for output in outputs):
        return None
    return Done(source.fingerprint, outputs, LineCounts(record["kept"], Counter(record["dropped"])))


def _record(write: Write, fingerprint: str, filters: Filters) -> Path:
    digest = hashlib.sha256(f"{fingerprint!r} {filters}".encode()).hexdigest()
    return write.folder / f"done-{digest[:12]}.json"


def _convert(
    source: Input, filters: Filters, write: Write, advance: Advance | None
) -> tuple[list[Output], LineCounts]:
    parser = Parser(source, filters.years)
    needed = [
        pa.array(words, pa.string()) for words in (filters.diagnostics, filters.vocabulary) if words
    ]
    outputs: dict[int, Output] = {}
    sinks: dict[int, _Sink] = {}
    with ExitStack() as stack:
        for batch in parser.batches(advance):
            if batch.order > filters.max_order:
                parser.line_counts.drop("above --max-order", batch.lines.sum())
                continue
            table = _filtered(batch, filters, needed, parser)
            if batch.order not in outputs:
                # A list may repeat a key far apart, so its counts are judged once summed.
                owed = filters.lowercase or (filters.min_count > 1 and not parser.layout.published)
                cutoff = parser.layout.cutoff(batch.order)
                outputs[batch.order] = Output(batch.order, cutoff, settled=not owed)
                file = write.new_file(NGRAM_TABLES.get(batch.order, "tagged"))
                sinks[batch.order] = stack.enter_context(closing(_Sink(file, table.schema)))
            _note(outputs[batch.order], batch, table)
            sinks[batch.order].add(table)
        for sink in sinks.values():
            sink.flush()
    for order, sink in sinks.items():
        outputs[order].part = write.seal(sink.file)
    return list(outputs.values()), parser.line_counts


def _filtered(batch: Batch, filters: Filters, needed: list[pa.Array], parser: Parser) -> pa.Table:
    """The batch's rows that the filters keep; the others go into the parser's line_counts."""
    words, keep = batch.words, np.ones(len(batch.counts), bool)

    def drop(reason: str, rows: np.ndarray) -> None:
        parser.line_counts.drop(reason, batch.lines[keep & rows].sum())
        keep[rows] = False

    if batch.order != TAGGED_WORDS:
        if filters.lowercase or filters.diagnostics:
            import pyarrow.compute as pc
        if filters.lowercase:
            words = [pc.utf8_lower(column) for column in words]
        elif filters.min_count > 1 and parser.layout.published:
            drop("below --min-count", batch.counts < filters.min_count)
        if filters.diagnostics and batch.order == 2:
            (d1, d2), (v1, v2) = ([pc.is_in(w, each) for w in words] for each in needed)
            wanted = pc.or_(pc.and_(d1, v2), pc.and_(v1, d2))
            drop("not needed for POS features", ~wanted.to_numpy(zero_copy_only=False))
        parser.line_counts.kept += int(batch.lines.sum(where=keep))
    counts = pa.Array.from_buffers(pa.int64(), len(keep), [None, pa.py_buffer(batch.counts)])
    table = pa.Table.from_arrays([*words, counts], [*word_columns(abs(batch.order)), "count"])
    return table if keep.all() else table.filter(keep)


def _note(output: Output, batch: Batch, table: pa.Table) -> None:
    # Python orders text by code point, which is also the order of its UTF-8 bytes.
    output.settled &= batch.rising and output.last < batch.key(0)
    output.first, output.last = output.first or batch.key(0), batch.key(-1)
    output.rows += table.num_rows
    output.sum += int(batch.counts.sum())  # of all rows: a filter must not shrink the total
    output.smallest = min(output.smallest, int(batch.counts.min()))


class _Sink:
    """A Parquet file that compresses one row group while the next is being parsed."""

    def __init__(self, file: Path, schema: pa.Schema) -> None:
        *words, count = schema.names
        repeating = words[: len(words) > 1]  # sorted, so the first of several words repeats
        encodings = dict.fromkeys(words[len(repeating) :], "DELTA_LENGTH_BYTE_ARRAY")
        self.file, self._background = file, ThreadPoolExecutor(1)
        self._held: list[pa.Table] = []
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

    def add(self, table: pa.Table) -> None:
        self._held.append(table)
        if sum(map(len, self._held)) >= ROW_GROUP or len(self._held) > 100:
            self.flush()

    def flush(self) -> None:
        self._pending.result()
        if self._held:
            self._pending = self._background.submit(
                self._writer.write_table, pa.concat_tables(self._held)
            )
        self._held = []

    def close(self) -> None:
        self._background.shutdown()
        self._writer.close()
        self._pending.result()
