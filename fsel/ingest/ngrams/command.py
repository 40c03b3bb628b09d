"""`ingest ngrams`: choose the files, run a job for each, and commit what they made."""

import re
import threading
from collections import Counter, defaultdict
from collections.abc import Generator
from concurrent.futures import CancelledError
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from fsel import sql
from fsel.formats.ngrams.layouts import ALL_YEARS
from fsel.formats.ngrams.parse import TAGGED_WORDS, Parser
from fsel.ingest import sample
from fsel.ingest.ngrams import job, merge, sets
from fsel.ingest.ngrams.files import named_order, sort_out, total_of
from fsel.ingest.ngrams.job import Done
from fsel.ingest.ngrams.outputs import Filters, Output
from fsel.ingest.sources import Target
from fsel.io.download import retrying
from fsel.io.inputs import Advance, Input
from fsel.io.line_counts import LineCounts
from fsel.linguistics.lowercase import lower
from fsel.runtime.errors import FselError, InputError
from fsel.runtime.parallel import run_jobs
from fsel.runtime.progress import log, progress
from fsel.spec.ngrams import END, START, OnlyPos
from fsel.spec.options.layout import LayoutOptions
from fsel.spec.options.ngrams import NgramsOptions
from fsel.spec.results.sources import IngestedNgrams
from fsel.store.catalog import Catalog
from fsel.store.manifest import Entry, Part, Piece
from fsel.store.schema import NGRAM_TABLES
from fsel.store.writes import Write, committing, writing


def ingest(store: Catalog, options: NgramsOptions) -> IngestedNgrams:
    name, paths, total, cutoff = options.name, options.paths, options.total, options.cutoff
    target = Target(name, "ngrams", options.replace, sample=not paths)
    if target.sample:
        log.info(sample.NGRAMS_NOTE)
        paths, total, cutoff = sample.ngram_files(), total or sample.TOTAL, cutoff or sample.CUTOFF
    filters = Filters(
        _years(options.years),
        options.lowercase,
        options.min_count,
        options.max_order,
        options.only(LayoutOptions),
    )
    files = sort_out(paths, options.max_order)
    sets.check(files, options.partial)
    inputs = files.counts
    if (old := target.kept(store.manifest(), {})) and not options.replace:
        again = {each.fingerprint for each in inputs}
        staying = {key: p for key, p in old.pieces.items() if not set(p.files) <= again}
        merge.check_agreement(name, staying, filters)
    from_files = total_of(files.totals, filters.years)
    limits = [options.diagnostics, options.vocabulary] if options.only_pos else None

    with writing(store, repr([name, filters, limits])) as write:
        ingest = _Ingest(store, target, write, options)
        if limits:
            first = [each for each in inputs if _is_unigrams(each, filters)]
            ingest.read(first, filters)
            ingest.read([x for x in inputs if x not in first], filters, limits)
        else:
            ingest.read(inputs, filters)
        pieces = ingest.pieces
        if inputs and not pieces:
            dropped = ", ".join(f"{n:,} {why}" for why, n in ingest.line_counts.dropped.items())
            raise InputError(inputs[0], None, f"no n-grams are left ({dropped or 'no lines'}).")
        if tokens := total or from_files:
            pieces[merge.TOTAL] = merge.total_piece(write, tokens, None if total else filters.years)
        with committing(store, write) as manifest:
            entry = merge.add(manifest, target, pieces, cutoff)
    return merge.report(target, ingest.line_counts, pieces, entry)


class _Ingest:
    """The pieces that one command's files have given so far."""

    def __init__(
        self, store: Catalog, target: Target, write: Write, options: NgramsOptions
    ) -> None:
        self.store, self.target, self.write = store, target, write
        self.scheduler, self.partial = options.scheduler, options.partial
        self.pieces: dict[str, Piece] = {}
        self.line_counts = LineCounts()

    def read(self, inputs: list[Input], filters: Filters, limits: list[int] | None = None) -> None:
        """With `limits`, keep only the bigrams that POS features within them need."""
        if not inputs:
            return
        only_pos = None
        if limits:
            unigrams = self._unigrams()
            only_pos = OnlyPos(limits=limits, unigrams=unigrams.files, keeps_ties=True)
            diagnostics, vocabulary = self._top_words(unigrams, only_pos)
            marks = tuple(_spelt(mark, filters) for mark in (START, END))
            filters = replace(
                filters, diagnostics=(*diagnostics, *marks), vocabulary=(*vocabulary, *marks)
            )
        results = self._run(inputs, filters)
        outputs: dict[int, list[Output]] = defaultdict(list)
        files: dict[int, set[str]] = defaultdict(set)
        for done in results:
            self.line_counts.add(done.line_counts)
            for output in done.outputs:
                outputs[output.order].append(output)
                files[abs(output.order)].add(done.fingerprint)
        tagged = outputs.pop(TAGGED_WORDS, None)
        # The bigrams of only some files would give too low a count.
        boundaries = None if self.partial else _boundaries(results, filters)
        for order, found in sorted(outputs.items()):
            if NGRAM_TABLES[order] in self.pieces:
                raise FselError("With --only-pos, each file must hold n-grams of one order.")
            other_parts: list[Part] = []
            if order == 1 and tagged:
                other_parts = [merge.tagged_lexicon(self.write, tagged, filters.lowercase)]
            if order == 2 and only_pos:
                lists = [done.first_words for done in results if done.first_words]
                other_parts = [merge.first_words(self.write, lists)]
            self.pieces[NGRAM_TABLES[order]] = merge.piece(
                self.write,
                found,
                filters,
                sorted(files[order]),
                whole=not self.partial,
                only_pos=only_pos,
                boundaries=boundaries if order == 2 else None,
                other_parts=other_parts,
            )

    def _run(self, inputs: list[Input], filters: Filters) -> list[Done]:
        results = {each: job.finished(each, self.write, filters) for each in inputs}
        todo = [each for each, done in results.items() if done is None]
        if len(todo) < len(inputs):
            log.info("Resuming: %d of %d files are done.", len(inputs) - len(todo), len(inputs))
        fingerprints = [each.fingerprint for each in inputs]
        with (
            progress("Reading n-grams", sum(each.size for each in todo)) as advance,
            closing(self._finishing(todo, filters, advance)) as finishing,
        ):
            for place, done in finishing:
                results[todo[place]] = done
                if self.scheduler or todo[place].remote:
                    advance(todo[place].size)
                # Refuse a clash now, not after the last of hundreds of files.
                keys = {NGRAM_TABLES[abs(output.order)] for output in done.outputs}
                self.target.kept(self.store.manifest(), dict.fromkeys(keys, fingerprints))
        return [done for done in results.values() if done]

    def _finishing(
        self, inputs: list[Input], filters: Filters, advance: Advance
    ) -> Generator[tuple[int, Done]]:
        """Each file's place and result. Ctrl-C stops the files under way; a bad file does not."""
        if self.scheduler:
            arguments = [(_absolute(each), filters, self.write, self.partial) for each in inputs]
            yield from run_jobs(job.run, arguments, self.scheduler)
            return
        stop, failed = threading.Event(), threading.Event()

        def heard(size: float) -> None:
            if stop.is_set() and not failed.is_set():
                raise CancelledError
            advance(size)

        def run(source: Input) -> Done:
            try:
                return job.run(source, filters, self.write, self.partial, heard)
            except FselError:
                if len(inputs) > 1 and not failed.is_set():
                    log.info("%s failed. Finishing the files that are under way.", source)
                failed.set()
                raise

        try:
            yield from run_jobs(run, [(each,) for each in inputs], stop=stop)
        finally:
            failed.clear()  # if Ctrl-C came during the wait

    def _unigrams(self) -> Piece:
        old = self.target.kept(self.store.manifest(), {})
        piece = self.pieces.get("unigrams") or (old.pieces.get("unigrams") if old else None)
        if piece is None:
            raise FselError("--only-pos needs the unigrams: ingest them first, or in this command.")
        return piece

    def _top_words(self, unigrams: Piece, limits: OnlyPos) -> tuple[list[str], list[str]]:
        """The diagnostic words and the vocabulary, as `features pos` will choose them."""
        source = Entry("source", self.target.kind, {"unigrams": unigrams})
        files = self.store.files(self.target.name, source, "unigrams")
        scan = sql.read_parquet(map(sql.unglobbed, files))
        with sql.connect() as db:
            top = f"select count from {scan} order by count desc limit {max(limits.limits)}"
            words = db.execute(f"""
                select word, count from {scan} where count >= (select min(count) from ({top}))
                order by count desc, word
            """).fetchall()
        _, least = words[: limits.vocabulary][-1]
        diagnostics = [word for word, _ in words[: limits.diagnostics]]
        return diagnostics, [word for word, count in words if count >= least]


def _spelt(mark: str, filters: Filters) -> str:
    return lower(mark) if filters.lowercase else mark


def _boundaries(results: list[Done], filters: Filters) -> dict[str, int] | None:
    counts = sum((Counter(done.boundaries) for done in results), Counter())
    return {_spelt(mark, filters): count for mark, count in counts.items()} or None


def _years(years: str | int | None) -> tuple[int, int]:
    if years is None:
        return ALL_YEARS
    if span := re.fullmatch(r"(\d{0,4})(?:([:-])(\d{0,4}))?", str(years).strip()):
        first = int(span[1] or ALL_YEARS[0])
        last = int(span[3] or ALL_YEARS[1]) if span[2] else first
        if first <= last and last:
            return first, last
    raise FselError(f"--years takes a range such as 1950:2019, 1950: or 2019, not {years!r}.")


def _is_unigrams(source: Input, filters: Filters) -> bool:
    if order := named_order(source.name):
        return order == 1
    first = retrying(lambda: next(Parser(source, filters.years, filters.layout).batches(), None))
    return first is None or abs(first.order) == 1


def _absolute(source: Input) -> Input:
    return (
        source if source.remote else replace(source, location=str(Path(source.location).resolve()))
    )
