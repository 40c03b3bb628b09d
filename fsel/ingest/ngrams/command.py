"""`ingest ngrams`: choose the files, run a job for each, and commit what they made."""

import json
import re
import threading
from collections import defaultdict
from concurrent.futures import CancelledError
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from fsel import sql
from fsel.formats.ngrams.layouts import ALL_YEARS, WEB1T
from fsel.formats.ngrams.parse import TAGGED_WORDS, Parser
from fsel.formats.ngrams.totals import TOTALS, read_total
from fsel.ingest import sample
from fsel.ingest.ngrams import job, merge
from fsel.ingest.ngrams.job import Done
from fsel.ingest.ngrams.outputs import Filters, Output
from fsel.ingest.sources import Target
from fsel.io.download import retrying
from fsel.io.inputs import Input
from fsel.io.line_counts import LineCounts
from fsel.io.paths import choose, expand
from fsel.runtime.errors import FselError, InputError
from fsel.runtime.parallel import run_jobs
from fsel.runtime.progress import log, progress
from fsel.spec.options.base import Paths
from fsel.spec.options.ngrams import NgramsOptions
from fsel.spec.results.sources import IngestedNgrams
from fsel.store.catalog import Catalog
from fsel.store.manifest import Piece
from fsel.store.schema import NGRAM_TABLES
from fsel.store.writes import Write, committing, writing


def ingest(store: Catalog, options: NgramsOptions) -> IngestedNgrams:
    name, paths, total, cutoff = options.name, options.paths, options.total, options.cutoff
    target = Target(name, "ngrams", options.replace, sample=not paths)
    if target.sample:
        log.info(sample.NGRAMS_NOTE)
        paths, total, cutoff = sample.ngram_files(), total or sample.TOTAL, cutoff or sample.CUTOFF
    filters = Filters(
        _years(options.years), options.lowercase, options.min_count, options.max_order
    )
    inputs, totals = _files(paths, options.max_order)
    if (old := target.kept(store.manifest(), {})) and not options.replace:
        again = {each.fingerprint for each in inputs}
        staying = {key: p for key, p in old.pieces.items() if not set(p.files) <= again}
        merge.check_agreement(name, {**staying, "": Piece("", [], facts=filters.facts())})
    from_files = _total(totals, filters.years)
    limits = (options.diagnostics, options.vocabulary) if options.only_pos else None

    with writing(store, json.dumps([name, asdict(filters), limits])) as write:
        ingest = _Ingest(store, target, write, options.scheduler)
        if limits:
            first = [each for each in inputs if _is_unigrams(each, filters)]
            ingest.read(first, filters)
            ingest.read([x for x in inputs if x not in first], filters, limits)
        else:
            ingest.read(inputs, filters)
        pieces = ingest.pieces
        if not pieces and (inputs or not totals):
            dropped = ", ".join(f"{n:,} {why}" for why, n in ingest.line_counts.dropped.items())
            where = inputs[0] if inputs else paths
            raise InputError(where, None, f"no n-grams are left ({dropped or 'no lines'}).")
        if tokens := total or from_files:
            facts = {"tokens": tokens} | ({} if total else {"years": list(filters.years)})
            pieces[merge.TOTAL] = Piece(write.id, [], facts=facts)
        with committing(store, write) as manifest:
            entry = merge.add(manifest, target, pieces, cutoff)
    return merge.report(target, ingest.line_counts, pieces, entry)


class _Ingest:
    """The pieces that one command's files have given so far."""

    def __init__(self, store: Catalog, target: Target, write: Write, scheduler: str | None) -> None:
        self.store, self.target, self.write, self.scheduler = store, target, write, scheduler
        self.pieces: dict[str, Piece] = {}
        self.line_counts = LineCounts()

    def read(
        self, inputs: list[Input], filters: Filters, limits: tuple[int, int] | None = None
    ) -> None:
        if not inputs:
            return
        facts: dict[str, Any] = {}
        if limits:
            words, unigrams = self._top_words(max(limits))
            filters = replace(
                filters, diagnostics=words[: limits[0]], vocabulary=words[: limits[1]]
            )
            facts["only_pos"] = {"limits": limits, "unigrams": unigrams.files}
        outputs: dict[int, list[Output]] = defaultdict(list)
        files: dict[int, list[str]] = defaultdict(list)
        for done in self._run(inputs, filters):
            self.line_counts.add(done.line_counts)
            for output in done.outputs:
                outputs[output.order].append(output)
                files[abs(output.order)].append(done.fingerprint)
        tagged = outputs.pop(TAGGED_WORDS, None)
        for order, found in sorted(outputs.items()):
            if NGRAM_TABLES[order] in self.pieces:
                raise FselError("With --only-pos, each file must hold n-grams of one order.")
            parts, counted = merge.merged(self.write, found, filters)
            if order == 1 and tagged:
                parts.append(merge.tagged_lexicon(self.write, tagged, filters.lowercase))
            cutoffs = {output.cutoff for output in found}
            counted["format_cutoff"] = cutoffs.pop() if len(cutoffs) == 1 else None
            piece = Piece(
                self.write.id, parts, sorted(set(files[order])), facts | filters.facts() | counted
            )
            self.pieces[NGRAM_TABLES[order]] = piece

    def _run(self, inputs: list[Input], filters: Filters) -> list[Done]:
        results = {each: job.finished(each, self.write, filters) for each in inputs}
        todo = [each for each, done in results.items() if done is None]
        if len(todo) < len(inputs):
            log.info("Resuming: %d of %d files are done.", len(inputs) - len(todo), len(inputs))
        fingerprints = [each.fingerprint for each in inputs]
        stop = threading.Event()
        with progress("Reading n-grams", sum(each.size for each in todo)) as advance:

            def heard(size: float) -> None:
                if stop.is_set():
                    raise CancelledError
                advance(size)

            arguments = [
                (_absolute(each), filters, self.write, None)
                if self.scheduler
                else (each, filters, self.write, heard)
                for each in todo
            ]
            for place, done in run_jobs(job.run, arguments, self.scheduler, stop):
                results[todo[place]] = done
                if self.scheduler or todo[place].remote:
                    advance(todo[place].size)
                # Refuse a clash now, not after the last of hundreds of files.
                keys = {NGRAM_TABLES[abs(output.order)] for output in done.outputs}
                self.target.kept(self.store.manifest(), dict.fromkeys(keys, fingerprints))
        return [done for done in results.values() if done]

    def _top_words(self, limit: int) -> tuple[tuple[str, ...], Piece]:
        old = self.target.kept(self.store.manifest(), {})
        piece = self.pieces.get("unigrams") or (old.pieces.get("unigrams") if old else None)
        if piece is None:
            raise FselError("--only-pos needs the unigrams: ingest them first, or in this command.")
        files = [self.store.path / part.path for part in piece.parts if part.table == "unigrams"]
        scan = sql.read_parquet(map(sql.unglobbed, files))
        with sql.connect() as connection:
            query = f"select word from {scan} order by count desc, word limit {limit}"
            return tuple(word for (word,) in connection.execute(query).fetchall()), piece


def _files(paths: Paths, max_order: int) -> tuple[list[Input], list[Input]]:
    """The data files and the totals files."""
    inputs = expand(paths, urls=True)
    names = {each.name for each in inputs}
    web1t = any(WEB1T.fullmatch(name) for name in names)

    def wanted(each: Input) -> bool:
        return bool(not web1t or WEB1T.fullmatch(each.name) or TOTALS.fullmatch(each.name))

    def is_data(each: Input) -> bool:
        named = WEB1T.fullmatch(each.name)
        if each.name.endswith(".idx") or (each.name == "vocab_cs" and "vocab" in names):
            log.info("Skipped %s, which is an index or repeats vocab.", each)
            return False
        return not (named and named[1] and int(named[1]) > max_order)

    inputs = choose(list(filter(is_data, inputs)) or inputs, wanted, "not part of Web 1T's data")
    totals = [each for each in inputs if TOTALS.fullmatch(each.name)]
    return [each for each in inputs if each not in totals], totals


def _total(totals: list[Input], years: tuple[int, int]) -> int | None:
    found = {retrying(partial(read_total, each, years)) for each in totals}
    if len(found) > 1:
        raise FselError(f"{totals[0]} and {totals[-1]} give different totals. Give only one.")
    return found.pop() if found else None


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
    if named := re.match(r"(?:googlebooks-.*-)?([1-5])(?:gram-|gm-|-\d{5}-of-)", source.name):
        return named[1] == "1"
    first = retrying(lambda: next(Parser(source, filters.years).batches(), None))
    return first is None or abs(first.order) == 1


def _absolute(source: Input) -> Input:
    return (
        source if source.remote else replace(source, location=str(Path(source.location).resolve()))
    )
