"""Tagging with Ratnaparkhi's history: two words on each side, two earlier tags, and affixes."""

from fsel.features import sequences, tagging, templates
from fsel.features.config import with_config
from fsel.features.task import TaskCode
from fsel.runtime.errors import FselError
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
    texts = list(options.template) or [f"form[{-options.radius}:{options.radius}]", *WORD]
    if options.history:
        texts += templates.HISTORY
    if {a for each in templates.parse(texts) for a in each.attributes} & {"tag", "pos", "piece"}:
        raise FselError("A tagger's templates cannot use tag, pos or piece: those are its answer.")
    corpus, entry, tokens = sequences.read_corpus(store, options.name, options.corpus)
    sequences.require(tokens, "tag", corpus, "a tag")
    recipe = SequenceRecipe(
        task="tag", sequence="tag", templates=texts, min_count=options.min_count
    )
    tokens = tokens.with_columns(label="tag")
    return sequences.save(store, options.name, (corpus, entry), tokens, recipe)


TASK = TaskCode(SequenceRecipe, tagging.featurise, build)
