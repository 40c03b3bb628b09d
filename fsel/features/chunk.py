"""Chunking: each token's label from the forms, trigrams and tags around it."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from fsel.features import sequences, tagging, templates
from fsel.features.config import with_config
from fsel.features.task import TaskCode
from fsel.linguistics import chunks, grams
from fsel.runtime.errors import FselError
from fsel.spec.options.corpora import ChunkOptions
from fsel.spec.recipes import SequenceRecipe
from fsel.spec.results.ingested import Built
from fsel.store import datasets
from fsel.store.catalog import Catalog
from fsel.store.manifest import Entry

# Tokens on each side. Maximal NPs are long, but for flat chunks the far words only add noise.
MAXIMAL_RADIUS, FLAT_RADIUS = 5, 2
CONJUNCTIONS = (
    "lower[-2:2]", "shape[-1:1]", "suffix2[0]", "suffix3[0]",
    "lower[-2]|lower[-1]", "lower[-1]|lower[0]", "lower[0]|lower[1]", "lower[1]|lower[2]",
    "lower[-1]|tag[-1]", "lower[0]|tag[0]", "lower[1]|tag[1]", "tag[-1]|tag[1]",
    "lower[-1]|tag[0]", "tag[-1]|lower[0]", "lower[0]|tag[1]", "tag[0]|lower[1]",
    "tag[-1]|lower[0]|tag[1]", "tag[-1]|tag[0]|lower[1]", "lower[-1]|tag[0]|tag[1]",
)  # fmt: skip


def build(store: Catalog, options: ChunkOptions) -> Built:
    options = with_config(options)
    corpus, entry, tokens = sequences.read_corpus(store, options.name, options.corpus)
    sequences.require(tokens, "chunk", corpus, "a chunk label")
    maximal = bool(entry.parts("phrases") or entry.params["derived"] or "kr" in tokens)
    labels, codes = grams.in_name_order(tokens["chunk"])
    source = chunks.ChunkLabels(labels.to_list(), merge_np_kinds=options.scheme == 5)
    found = source.chunks(codes, chunks.sentence_starts(tokens["sentence"].to_numpy()))
    found = found.among(_kinds(source.kinds, options.types, corpus))
    kinds = source.kinds
    from_trees = options.scheme == 8 and not set(kinds) & set(chunks.NP_KINDS)
    if from_trees:
        found = found._replace(kind=_nested(store, corpus, entry, tokens, found))
        kinds = list(chunks.NP_KINDS)
    tokens = tokens.with_columns(label=chunks.labelled(found, kinds, len(tokens), "BIE1"))
    recipe = SequenceRecipe(
        task="chunk",
        sequence="chunk",
        templates=_templates(options, MAXIMAL_RADIUS if maximal else FLAT_RADIUS),
        min_count=options.min_count,
        letters=chunks.letters(labels.to_list()),  # predictions are written as the corpus is
        merge_np_kinds=from_trees,
    )
    return sequences.save(store, options.name, (corpus, entry), tokens, recipe)


def _templates(options: ChunkOptions, usual_radius: int) -> list[str]:
    radius = usual_radius if options.radius is None else options.radius
    usual = [f"{attribute}[{-radius}:{radius}]" for attribute in ("form", "trigram", "piece")]
    texts = list(options.template) or usual + templates.patterns(options.pattern_radius)
    if options.conjunctions:
        texts += CONJUNCTIONS
    if options.history:
        texts += templates.HISTORY
    return texts


def _kinds(kinds: list[str], types: Sequence[str], corpus: str) -> list[int]:
    names = ["NP" if kind in chunks.NP_KINDS else kind.upper() for kind in kinds]
    wanted = [name.upper() for name in types] or ["NP" if "NP" in names else "ALL"]
    if not kinds or set(wanted) - {*names, "ALL"}:
        raise FselError(
            f"The chunks of {corpus!r} are: {', '.join(kinds) or 'none'}. Check --types."
        )
    return [n for n, name in enumerate(names) if name in wanted or "ALL" in wanted]


def _nested(
    store: Catalog, corpus: str, entry: Entry, tokens: pl.DataFrame, found: chunks.Chunks
) -> np.ndarray:
    """1 for each maximal NP of several tokens that has another NP inside it, else 0."""
    if not entry.parts("phrases"):
        raise FselError(
            f"--scheme 8 needs trees or HunTag's own labels, and {corpus!r} has neither."
        )
    nps = datasets.read_table(store, corpus, entry, "phrases").filter(label="NP")
    starting = nps.group_by("sentence", position="first").len()
    starts = tokens.join(starting, ["sentence", "position"], "left", maintain_order="left")["len"]
    so_far = np.append(0, starts.fill_null(0).cum_sum().to_numpy())
    inside = so_far[found.last + 1] - so_far[found.first]
    return ((inside > 1) & (found.last > found.first)).astype(int)


TASK = TaskCode(SequenceRecipe, tagging.featurise, build)
