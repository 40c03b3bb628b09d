"""`predict`: a saved model on new input, which the model's task turns into its features."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
import scipy.sparse as sp

from fsel.features.registry import TASKS
from fsel.features.task import NewInput, TaskCode
from fsel.models import file
from fsel.models.file import Model
from fsel.runtime.files import PathLike
from fsel.runtime.progress import log
from fsel.spec.options.showing import PredictOptions
from fsel.store.catalog import Catalog
lazy from fsel.features.tagging import tag_files


def predict(store: Catalog, options: PredictOptions) -> pl.DataFrame:
    model = load_model(options.model)
    new = NewInput(store, options.inputs, options.encoding, options)
    return predictions(model, new, options.labels_only)


def load_model(path: PathLike) -> Model[Any]:
    """The model in a file, with its recipe as its task's own class."""
    model = file.load(path)
    try:
        return replace(model, recipe=task_of(model).recipe.from_json(model.recipe))
    except TypeError as error:
        raise file.damaged(path) from error


def task_of(model: Model[Any]) -> TaskCode[Any]:
    return TASKS[model.recipe.task].load()


def featurised(model: Model[Any], new: NewInput) -> tuple[pl.DataFrame, sp.csr_array]:
    """The new instances, and their cells in the model's own columns."""
    dataset = task_of(model).featurise(model, new)
    return dataset.instances, dataset.aligned(pl.Series(model.names, dtype=pl.String))


def predictions(model: Model[Any], new: NewInput, labels_only: bool = False) -> pl.DataFrame:
    if model.recipe.sequence:
        return tag_files(model, new, probabilities=not labels_only)
    (instances, x), classes = featurised(model, new), pl.Series(model.classes)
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
    elif task_of(model).expects_features and (blank := np.diff(x.indptr) == 0).any():
        note = (
            "%d have none of the model's features, so they all get the same answer; such as %.40r."
        )
        log.info(note, blank.sum(), instances["name"][int(blank.argmax())])
    return instances.select("name").hstack(answer)
