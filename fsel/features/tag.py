"""Tagging with Ratnaparkhi's history: two words on each side, two earlier tags, and affixes."""

from fsel.features import sequences, tagging, templates
from fsel.features.config import with_config
from fsel.features.task import TaskCode
from fsel.spec.options.corpora import TagOptions
from fsel.spec.recipes import SequenceRecipe
from fsel.spec.results.ingested import Built
from fsel.store.catalog import Catalog

WORD = (
    "lower[0]",
    "shape[0]",
    *(f"{end}{n}[0]" for end in ("prefix", "suffix") for n in range(1, 5)),
)


def build(store: Catalog, options: TagOptions) -> Built:
    options = with_config(options)
    corpus = sequences.read_corpus(store, options, "tag", "a tag")
    usual = [] if options.template else [f"form[{-options.radius}:{options.radius}]", *WORD]
    if options.history:
        usual += templates.HISTORY
    texts = sequences.template_texts(corpus, options.template, usual)
    recipe = SequenceRecipe(
        task="tag", sequence="tag", templates=texts, min_count=options.min_count
    )
    labels = sequences.true_labels(corpus.tokens, corpus.learned, as_chunks=False)
    return sequences.save(store, options.name, corpus, labels, recipe)


TASK = TaskCode(SequenceRecipe, tagging.featurise, build)
