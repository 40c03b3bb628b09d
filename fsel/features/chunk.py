"""Chunking: each token's label from the words, their spelling and the tags around it."""

from collections.abc import Sequence

import numpy as np

from fsel.features import presets, sequences, tagging, templates
from fsel.features.config import with_config
from fsel.features.sequences import LabelledCorpus
from fsel.features.task import TaskCode
from fsel.linguistics import chunks, grams
from fsel.runtime.errors import FselError
from fsel.runtime.progress import log
from fsel.spec.options.corpora import LARGE_CORPUS, THESIS, ChunkOptions
from fsel.spec.recipes import SequenceRecipe
from fsel.spec.results.ingested import Built
from fsel.store.catalog import Catalog
lazy from fsel.store import datasets

# The thesis's tokens on each side. For flat chunks the far words only add noise.
MAXIMAL_RADIUS, FLAT_RADIUS = 5, 2
_PRESETS = {"chunks": presets.CHUNKS, "phrases": presets.PHRASES, "entities": presets.ENTITIES}


def build(store: Catalog, options: ChunkOptions) -> Built:
    options = with_config(options)
    corpus = sequences.read_corpus(store, options, "chunk", "a chunk label")
    tokens = corpus.tokens
    labels, codes = _labels(corpus)
    source = chunks.ChunkLabels(labels, merge_np_kinds=options.scheme == 5)
    found = source.chunks(codes, chunks.sentence_starts(tokens["sentence"].to_numpy()))
    in_training = np.unique(found.kind[(tokens["split"] != "test").to_numpy()[found.first]])
    trained = [source.kinds[kind] for kind in in_training]
    wanted = [name.upper() for name in options.types] or [_usual_type(trained)]
    found = found.among(_kinds(source.kinds, wanted, corpus.name))
    kinds = source.kinds
    from_trees = options.scheme == 8 and not set(kinds) & set(chunks.NP_KINDS)
    if from_trees:
        found = found._replace(kind=_nested(store, corpus, found))
        kinds = list(chunks.NP_KINDS)
    preset = _preset(options, corpus, trained)
    recipe = SequenceRecipe(
        task="chunk",
        sequence="chunk",
        templates=sequences.template_texts(
            corpus, options.template, _usual(options, corpus, preset)
        ),
        min_count=_min_count(options, corpus, preset),
        letters=chunks.letters(labels),  # predictions are written as the corpus is
        joiner="_" if any(label[1:2] == "_" for label in labels) else "-",
        merge_np_kinds=from_trees,
        all_types="ALL" in wanted,
    )
    if preset and not options.preset:
        log.info("The templates are those of --preset %s.", preset)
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


def _preset(options: ChunkOptions, corpus: LabelledCorpus, kinds: list[str]) -> str | None:
    """The set of templates that is asked for, or else suits the corpus. None for the user's alone."""
    if options.preset or options.template:
        return options.preset
    if any(x is not None for x in (options.radius, options.pattern_radius, options.conjunctions)):
        return THESIS
    if "tag" not in corpus.columns or "NP" not in _in_upper_case(kinds):
        return "entities"
    return "phrases" if _is_of_phrases(corpus) else "chunks"


def _is_of_phrases(corpus: LabelledCorpus) -> bool:
    """Whether its chunks are maximal NPs."""
    entry = corpus.entry
    has_trees = bool(entry.parts("phrases") or entry.params["derived"] or "kr" in corpus.tokens)
    return has_trees and corpus.learned == "chunk"


def _usual(options: ChunkOptions, corpus: LabelledCorpus, preset: str | None) -> list[str]:
    """The templates that the options ask for, beside the user's own."""
    radius, pattern_radius = options.radius, options.pattern_radius
    if preset == THESIS:
        usual = MAXIMAL_RADIUS if _is_of_phrases(corpus) else FLAT_RADIUS
        texts = presets.thesis(
            usual if radius is None else radius, 3 if pattern_radius is None else pattern_radius
        )
    elif preset and (radius, pattern_radius) != (None, None):
        raise FselError(f"--radius and --pattern-radius are for --preset {THESIS}.")
    else:
        texts = sequences.readable(corpus, _PRESETS[preset]) if preset else []
    if options.conjunctions:
        texts += presets.CONJUNCTIONS
    if options.history:
        texts += templates.HISTORY
    return texts


def _min_count(options: ChunkOptions, corpus: LabelledCorpus, preset: str | None) -> int:
    if options.min_count is not None:
        return options.min_count
    is_large = (corpus.tokens["split"] != "test").sum() >= LARGE_CORPUS
    return 2 if is_large and preset in _PRESETS else 1


def _in_upper_case(kinds: list[str]) -> list[str]:
    return ["NP" if kind in chunks.NP_KINDS else kind.upper() for kind in kinds]


def _usual_type(trained: list[str]) -> str:
    """NP, if the training sentences have any; or else all types."""
    names = _in_upper_case(trained)
    if "NP" in names and (others := sorted(set(names) - {"NP"})):
        log.info("Learning NPs alone. --types all adds %s.", ", ".join(others[:12]))
    return "NP" if "NP" in names else "ALL"


def _kinds(kinds: list[str], wanted: Sequence[str], corpus: str) -> list[int]:
    names = _in_upper_case(kinds)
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
