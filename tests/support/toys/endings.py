"""A task that describes each word of a word list by its last letters."""

import polars as pl

from fsel.features.cells import from_cells
from fsel.features.registry import Task
from fsel.features.task import TaskCode
from fsel.io.items import read_items
from fsel.spec.options.base import Options, option
from fsel.spec.recipes import Recipe
from fsel.store import datasets


class EndingsOptions(Options):
    letters: int = option("How many last letters make the feature.", default=1, least=1)


class EndingsRecipe(Recipe):
    letters: int


def dataset_of(words, recipe):
    cells = words.with_row_index("row").select("row", feature=pl.col.name.str.tail(recipe.letters))
    return from_cells(words, cells, recipe)


def build(store, options):
    source = store.entry("ldv", "source")
    lexicon = datasets.read_table(store, "ldv", source, "lexicon")
    words = lexicon.select("label", name="word", split=pl.lit("train"))
    recipe = EndingsRecipe(task="endings", letters=options.letters)
    return datasets.save(store, "endings", dataset_of(words, recipe), {"ldv": source})


def featurise(model, new):
    words = pl.DataFrame({"name": read_items(new.inputs, new.encoding, "word")})
    return dataset_of(words, model.recipe)


CODE = TaskCode(EndingsRecipe, featurise, build)
TASK = Task("endings", "Word classes, from their last letters.", f"{__name__}:CODE", EndingsOptions)
