"""`ingest text`: count the n-grams of running text, or of a corpus in the store."""

import codecs
import io
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import polars as pl

from fsel.ingest.ngrams import merge
from fsel.ingest.ngrams.outputs import Filters, Output
from fsel.ingest.sources import Target
from fsel.io.inputs import MAX_LINE, Advance, Input
from fsel.io.line_counts import LineCounts
from fsel.io.paths import expand
from fsel.linguistics import grams, sentences, tokens
from fsel.linguistics.lowercase import lower_polars
from fsel.runtime.errors import FselError, InputError
from fsel.runtime.parallel import map_jobs
from fsel.runtime.progress import progress
from fsel.spec.options.texts import RunningTextOptions
from fsel.spec.results.sources import IngestedNgrams
from fsel.store.catalog import Catalog
from fsel.store.datasets import read_part
from fsel.store.schema import NGRAM_TABLES, word_columns
from fsel.store.writes import Write, committing, writing

START, END = "<S>", "</S>"
PART = 2_000_000  # n-grams spelt out at once
BLOCK = 1 << 20  # bytes of text tokenised at once
SPILL = 32_000_000  # tokens counted in memory before their counts go to disk


def ingest(store: Catalog, options: RunningTextOptions) -> IngestedNgrams:
    name, corpus = options.name, options.corpus
    if bool(options.paths) == bool(corpus):
        raise FselError("Give either text files or --corpus.")
    inputs = expand(options.paths, options.encoding) if options.paths else []
    files = [each.fingerprint for each in inputs] or [
        f"{corpus} {store.entry(str(corpus)).version}"
    ]
    target, line_counts = Target(name, "text", options.replace), LineCounts()
    target.kept(store.manifest(), dict.fromkeys(NGRAM_TABLES.values(), files))
    filters = Filters(lowercase=options.lowercase, min_count=options.min_count)
    with writing(store) as write:
        counter = _Counter(write, options.order, filters, options.lines)
        if corpus:
            _count_corpus(store, corpus, counter)
        with progress("Counting", sum(each.size for each in inputs)) as advance:
            for source in inputs:
                for block in _blocks(source, line_counts, advance):
                    counter.add_text(block)
                counter.add_text("\0")
        counter.spill()
        if not counter.outputs:
            raise InputError(inputs[0] if inputs else corpus, None, "there are no words in it.")
        pieces = {
            NGRAM_TABLES[n]: merge.piece(write, outputs, filters, files)
            for n, outputs in counter.outputs.items()
        }
        total = sum(output.sum for output in counter.outputs[1])
        pieces[merge.TOTAL] = merge.total_piece(write, total)
        with committing(store, write) as manifest:
            target.kept(manifest, dict.fromkeys(NGRAM_TABLES.values(), files))
            manifest.entries.pop(name, None)  # orders counted from other text do not stay
            entry = merge.add(manifest, target, pieces, None)
    return merge.report(target, line_counts, pieces, entry)


class _Counter:
    """Gathers tokens, and now and then writes their counts as parts."""

    def __init__(self, write: Write, order: int, filters: Filters, lines: bool) -> None:
        self.write, self.order, self.filters = write, order, filters
        self.outputs: dict[int, list[Output]] = defaultdict(list)
        self._tokeniser = tokens.Tokeniser(newlines=1 if lines else 2)
        self._carried = [END]  # counted already; they only lead into the n-grams that follow
        self._abbreviations = sentences.NONE  # learned from the text so far

    def add_text(self, text: str) -> None:
        """Add a piece of running text. A NUL in it ends a text."""
        self._tokeniser.add(text)
        # Whether a stop ends a sentence depends on the next word, so wait a little for a safe place.
        is_safe = text[-1:].isalnum() or text.endswith("\0")
        if self._tokeniser.count > (SPILL if is_safe else SPILL + BLOCK * 4):
            self.spill()

    def spill(self) -> None:
        ids, words = self._tokeniser.result()
        self._tokeniser = tokens.Tokeniser(self._tokeniser.newlines)
        found = sentences.sentences(ids, words, self._abbreviations)
        ids, self._abbreviations = found.ids, found.abbreviations
        self.count(ids, words)

    def count(self, ids: np.ndarray, words: pl.Series) -> None:
        """Count tokens that are places in `words`, with BREAK between sentences."""
        words = lower_polars(words) if self.filters.lowercase else words
        marks = pl.Series([*self._carried, START, END])  # BREAK is -1, so it finds END
        vocabulary, ranks = grams.in_name_order(pl.concat([words, marks]))
        carried, start, end = len(self._carried), ranks[-2], ranks[-1]
        stream = np.concatenate([ranks[len(words) : -2], ranks[ids]])
        opening = np.flatnonzero(stream[carried - 1 : -1] == end) + carried
        repeated = stream[opening] == end
        stream = np.delete(stream, opening[repeated])
        stream = np.insert(stream, (opening - np.cumsum(repeated))[~repeated], start)
        for n in range(1, self.order + 1):
            first = max(carried - n + 1, 0)
            columns = [stream[first + i : max(len(stream) - n + 1 + i, 0)] for i in range(n)]
            members, counts, _ = grams.distinct(columns, inverse=False)
            within = np.logical_and.reduce([m != end for m in members[:-1]] + [counts > 0])
            members, counts = [member[within] for member in members], counts[within]
            spans = [slice(start, start + PART) for start in range(0, len(counts), PART)]
            jobs = [(vocabulary, [m[span] for m in members], counts[span]) for span in spans]
            for output in map_jobs(self._output, jobs):
                self.outputs[n].append(output)
        self._carried = vocabulary.gather(stream[-self.order :]).to_list()

    def _output(
        self, vocabulary: pl.Series, members: list[np.ndarray], counts: np.ndarray
    ) -> Output:
        n, words = len(members), [vocabulary.gather(member) for member in members]
        table = pl.DataFrame([*words, pl.Series(counts)], [*word_columns(n), "count"])
        facts = (self.write.frame(NGRAM_TABLES[n], table), len(table), int(counts.sum()), 1)
        ends = (list(table.row(0)[:-1]), list(table.row(-1)[:-1]))
        return Output(n, 1, self.filters.min_count == 1, *facts, *ends)


def _blocks(source: Input, line_counts: LineCounts, advance: Advance) -> Iterator[str]:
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
    has_unended_line = text and not text.endswith("\n")
    line_counts.kept += line if has_unended_line else line - 1


def _count_corpus(store: Catalog, name: str, counter: _Counter) -> None:
    """A treebank keeps its own tokens and sentences; documents are running text."""
    entry = store.entry(
        store.source_with(["tokens", "documents"], name, "--corpus", "fsel ingest ptb")
    )
    for file in store.files(name, entry, "tokens"):
        table = read_part(file)
        words, ids = grams.in_name_order(table["form"])
        ends = np.append(np.flatnonzero(table["position"].to_numpy() == 0), len(ids))
        counter.count(np.insert(ids, ends, tokens.BREAK), words)
    for file in store.files(name, entry, "documents"):
        for some in read_part(file).iter_slices(2000):
            counter.add_text(tokens.joined(some["text"]))
