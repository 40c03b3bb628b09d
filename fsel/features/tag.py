"""Tagging: each token's tag from the words around it, their spelling, and two earlier tags."""

from fsel.features import presets, sequences, tagging, templates
from fsel.features.config import with_config
from fsel.features.task import TaskCode
from fsel.runtime.errors import FselError
from fsel.spec.options.corpora import LECTURE, TagOptions
from fsel.spec.recipes import SequenceRecipe
from fsel.spec.results.ingested import Built
from fsel.store.catalog import Catalog


def build(store: Catalog, options: TagOptions) -> Built:
    options = with_config(options)
    corpus = sequences.read_corpus(store, options, "tag", "a tag")
    preset = options.preset
    if not (preset or options.template):
        preset = "tags" if options.radius is None else LECTURE
    if preset == "tags" and options.radius is not None:
        raise FselError(f"--radius is for --preset {LECTURE}.")
    usual = list(presets.TAGS) if preset == "tags" else []
    if preset == LECTURE:
        usual = presets.lecture(2 if options.radius is None else options.radius)
    if options.history:
        usual += templates.HISTORY
    texts = sequences.template_texts(corpus, options.template, usual)
    least = 1 if options.min_count is None else options.min_count  # the HMM needs the rarest words
    recipe = SequenceRecipe(task="tag", sequence="tag", templates=texts, min_count=least)
    labels = sequences.true_labels(corpus.tokens, corpus.learned, as_chunks=False)
    return sequences.save(store, options.name, corpus, labels, recipe)


TASK = TaskCode(SequenceRecipe, tagging.featurise, build)
