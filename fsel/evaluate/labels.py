"""Scoring predicted labels against true ones, given as text."""

from collections.abc import Collection

import numpy as np
import polars as pl

from fsel.evaluate import tallies
from fsel.linguistics import chunks, grams
from fsel.runtime.progress import log
from fsel.spec.results.scores import Scores


def of_labels(gold: pl.Series, predicted: pl.Series, positive: str | None = None) -> Scores:
    """Of two classes, `positive` is by default the rarer."""
    names, codes = grams.in_name_order(pl.concat([gold, predicted]))
    true, found = codes.reshape(2, -1)
    tally = tallies.of_labels(true, found, len(names))[0]
    main = tallies.averaged(tally, "macro")
    if len(names) == 2 and not positive:
        positive = names[int(2 * (true == 0).sum() >= len(true))]
    if positive in names:
        main = tallies.averaged(tally[[0, names.index_of(positive), -1]], "positive")
    return Scores(**main, **tallies.details(tally, names.to_list()), tokens=len(gold))


def of_chunks(
    gold: pl.Series, predicted: pl.Series, sentences: pl.Series, types: Collection[str]
) -> Scores:
    labels, kinds = pl.concat([gold, predicted]), {kind.upper() for kind in types}
    names, codes = grams.in_name_order(
        labels.replace({label: chunks.standard(label, kinds) for label in labels.unique()})
    )
    chunk_labels, starts = (
        chunks.ChunkLabels(names.to_list()),
        chunks.sentence_starts(sentences.to_numpy()),
    )
    if absent := sorted(kinds - {kind.upper() for kind in chunk_labels.kinds}):
        log.info("There are no %s chunks, true or predicted.", " or ".join(absent))
    true, found = codes.reshape(2, -1)
    tally = tallies.of_chunks(chunk_labels, true, found, starts)[0]
    if _marks_few_edges(chunk_labels, true, starts) > _marks_few_edges(chunk_labels, found, starts):
        # The truth as the predictions are written, or right tokens would count as wrong.
        letters = chunks.letters(names.to_list())
        truth = chunks.labelled(
            chunk_labels.chunks(true, starts), chunk_labels.kinds, len(true), letters
        )
        right = int((truth == names.gather(found)).sum())
        tally[-1, :2] = right, len(true) - right
    tried = [kind for kind, row in zip(chunk_labels.kinds, tally, strict=False) if row[:2].any()]
    if len(tried) == 1 < len(chunk_labels.kinds):
        log.info("Only %s chunks were predicted. To score those alone, add --types %s.", *tried * 2)
    correct, false, missed = map(int, tally[:-1].sum(axis=0))
    details = tallies.details(tally, chunk_labels.kinds)
    return Scores(
        **vars(details.micro),
        **vars(details),
        tokens=len(gold),
        phrases=correct + missed,
        found=correct + false,
        correct=correct,
    )


def _marks_few_edges(labels: chunks.ChunkLabels, codes: np.ndarray, starts: np.ndarray) -> bool:
    """Whether every label is I or O but where two chunks of a kind touch, as in IOB1 and IOE1."""
    found, is_marked = labels.chunks(codes, starts), labels.places[codes] != chunks.INSIDE
    is_marked &= labels.places[codes] != chunks.OUTSIDE
    touch = (found.last[:-1] + 1 == found.first[1:]) & (found.kind[:-1] == found.kind[1:])
    touch &= ~starts[found.first[1:]]
    is_marked[found.last[:-1][touch]] = is_marked[found.first[1:][touch]] = False
    return bool(len(found.first)) and not is_marked.any()
