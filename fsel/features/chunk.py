"""Chunking: each token's label from the forms, trigrams and tags around it."""

from collections.abc import Sequence

import numpy as np

from fsel.features import sequences, tagging, templates
from fsel.features.config import with_config
from fsel.features.sequences import LabelledCorpus
from fsel.features.task import TaskCode
from fsel.linguistics import chunks, grams
from fsel.runtime.errors import FselError
from fsel.spec.options.corpora import ChunkOptions
from fsel.spec.recipes import SequenceRecipe
from fsel.spec.results.ingested import Built
from fsel.store import datasets
from fsel.store.catalog import Catalog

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
    corpus = sequences.read_corpus(store, options, "chunk", "a chunk label")
    entry, tokens = corpus.entry, corpus.tokens
    is_of_phrases = bool(entry.parts("phrases") or entry.params["derived"] or "kr" in tokens)
    radius = MAXIMAL_RADIUS if is_of_phrases and corpus.learned == "chunk" else FLAT_RADIUS
    labels, codes = _labels(corpus)
    source = chunks.ChunkLabels(labels, merge_np_kinds=options.scheme == 5)
    found = source.chunks(codes, chunks.sentence_starts(tokens["sentence"].to_numpy()))
    found = found.among(_kinds(source.kinds, options.types, corpus.name))
    kinds = source.kinds
    from_trees = options.scheme == 8 and not set(kinds) & set(chunks.NP_KINDS)
    if from_trees:
        found = found._replace(kind=_nested(store, corpus, found))
        kinds = list(chunks.NP_KINDS)
    recipe = SequenceRecipe(
        task="chunk",
        sequence="chunk",
        templates=sequences.template_texts(corpus, options.template, _usual(options, radius)),
        min_count=options.min_count,
        letters=chunks.letters(labels),  # predictions are written as the corpus is
        joiner="_" if any(label[1:2] == "_" for label in labels) else "-",
        merge_np_kinds=from_trees,
    )
    learned = chunks.labelled(found, kinds, len(tokens), "BIE1")
    return sequences.save(store, options.name, corpus, learned, recipe)


def _labels(corpus: LabelledCorpus) -> tuple[list[str], np.ndarray]:
    """The distinct labels, and each token's place among them."""
    written = sequences.true_labels(corpus.tokens, corpus.learned, as_chunks=True)
    if wrong := sorted(label for label in written.unique() if not chunks.parse(label)):
        raise FselError(
            f"{wrong[0]!r:.40} in the column {corpus.learned!r} is not a chunk label such as B-NP "
            "or O. To learn a label for each token, use `fsel features tag`."
        )
    labels, codes = grams.in_name_order(chunks.one_spelling(written))
    return labels.to_list(), codes


def _usual(options: ChunkOptions, usual_radius: int) -> list[str]:
    """The templates that the options ask for, beside the user's own."""
    radius = usual_radius if options.radius is None else options.radius
    texts = [f"{attribute}[{-radius}:{radius}]" for attribute in ("form", "trigram", "piece")]
    texts = [] if options.template else texts + templates.patterns(options.pattern_radius)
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


def _nested(store: Catalog, corpus: LabelledCorpus, found: chunks.Chunks) -> np.ndarray:
    """1 for each maximal NP of several tokens that has another NP inside it, else 0."""
    if not corpus.entry.parts("phrases"):
        raise FselError(
            f"--scheme 8 needs trees or HunTag's own labels, and {corpus.name!r} has neither."
        )
    nps = datasets.read_table(store, corpus.name, corpus.entry, "phrases").filter(label="NP")
    starting = nps.group_by("sentence", position="first").len()
    tokens = corpus.tokens.select("sentence", "position")
    starts = tokens.join(starting, ["sentence", "position"], "left", maintain_order="left")["len"]
    so_far = np.append(0, starts.fill_null(0).cum_sum().to_numpy())
    inside = so_far[found.last + 1] - so_far[found.first]
    return ((inside > 1) & (found.last > found.first)).astype(int)


TASK = TaskCode(SequenceRecipe, tagging.featurise, build)
