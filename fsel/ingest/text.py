"""`ingest text`: count the n-grams of running text, or of a corpus in the store."""

import codecs
import io
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from fsel import grams, tokens
from fsel.errors import FselError, InputError
from fsel.ingest.inputs import MAX_LINE, Advance, Input, Paths, expand
from fsel.ingest.ngrams import merge
from fsel.ingest.ngrams.outputs import Filters, Output
from fsel.ingest.sources import Tally, Target
from fsel.progress import progress
from fsel.store.catalog import Catalog
from fsel.store.datasets import read_part
from fsel.store.manifest import Piece
from fsel.store.schema import NGRAM_TABLES, word_columns
from fsel.store.writes import Write, committing, writing

START, END = "<S>", "</S>"
BLOCK = 4 << 20  # bytes of text tokenised at once
SPILL = 24_000_000  # tokens counted in memory before their counts go to disk


def ingest_text(
    store: Catalog,
    paths: Paths = (),
    *,
    name: str = "counts",
    corpus: str | None = None,
    order: int = 2,
    lowercase: bool = False,
    lines: bool = False,
    min_count: int = 1,
    replace: bool = False,
    encoding: str = "utf-8",
) -> dict[str, Any]:
    """Count n-grams up to `order` in text files, or in the source `corpus`.

    With `lines`, a line break ends a sentence; otherwise it takes an empty line or a full stop.
    """
    if bool(paths) == bool(corpus) or order not in NGRAM_TABLES or min_count < 1:
        raise FselError(
            "Give text files or --corpus SOURCE, an --order from 1 to 5, and a positive --min-count."
        )
    inputs = expand(paths, encoding) if paths else []
    files = [each.fingerprint for each in inputs] or [
        f"{corpus} {store.entry(str(corpus)).version}"
    ]
    target, tally = Target(name, "text", replace), Tally()
    target.kept(store.manifest(), dict.fromkeys(NGRAM_TABLES.values(), files))
    filters = Filters(lowercase=lowercase, min_count=min_count)
    with writing(store) as write:
        counter = _Counter(write, order, filters)
        if corpus:
            _count_corpus(store, corpus, counter, lines)
        with progress("Counting", sum(each.size for each in inputs)) as advance:
            for source in inputs:
                for block in _blocks(source, tally, advance):
                    counter.add_text(block, lines)
                counter.add(np.array([tokens.BREAK]), [])
        counter.spill()
        if not counter.outputs:
            raise InputError(inputs[0] if inputs else corpus, None, "there are no words in it.")
        pieces = {}
        for n, outputs in counter.outputs.items():
            parts, facts = merge.merged(write, outputs, filters)
            facts |= filters.facts() | {"format_cutoff": 1}
            pieces[NGRAM_TABLES[n]] = Piece(write.id, parts, files, facts)
        total = pieces["unigrams"].facts["sum"]
        pieces[merge.TOTAL] = Piece(write.id, [], facts={"tokens": total})
        with committing(store, write) as manifest:
            target.kept(manifest, dict.fromkeys(NGRAM_TABLES.values(), files))
            manifest.entries.pop(name, None)  # orders counted from other text do not stay
            entry = merge.add(manifest, target, pieces, None)
    return merge.report(target, tally, pieces, entry)


class _Counter:
    """Gathers token ids, and now and then writes the counts so far as parts."""

    def __init__(self, write: Write, order: int, filters: Filters) -> None:
        self.write, self.order, self.filters = write, order, filters
        self.outputs: dict[int, list[Output]] = defaultdict(list)
        self._restart([])

    def _restart(self, carried: list[str]) -> None:
        """`carried` are counted already, and only lead into the n-grams that follow."""
        self.ids = {START: 0, END: 1}
        self.blocks = [np.array([self.ids.setdefault(w, len(self.ids)) for w in carried], np.int32)]
        self.carried, self.held = len(carried), 0

    def add_text(self, text: str, lines: bool) -> None:
        text = text if text.isascii() else unicodedata.normalize("NFC", text)
        self.add(*tokens.running(text, 1 if lines else 2))

    def add(self, ids: np.ndarray, words: list[str]) -> None:
        """Add tokens as places in `words`, with BREAK between sentences."""
        known, spelt = self.ids, map(str.lower, words) if self.filters.lowercase else words
        # BREAK is -1, so it finds the last of these.
        ids = np.array([*(known.setdefault(w, len(known)) for w in spelt), 1], np.int32)[ids]
        last = next((block[-1] for block in reversed(self.blocks) if len(block)), 1)
        after_end = np.append(last, ids[:-1])[: len(ids)] == 1
        keep = ~(after_end & (ids == 1))
        if keep.any():
            self.blocks.append(np.insert(ids[keep], np.flatnonzero(after_end[keep]), 0))
            self.held += len(self.blocks[-1])
        if self.held > SPILL:
            self.spill()

    def spill(self) -> None:
        if not self.held:
            return
        vocabulary, ranks = grams.in_name_order(pl.Series(list(self.ids)))
        stream, end = ranks[np.concatenate(self.blocks)], ranks[1]
        for n in range(1, self.order + 1):
            first = max(self.carried - n + 1, 0)
            columns = [stream[first + i : max(len(stream) - n + 1 + i, 0)] for i in range(n)]
            members, counts, _ = grams.distinct(columns, inverse=False)
            within = np.logical_and.reduce([m != end for m in members[:-1]] + [counts > 0])
            if within.any():
                words = [vocabulary.gather(member[within]) for member in members]
                table = pl.DataFrame(
                    [*words, pl.Series(counts[within])], [*word_columns(n), "count"]
                )
                part = self.write.frame(NGRAM_TABLES[n], table)
                settled = self.filters.min_count == 1
                facts = (len(table), int(table["count"].sum()), 1)
                ends = (list(table.row(0)[:-1]), list(table.row(-1)[:-1]))
                self.outputs[n].append(Output(n, 1, settled, part, *facts, *ends))
        self._restart(vocabulary.gather(stream[-self.order :]).to_list())


def _blocks(source: Input, tally: Tally, advance: Advance) -> Iterator[str]:
    """The text in pieces that end before a run of white space, so that no token or empty line
    is cut. One line may be longer than memory."""
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(source.encoding)(), True)
    rest, line, text = "", 1, ""
    with source.open(advance) as stream:
        while True:
            data = stream.read(BLOCK)
            try:
                new = decoder.decode(data, final=not data)
            except UnicodeError as error:
                raise source.not_text(
                    line + data.count(b"\n", 0, getattr(error, "start", 0))
                ) from error
            if "\0" in new:
                raise source.not_text(line + new.count("\n", 0, new.index("\0")))
            line += new.count("\n")
            text = rest + new
            if not data:
                break
            cut = len(text[: max(text.rfind(" "), text.rfind("\n"), 0)].rstrip())
            if len(text) - cut > MAX_LINE:
                raise InputError(
                    source, line, f"no space or word in {MAX_LINE >> 20} million characters."
                )
            yield text[:cut]
            rest = text[cut:]
    yield text
    tally.kept += line - (not text or text.endswith("\n"))


def _count_corpus(store: Catalog, name: str, counter: _Counter, lines: bool) -> None:
    """A treebank keeps its own tokens and sentences; documents are running text."""
    entry = store.entry(
        store.source_with(["tokens", "documents"], name, "--corpus", "fsel ingest ptb")
    )
    for file in store.files(name, entry, "tokens"):
        table = read_part(file)
        words, ids = grams.in_name_order(table["form"])
        ends = np.append(np.flatnonzero(table["position"].to_numpy() == 0), len(ids))
        counter.add(np.insert(ids, ends, tokens.BREAK), words.to_list())
    for file in store.files(name, entry, "documents"):
        for some in read_part(file).iter_slices(2000):
            counter.add_text("".join(f"{text}\0" for text in some["text"]), lines)
