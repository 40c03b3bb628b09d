"""`predict`: a saved model on new input, which the model's recipe turns into its features."""

from importlib import import_module
from typing import Any

import numpy as np
import polars as pl
import scipy.sparse as sp

from fsel.models import file
from fsel.runtime.errors import check_choice
from fsel.runtime.files import PathLike
from fsel.runtime.progress import log
from fsel.spec.options import listed
from fsel.store.catalog import Catalog

TASKS = ("pos", "elision", "text", "table", "matrix", "sql")  # modules with a `featurise`


def predict(
    store: Catalog,
    model: PathLike | file.Model,
    inputs: Any,
    *,
    columns: object = None,
    encoding: str = "utf-8",
) -> pl.DataFrame:
    """One row per instance: `name`, `label`, `probability`, and `probabilities` by class.

    `inputs` are files of the kind that the dataset was made from, or the words, stems or texts
    themselves; a data frame serves as a file, and a Series as texts.
    Only a part-of-speech model reads the store, for its n-grams.

    A chunker or tagger gives a row per line of its input instead, where `line` is that line with
    the label appended. `columns` names the input's columns, as for `ingest_conll`.
    """
    model = model if isinstance(model, file.Model) else file.load(model)
    if model.recipe.get("sequence"):
        from fsel.features.tagging import tag_files

        return tag_files(model, inputs, encoding, listed(columns, "--columns", str, unique=False))
    (instances, x), classes = featurised(store, model, inputs, encoding), pl.Series(model.classes)
    codes, chances = model.classifier.predict(x), np.exp(model.classifier.log_proba(x))
    if codes.ndim == 2:
        sets = [[c for c, has in zip(model.classes, row, strict=True) if has] for row in codes]
        answer = pl.DataFrame({"labels": sets}, {"labels": pl.List(pl.String)})
    else:
        chance = chances[np.arange(len(codes)), codes]
        answer = pl.DataFrame({"label": classes.gather(codes), "probability": chance})
    answer = answer.with_columns(
        probabilities=pl.DataFrame(chances, model.classes, orient="row").to_struct()
    )
    if "known" in instances and not (known := instances["known"]).all():
        unknown = instances["name"].filter(~known)
        log.info("No label for %d with no evidence, such as %r.", len(unknown), unknown[0])
        answer = answer.select(pl.when(known).then(pl.all()).name.keep())
    elif model.recipe["task"] == "text" and (blank := np.diff(x.indptr) == 0).any():
        note = "%d have none of the model's features, and get its likeliest label; such as %.40r."
        log.info(note, blank.sum(), instances["name"][int(blank.argmax())])
    return instances.select("name").hstack(answer)


def featurised(
    store: Catalog, model: file.Model, inputs: Any, encoding: str
) -> tuple[pl.DataFrame, sp.csr_array]:
    """The instances in `inputs`, and their cells in the model's own columns."""
    check_choice("task in this model", model.recipe["task"], TASKS)
    new = import_module(f"fsel.features.{model.recipe['task']}").featurise(
        store, model, inputs, encoding
    )
    return new.instances, new.aligned(pl.Series(model.names, dtype=pl.String))
