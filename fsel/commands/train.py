"""`train`: select, fit and save a model that holds only the kept features."""

from pathlib import Path

import numpy as np

from fsel.commands.experiment import Experiment, pruned, spelt_out
from fsel.commands.options import TrainOptions
from fsel.evaluate import folds
from fsel.evaluate.tables import Fitted
from fsel.evaluate.weights import heaviest
from fsel.models import file
from fsel.models.classifier import Outlined
from fsel.spec.dataset import Dataset
from fsel.spec.options.learning import REST
from fsel.spec.recipes import Recipe
from fsel.spec.results.runs import ModelSummary, Trained
from fsel.store.catalog import Catalog


def train(store: Catalog, options: TrainOptions) -> Trained:
    store.check_output(options.out)
    experiment = Experiment(store, options)
    point = pruned(experiment.point(options, experiment.learner(options.model)), options.weights)
    fold = folds.whole(experiment.examples)
    [[trial]] = experiment.engine.trials([fold], [point])
    [kept] = experiment.engine.selections.of([(fold, trial.point)])
    [columns] = experiment.engine.selections.columns([(fold, trial.point)])
    columns = np.arange(experiment.width) if columns is None else np.sort(columns)
    if len(columns) < experiment.width:
        experiment.narrow(columns)
    examples = experiment.engine.examples
    [classifier] = experiment.engine.runner.fit([trial], [None])
    is_crf = point.learner.classifier.fits_sentences
    if is_crf and (point.weights or not point.method):  # only features with a weight are saved
        columns, classifier = columns[classifier.columns], classifier.narrowed()
    names, classes = experiment.examples.dataset.names.gather(columns).to_list(), examples.classes
    about = ModelSummary(
        **experiment.heading(),
        **point.setting,
        features=len(names),
        refit_C=trial.C,
        threshold=trial.cut.probability if trial.cut else None,
        lambda_=classifier.weight if examples.sequence and not is_crf else None,
        n_weights=classifier.size if is_crf else None,
        epochs=classifier.epochs if is_crf else None,
        tree=classifier.text(names, classes) if isinstance(classifier, Outlined) else None,
    )
    model = file.Model(
        classifier, classes, names, columns.tolist(), _recipe(examples.dataset), about
    )
    file.save(model, options.out)
    size = Path(options.out).stat().st_size
    result = Trained(**vars(about), run=None, out=str(options.out), bytes=size)
    final = [Fitted(point, fold, kept, heaviest(classifier, classes, columns))]
    return experiment.record("train", result, spelt_out(options, point), final=final)


def _recipe(dataset: Dataset) -> Recipe:
    """`score` must know a label called `rest` from the class that stands for all other rows."""
    if "label" in dataset.instances and (dataset.instances["label"] == REST).any():
        return Recipe.from_json({**dataset.recipe, "real_rest": True})
    return dataset.recipe
