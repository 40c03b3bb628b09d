"""What the ingests of corpora share: read the files as one split, and store it."""

from collections.abc import Callable

from fsel.formats.corpus import Corpus
from fsel.formats.labelled.splits import several_splits
from fsel.ingest.sources import Target
from fsel.io.inputs import Input
from fsel.runtime.errors import InputError
from fsel.runtime.progress import log, progress
from fsel.spec.options.shared import SPLITS
from fsel.spec.recipes import FileColumn, layout_in
from fsel.spec.results.sources import CorpusFacts, IngestedCorpus
from fsel.store.catalog import Catalog


class _StoredFacts(CorpusFacts):
    layout: list[FileColumn] | None = None  # so that other splits and new input are read alike


def ingest_corpus(
    store: Catalog,
    target: Target,
    split: str,
    inputs: list[Input],
    read: Callable[[Input, Corpus], None],
) -> IngestedCorpus:
    """Read `inputs` with `read` as one split of a source."""
    files = target.check_split(store, split, inputs)
    if splits := several_splits(inputs):
        log.warning(
            "The files are named for several splits (%s), and all are read as %s. To keep them "
            "apart, ingest each split by itself, with --split.",
            ", ".join(splits),
            split,
        )
    corpus = Corpus(layout=_layout_of_other_splits(store, target, split))
    with progress("Reading the corpus", sum(each.size for each in inputs)) as advance:
        for each in inputs:
            read(each, corpus)
            advance(each.size)
    if not corpus.sentences:
        raise InputError(inputs[0], None, "there are no sentences in it.")
    if corpus.markers_dropped:
        note = "Left out %s markers of speakers, utterances or disfluencies, which are not words."
        log.info(note, f"{corpus.markers_dropped:,}")
    # Each split numbers its sentences in a range of its own, whatever order they arrive in.
    first = SPLITS.index(split) * 100_000_000
    tables = corpus.tables(split, first)
    facts = CorpusFacts(
        sentences=corpus.sentences,
        tokens=len(tables["tokens"]),
        traces_dropped=corpus.traces_dropped,
        derived=corpus.derived,
    )
    stored = _StoredFacts(**facts, layout=corpus.layout or None)
    saved = target.save(store, split, tables, files, stored, corpus.line_counts)
    return IngestedCorpus(**saved, **facts, split=split)


def _layout_of_other_splits(store: Catalog, target: Target, split: str) -> list[FileColumn]:
    entry = store.manifest().entries.get(target.name)
    pieces = entry.pieces if entry else {}
    return layout_in(piece.facts for key, piece in pieces.items() if key != split)
