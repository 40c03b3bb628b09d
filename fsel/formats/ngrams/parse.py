"""One n-gram file to batches of rows, with every line accounted for."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from fsel.formats.ngrams import scan
from fsel.formats.ngrams.count_lists import filled, share, whole_counts
from fsel.formats.ngrams.layouts import ALL_YEARS, Layout, sniff
from fsel.io.inputs import Advance, Input
from fsel.io.line_counts import LineCounts
from fsel.io.total_rows import TOTAL_ROW, is_total_name
from fsel.runtime.errors import InputError
from fsel.spec.ngrams import END, START
from fsel.spec.options.layout import NO_OPTIONS, LayoutOptions
from fsel.spec.options.ngrams import MAX_ORDER

TAGGED_WORDS = -1  # the "order" of unigrams such as run_VERB
DEPENDENCIES = "it has dependency pairs such as run=>to, which are not n-grams"
_DEPENDENCY = re.compile(r"[^\s=]+=>\S+\t")

_FAULTS = {
    scan.NO_COUNT: "the count is missing. A line is an n-gram, a separator and a count",
    scan.BAD_COUNT: "the count must be a whole number of at most 17 digits, without a sign or "
    "thousands separators",
    scan.NO_WORDS: "there is a count but no n-gram",
    scan.BAD_YEARS: "the years and counts do not follow the layout of the file's other lines",
}


@dataclass(frozen=True)
class Batch:
    order: int
    words: list[pa.Array]
    counts: np.ndarray
    lines: np.ndarray  # how many lines each row sums
    rising: bool

    def key(self, row: int) -> list[str]:
        return [column[row].as_py() for column in self.words]

    def without_first(self) -> Batch:
        words = [column[1:] for column in self.words]
        return Batch(self.order, words, self.counts[1:], self.lines[1:], self.rising)


@dataclass
class Parser:
    source: Input
    years: tuple[int, int] = ALL_YEARS
    options: LayoutOptions = NO_OPTIONS
    # The caller counts the rows that it keeps.
    line_counts: LineCounts = field(default_factory=LineCounts)
    layout: Layout = field(default_factory=Layout)
    is_empty: bool = True  # no line has had a count yet
    # The summed counts of the bigrams that begin with START, and of those that end with END.
    boundaries: dict[str, int] = field(default_factory=lambda: {START: 0, END: 0})
    _line: int = 1
    _sum: int = 0  # of all counts so far
    _total_row: int | None = None  # the last line so far, if it adds up the others
    _rows: np.ndarray = field(default_factory=lambda: np.empty((4, 0), np.int64))  # reused
    _orders: Counter[int] = field(default_factory=Counter)
    _first_line_of: dict[int, int] = field(default_factory=dict)

    def batches(self, advance: Advance | None = None) -> Iterator[Batch]:
        """The file's rows. One n-gram's adjacent lines are one row, even across chunks."""
        held: dict[int, Batch] = {}
        for number, chunk in enumerate(self.source.chunks(advance)):
            chunk = self._checked(chunk if number else self._start(chunk))
            for batch in self._parse(chunk):
                if (last := held.get(batch.order)) and last.key(-1) == batch.key(0):
                    last.counts[-1] += batch.counts[0]
                    last.lines[-1] += batch.lines[0]
                    batch = batch.without_first()
                if len(batch.counts):
                    if last:
                        yield last
                    held[batch.order] = batch
        self._check_orders(finished=True)
        if self._total_row:
            raise InputError(self.source, self._total_row, TOTAL_ROW)
        yield from held.values()

    def _start(self, chunk: bytes) -> bytes:
        """Settle the layout, and return the first chunk without its title and header."""
        self.source.decode(chunk)
        self.layout = sniff(self.source, chunk, self.options)
        if self.layout.published and b"=>" in chunk:
            lines = filled(chunk.decode().splitlines())
            if share(lines, _DEPENDENCY.match) > 0.9:
                raise InputError(self.source, None, f"{DEPENDENCIES}. Leave it out.")
        if self.years != ALL_YEARS and self.layout.kind == scan.COUNT_LIST:
            raise InputError(self.source, None, "this file has no years. Leave out --years.")
        skip = self.layout.dialect.skip
        self.line_counts.drop("title or header", skip)
        self._line += skip
        return chunk[sum(map(len, chunk[: 1 << 20].splitlines(keepends=True)[:skip])) :]

    def _checked(self, chunk: bytes) -> bytes:
        """Google's tokens stay as published; a list's are composed, as all other text is."""
        if chunk.isascii() and b"\0" not in chunk:
            return chunk
        text = self.source.decode(chunk, self._line)
        if self.layout.published or unicodedata.is_normalized("NFC", text):
            return chunk
        return unicodedata.normalize("NFC", text).encode()

    def _split(self, chunk: bytes, separator: str) -> tuple[np.ndarray, tuple[int, ...]]:
        end = b"\n" * (bool(chunk) and not chunk.endswith(b"\n"))
        text = np.frombuffer(chunk + end + bytes(scan.PADDING), np.uint8)
        if self._rows.shape[1] <= len(text) // 4:
            self._rows = np.empty((4, len(text) // 2), np.int64)
        kind = self.layout.kind
        return text, scan.split_lines(text, kind, ord(separator), *self.years, self._rows)

    def _parse(self, chunk: bytes) -> Iterator[Batch]:
        chunk, separator = self.layout.dialect.plain(self.source, self._line, chunk)
        text, found = self._split(chunk, separator)
        if found[-2] == scan.BAD_COUNT:
            text, found = self._split(chunk := whole_counts(chunk, separator), separator)
        n, lines, empty, zero, fault, place = found
        if fault:
            raise self._error(chunk, place, _FAULTS[fault])
        self.is_empty &= lines == empty
        self.line_counts.drop("empty", empty)
        self.line_counts.drop(
            "zero count" if self.years == ALL_YEARS else "outside the years", zero
        )
        rows, tags = self._rows[:, :n], self.layout.tags and b"_" in chunk
        # Nearly every chunk goes on with the one order of those before it.
        usual = n and len(self._orders) == 1 and not tags and _batch(text, rows, *self._orders)
        if usual:
            self._orders[usual.order] += n
        yield from [usual] if usual else self._by_order(chunk, text, rows, tags)
        if n:
            self._note_last(chunk, rows)
        self._line += lines
        self._check_orders(finished=False)

    def _by_order(
        self, chunk: bytes, text: np.ndarray, rows: np.ndarray, tags: bool
    ) -> Iterator[Batch]:
        orders = np.empty(rows.shape[1], np.int64)
        scan.classify(text, rows[scan.START], rows[scan.END], tags, orders)
        for order in sorted(np.unique_values(orders).tolist()):
            chosen = np.compress(orders == order, rows, axis=1)
            if not 1 <= abs(order) <= MAX_ORDER:
                raise self._error(
                    chunk, chosen[scan.START, 0], "an n-gram has from one to five words"
                )
            if abs(order) not in self._first_line_of:
                first = rows[scan.START, np.argmax(np.abs(orders) == abs(order))]
                self._first_line_of[abs(order)] = self._line_at(chunk, first)
            self._orders[abs(order)] += chosen.shape[1]
            if order < 0:
                self.line_counts.drop("tagged repeat", chosen[scan.LINES].sum())
            if order == 2 and tags:
                after_start, before_end = scan.boundary_counts(text, chosen)
                self.boundaries[START] += after_start
                self.boundaries[END] += before_end
            if order >= TAGGED_WORDS and (batch := _batch(text, chosen, order)):
                yield batch

    def _note_last(self, chunk: bytes, rows: np.ndarray) -> None:
        start, end, count, _ = rows[:, -1].tolist()
        self._sum += int(rows[scan.COUNT].sum())
        is_total = 2 * count == self._sum and self._orders.total() > 2
        is_total = is_total and is_total_name(chunk[start:end].decode())
        self._total_row = self._line_at(chunk, start) if is_total else None

    def _check_orders(self, finished: bool) -> None:
        """Only a list in SRILM's manner mixes orders; elsewhere an odd line is a broken one."""
        if len(self._orders) < 2:
            return
        first, *others = sorted(self._first_line_of, key=self._first_line_of.__getitem__)
        rare = finished and self._orders[first] > 0.9 * self._orders.total()
        too_few = finished and self._orders[1] ** 2 < self._orders[2]  # words for those bigrams
        if self.layout.published or first != 1 or rare or too_few:
            usual = self._orders.most_common(1)[0][0]
            odd = others[0] if usual == first else first
            problem = f"a {odd}-gram in a file of {usual}-grams. Check the spaces in this line."
            raise InputError(self.source, self._first_line_of[odd], problem)

    def _line_at(self, chunk: bytes, place: int) -> int:
        return self._line + len(chunk[:place].splitlines())

    def _error(self, chunk: bytes, place: int, problem: str) -> InputError:
        line = chunk[place : place + 60].splitlines()[0].decode(errors="ignore")
        return InputError(self.source, self._line_at(chunk, place), f"{problem}: {line!r}")


def _batch(text: np.ndarray, rows: np.ndarray, order: int) -> Batch | None:
    """None if some row has another number of words."""
    starts, ends, counts, lines = rows
    room = int(ends.sum() - starts.sum()) + scan.PADDING
    offsets = np.empty((abs(order), len(starts) + 1), np.int32)
    data = np.empty(abs(order) * room, np.uint8)
    offsets[:, 0] = np.arange(abs(order)) * room
    fits, rising = scan.gather(text, starts, ends, offsets, data)
    if not fits:
        return None
    words = [
        pa.StringArray.from_buffers(len(starts), pa.py_buffer(each), pa.py_buffer(data))
        for each in offsets
    ]
    return Batch(order, words, counts.copy(), lines.copy(), rising)
