"""Part of speech from context: how each word's bigrams with frequent words compare with chance.

`pos_bands` works out the bands, `pos_dataset` builds a dataset of them, and this gives new words
the same features.
"""

from typing import TYPE_CHECKING

from fsel.features.pos_bands import PosRecipe, ratios_of
from fsel.features.pos_dataset import build
from fsel.features.task import Labelled, NewInput, TaskCode

if TYPE_CHECKING:
    from fsel.models.file import Model
    from fsel.spec.dataset import Dataset


def featurise(model: "Model[PosRecipe]", new: NewInput) -> "Dataset":
    """The dataset of new words, from the store's n-grams."""
    import polars as pl

    from fsel.features.cells import from_cells
    from fsel.io.items import read_items

    words = read_items(new.inputs, new.encoding, "word", new.layout)
    beside = {name.partition(":")[2].rpartition(":")[0] for name in model.names}
    cells = ratios_of(new.store, model.recipe, words, sorted(beside))
    # A word with no known band is no evidence for anything; the intercept would decide for it.
    known = pl.int_range(pl.len()).is_in(cells["row"].implode())
    return from_cells(pl.DataFrame({"name": words}).with_columns(known=known), cells, model.recipe)


def read_labelled(model: "Model[PosRecipe]", new: NewInput) -> Labelled:
    """As in the dataset, only the words of one class."""
    from fsel.formats.wordlists import read_lexicon
    from fsel.io.line_counts import LineCounts
    from fsel.io.paths import expand

    lexicon = read_lexicon(expand(new.inputs, new.encoding), LineCounts(), new.layout)
    truth = lexicon.filter(lexicon["word"].is_unique())
    return Labelled(truth["word"], truth)


TASK = TaskCode(PosRecipe, featurise, build, read_labelled, names_label=False)
