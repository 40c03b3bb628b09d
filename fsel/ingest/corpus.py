"""What the ingests of corpora share: read the files, and store each split."""

from collections.abc import Callable, Collection

import polars as pl

from fsel.formats.corpus import Corpus
from fsel.formats.labelled.splits import files_by_split, in_splits_of, splits_of_tokens
from fsel.ingest.sources import NewPiece, Target
from fsel.io.inputs import Input
from fsel.io.line_counts import LineCounts
from fsel.runtime.errors import InputError
from fsel.runtime.progress import log, progress
from fsel.spec.options.shared import SPLITS
from fsel.spec.recipes import FileColumn, layout_in
from fsel.spec.results.sources import CorpusFacts, IngestedCorpus
from fsel.store.catalog import Catalog

type Reader = Callable[[Input, Corpus], None]


class _StoredFacts(CorpusFacts):
    layout: list[FileColumn] | None = None  # so that other splits and new input are read alike


def ingest_corpus(
    store: Catalog, target: Target, split: str | None, inputs: list[Input], read: Reader
) -> IngestedCorpus:
    """Read `inputs` with `read` into a source: as `split`, or else in the splits that they have."""
    by_split, line_counts = files_by_split(inputs, split), LineCounts()
    files = {name: [each.fingerprint for each in own] for name, own in by_split.items()}
    layout = _layout_of_other_splits(store, target, by_split)
    corpora = _read(by_split, read, layout, line_counts)
    if not split and (parted := _parted_by_column(corpora, inputs[0])):
        every = [file for own in files.values() for file in own]
        corpora, files = parted, {name: every.copy() for name in parted}
    target.other_splits(store, files, inputs)
    pieces = {name: _piece(corpus, name, files[name]) for name, corpus in corpora.items()}
    saved = target.save_all(store, pieces, line_counts)
    sentences = {name: corpus.sentences for name, corpus in corpora.items()}
    return IngestedCorpus(
        **saved,
        **in_splits_of(sentences),
        sentences=sum(sentences.values()),
        tokens=sum(len(piece.tables["tokens"]) for piece in pieces.values()),
        traces_dropped=sum(corpus.traces_dropped for corpus in corpora.values()),
        derived=next((corpus.derived for corpus in corpora.values() if corpus.derived), None),
    )


def _read(
    by_split: dict[str, list[Input]],
    read: Reader,
    layout: list[FileColumn],
    line_counts: LineCounts,
) -> dict[str, Corpus]:
    corpora = {}
    size = sum(each.size for inputs in by_split.values() for each in inputs)
    with progress("Reading the corpus", size) as advance:
        for split, inputs in by_split.items():
            corpus = corpora[split] = Corpus(line_counts, layout=layout)
            for each in inputs:
                read(each, corpus)
                advance(each.size)
            if not corpus.sentences:
                raise InputError(inputs[0], None, "there are no sentences in it.")
            layout = corpus.layout
    if markers := sum(corpus.markers_dropped for corpus in corpora.values()):
        note = "Left out %s markers of speakers, utterances or disfluencies, which are not words."
        log.info(note, f"{markers:,}")
    return corpora


def _parted_by_column(corpora: dict[str, Corpus], source: Input) -> dict[str, Corpus]:
    """The sentences in the splits that a column gives them; nothing, if there is no such column."""
    parted: dict[str, Corpus] = {}
    named = {name: splits_of_tokens(corpus.tokens(), source) for name, corpus in corpora.items()}
    if all(splits is None for splits in named.values()):
        return parted
    for name, corpus in corpora.items():
        splits = pl.lit(name) if named[name] is None else named[name]
        for split in SPLITS:
            if len(own := corpus.tokens().filter(splits == split)):
                empty = Corpus(derived=corpus.derived, layout=corpus.layout)
                parted.setdefault(split, empty).add_frame(
                    own.with_columns(pl.col.sentence.rle_id().cast(pl.Int32))
                )
    return parted


def _piece(corpus: Corpus, split: str, files: list[str]) -> NewPiece:
    # Each split numbers its sentences in a range of its own, whatever order they arrive in.
    tables = corpus.tables(split, SPLITS.index(split) * 100_000_000)
    facts = _StoredFacts(
        sentences=corpus.sentences,
        tokens=len(tables["tokens"]),
        traces_dropped=corpus.traces_dropped,
        derived=corpus.derived,
        layout=corpus.layout or None,
    )
    return NewPiece(tables, files, facts)


def _layout_of_other_splits(
    store: Catalog, target: Target, new: Collection[str]
) -> list[FileColumn]:
    entry = store.manifest().entries.get(target.name)
    pieces = entry.pieces if entry else {}
    return layout_in(piece.facts for key, piece in pieces.items() if key not in new)
