"""`train`: select, fit and save a model that holds only the kept features."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from fsel.commands.experiment import Experiment, describe
from fsel.evaluate.tables import Fitted, Result
from fsel.models import file
from fsel.models.tagger import Tagger
from fsel.models.tree import Tree
from fsel.runtime.files import PathLike
from fsel.store.catalog import Catalog


def train(store: Catalog, dataset: str, out: PathLike, **options: Any) -> Result:
    """Fit on all rows but the test split, and write the model to the file `out`."""
    store.check_output(out)
    experiment = Experiment(store, dataset, options)
    point, fold, engine = experiment.point(), experiment.whole(), experiment.engine
    [columns] = engine.candidates([fold])
    [[kept]] = engine.select([fold], [point], [columns])
    columns = columns if kept is None else np.sort(kept.columns)
    examples = experiment.examples if columns is None else experiment.examples.with_columns(columns)
    [classifier] = replace(engine, examples=examples).fit([(fold.train, None)], point.learner)
    names = examples.dataset.names.to_list()
    summary = experiment.heading() | describe(point) | {"features": len(names)}
    if isinstance(classifier, Tagger):
        summary["lambda"] = classifier.weight
    if isinstance(classifier, Tree):
        summary["tree"] = classifier.text(names, examples.classes)
    places = list(range(len(names))) if columns is None else columns.tolist()
    file.save(
        file.Model(classifier, examples.classes, names, places, examples.dataset.recipe, summary),
        out,
    )
    summary = summary | {"out": str(out), "bytes": Path(out).stat().st_size}
    return experiment.finish(
        "train", summary, final=[Fitted(point, fold, kept, classifier, columns)]
    )
