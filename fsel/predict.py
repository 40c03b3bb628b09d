"""`predict`: a saved model on new input, which the model's recipe turns into its features."""

from importlib import import_module
from typing import Any

import numpy as np
import polars as pl

from fsel.files import PathLike
from fsel.models import file
from fsel.progress import log
from fsel.store.catalog import Catalog


def predict(
    store: Catalog, model: PathLike | file.Model, inputs: Any, *, encoding: str = "utf-8"
) -> pl.DataFrame:
    """One row per instance: `name`, `label`, `probability`, and `probabilities` by class.

    `inputs` are files of the kind that the dataset was made from, or the words, stems or texts
    themselves. Only a part-of-speech model reads the store, for its n-grams.
    """
    model = model if isinstance(model, file.Model) else file.load(model)
    task = import_module(f"fsel.features.{model.recipe['task']}")
    new = task.featurise(store, model, inputs, encoding)
    x, classes = new.aligned(pl.Series(model.names, dtype=pl.String)), pl.Series(model.classes)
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
    if "known" in new.instances and not (known := new.instances["known"]).all():
        unknown = new.instances["name"].filter(~known)
        log.info("No label for %d with no evidence, such as %r.", len(unknown), unknown[0])
        answer = answer.select(pl.when(known).then(pl.all()).name.keep())
    return new.instances.select("name").hstack(answer)
