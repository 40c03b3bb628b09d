"""The unit of an n-gram ingest: one file to Parquet parts. Threads and clusters run the same."""

import hashlib
from collections import Counter
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
lazy import pyarrow.compute as pc

from fsel.formats.ngrams.parse import TAGGED_WORDS, Batch, Parser
from fsel.ingest.ngrams.outputs import Filters, Output
from fsel.ingest.ngrams.sets import IF_PARTIAL
from fsel.ingest.ngrams.sink import Sink
from fsel.io.download import retrying
from fsel.io.inputs import Advance, Input
from fsel.io.line_counts import LineCounts
from fsel.linguistics.lowercase import lower_arrow
from fsel.runtime.errors import InputError
from fsel.runtime.files import write_text
from fsel.spec.ngrams import FIRST_WORDS
from fsel.store import checked_json
from fsel.store.manifest import Part
from fsel.store.schema import NGRAM_TABLES, word_columns
from fsel.store.writes import Write


@dataclass(frozen=True)
class Done:
    fingerprint: str
    outputs: list[Output]
    line_counts: LineCounts
    is_empty: bool  # it has no line with a count, whatever the filters keep
    boundaries: dict[str, int]  # as `Parser` has them
    first_words: Part | None  # with --only-pos


def run(
    source: Input, filters: Filters, write: Write, partial: bool, advance: Advance | None = None
) -> Done:
    """Ingest one file, and leave a record that lets a later run skip it."""
    done = retrying(lambda: _convert(source, filters, write, advance))
    if done.is_empty and not partial:
        raise InputError(source, None, f"it has no n-grams. Get a new copy, or {IF_PARTIAL}.")
    if not done.is_empty:  # or else the next run looks again
        record = {
            "outputs": [asdict(output) for output in done.outputs],
            "boundaries": done.boundaries,
            "first_words": asdict(done.first_words) if done.first_words else None,
            **done.line_counts.report(),
        }
        write_text(_record(write, done.fingerprint, filters), checked_json.dumps(record))
    return done


def finished(source: Input, write: Write, filters: Filters) -> Done | None:
    """What an earlier run made of `source`, if it got to its end and all of that is undamaged."""
    try:
        record = checked_json.loads(_record(write, source.fingerprint, filters).read_bytes())
    except FileNotFoundError, ValueError:
        return None
    outputs = [Output(**{**each, "part": Part(**each["part"])}) for each in record["outputs"]]
    first_words = Part(**record["first_words"]) if record["first_words"] else None
    parts = [*(output.part for output in outputs), first_words]
    if not all(write.is_whole(part) for part in parts if part):
        return None
    line_counts = LineCounts(record["kept"], Counter(record["dropped"]))
    return Done(source.fingerprint, outputs, line_counts, False, record["boundaries"], first_words)


def _record(write: Write, fingerprint: str, filters: Filters) -> Path:
    digest = hashlib.sha256(f"{fingerprint!r} {filters}".encode()).hexdigest()
    return write.folder / f"done-{digest[:12]}.json"


def _convert(source: Input, filters: Filters, write: Write, advance: Advance | None) -> Done:
    fingerprint = source.fingerprint  # taken first, in case the file changes meanwhile
    parser = Parser(source, filters.years, filters.layout)
    pos_filter = _PosFilter(filters) if filters.diagnostics else None
    outputs: dict[int, Output] = {}
    sinks: dict[int, Sink] = {}
    with ExitStack() as stack:
        for batch in parser.batches(advance):
            if batch.order > filters.max_order:
                parser.line_counts.drop("above --max-order", batch.lines.sum())
                continue
            table = _filtered(batch, filters, pos_filter, parser)
            if batch.order not in outputs:
                outputs[batch.order] = _new_output(batch.order, filters, parser)
                file = write.new_file(NGRAM_TABLES.get(batch.order, "tagged"))
                sinks[batch.order] = stack.enter_context(closing(Sink(file, table.schema)))
            output = outputs[batch.order]
            _note(output, batch, table)
            # Any other unsettled output is summed later, and sorted then.
            sinks[batch.order].add(table, output.expects_no_repeats and not output.settled)
        for sink in sinks.values():
            sink.flush()
    for order, sink in sinks.items():
        outputs[order].part = write.seal(sink.file)
    return Done(
        fingerprint,
        list(outputs.values()),
        parser.line_counts,
        parser.is_empty,
        parser.boundaries,
        pos_filter.first_words(write) if pos_filter else None,
    )


def _new_output(order: int, filters: Filters, parser: Parser) -> Output:
    published = parser.layout.published
    # A list may repeat a key far apart, so its counts are judged once summed.
    owed = filters.lowercase or (filters.min_count > 1 and not published)
    no_repeats = published and not owed and order != TAGGED_WORDS
    return Output(order, parser.layout.cutoff(order), not owed, expects_no_repeats=no_repeats)


class _PosFilter:
    """Picks the bigrams that POS features need, and notes which words start any bigram at all."""

    def __init__(self, filters: Filters) -> None:
        self._diagnostics = pa.array(filters.diagnostics, pa.string())
        self._vocabulary = pa.array(filters.vocabulary, pa.string())
        self._first_diagnostics = np.zeros(len(self._diagnostics), bool)
        self._first_in_vocabulary = np.zeros(len(self._vocabulary), bool)

    def needs(self, first: pa.Array, second: pa.Array) -> np.ndarray:
        as_diagnostic = pc.index_in(first, self._diagnostics)
        in_vocabulary = pc.index_in(first, self._vocabulary)
        self._first_diagnostics[as_diagnostic.drop_null().to_numpy()] = True
        self._first_in_vocabulary[in_vocabulary.drop_null().to_numpy()] = True
        on_left = pc.and_(as_diagnostic.is_valid(), pc.is_in(second, self._vocabulary))
        on_right = pc.and_(in_vocabulary.is_valid(), pc.is_in(second, self._diagnostics))
        return pc.or_(on_left, on_right).to_numpy(zero_copy_only=False)

    def first_words(self, write: Write) -> Part:
        file = write.new_file(FIRST_WORDS)
        words = [
            self._diagnostics.filter(self._first_diagnostics),
            self._vocabulary.filter(self._first_in_vocabulary),
        ]
        pq.write_table(pa.table({"w1": pa.concat_arrays(words)}), file)
        return write.seal(file)


def _filtered(
    batch: Batch, filters: Filters, pos_filter: _PosFilter | None, parser: Parser
) -> pa.Table:
    """The batch's rows that the filters keep; the others go into the parser's line_counts."""
    words, keep = batch.words, np.ones(len(batch.counts), bool)

    def drop(reason: str, rows: np.ndarray) -> None:
        parser.line_counts.drop(reason, batch.lines[keep & rows].sum())
        keep[rows] = False

    if batch.order != TAGGED_WORDS:
        if filters.lowercase:
            # The columns share a buffer that has gaps, and `lower_arrow` looks at all of it.
            words = [lower_arrow(pa.concat_arrays([column])) for column in words]
        elif filters.min_count > 1 and parser.layout.published:
            drop("below --min-count", batch.counts < filters.min_count)
        if pos_filter and batch.order == 2:
            drop("not needed for POS features", ~pos_filter.needs(*words))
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
