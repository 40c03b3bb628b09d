"""Part of speech from context: how each word's bigrams with frequent words compare with chance.

`pos_bands` works out the bands, `pos_columns` turns them and the affixes into features,
`pos_dataset` builds a dataset of those, and this gives new words the same features.
"""

lazy import numpy as np
lazy import polars as pl

from fsel.features import pos_columns
from fsel.features.pos_bands import PosRecipe, looking_up
from fsel.features.pos_dataset import build
from fsel.features.task import Labelled, NewInput, TaskCode
from fsel.runtime.errors import FselError
from fsel.runtime.progress import log
lazy from fsel.formats.wordlists import read_lexicon
lazy from fsel.io.items import read_items
lazy from fsel.io.line_counts import LineCounts
lazy from fsel.io.paths import expand
lazy from fsel.models.file import Model
lazy from fsel.spec.dataset import Dataset, matrix


def featurise(model: Model[PosRecipe], new: NewInput) -> Dataset:
    """The dataset of new words, from the store's n-grams."""
    if new.store is None:
        raise FselError(
            "A part-of-speech model looks words up in the n-grams of its store. Open it with "
            "fsel.load(path, store=...)."
        )
    words = read_items(new.inputs, new.encoding, "word", new.layout)
    with looking_up(new.store, model.recipe, words, pos_columns.diagnostics_in(model.names)) as db:
        db.register("in_model", pl.DataFrame({"name": model.names}, {"name": pl.String}))
        db.execute(pos_columns.matrix(model.recipe, only="in_model"))
        columns = db.sql("select name from columns order by feature").pl()
        rows = db.sql("from asked inner join word_rows using (word) order by row").pl()
    indptr = np.append(0, rows["features"].list.len().cum_sum())
    x = matrix(indptr, rows["features"].explode(empty_as_null=False).to_numpy(), len(columns))
    # Without a band or an affix that the model has, the intercept alone would decide.
    has_band = rows["known"].to_numpy() > 0
    known = has_band | (np.diff(indptr) > 0)
    by_spelling = np.flatnonzero(known & ~has_band)
    if len(by_spelling) and (model.recipe.diagnostics or model.recipe.diagnostic_words):
        note = "Only affixes to go by for %d with no known band, such as %r."
        log.info(note, len(by_spelling), words[by_spelling[0]])
    return Dataset(x, pl.DataFrame({"name": words, "known": known}), columns, model.recipe)


def read_labelled(model: Model[PosRecipe], new: NewInput) -> Labelled:
    """As in the dataset, only the words of one class."""
    lexicon = read_lexicon(expand(new.inputs, new.encoding), LineCounts(), new.layout)
    truth = lexicon.filter(lexicon["word"].is_unique())
    return Labelled(truth["word"], truth)


TASK = TaskCode(PosRecipe, featurise, build, read_labelled, names_label=False)
