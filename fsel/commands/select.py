"""`select`, `evaluate` and `compare`. Their keywords are the fields of `fsel.options`."""

from dataclasses import replace
from typing import Any

import polars as pl

from fsel.commands.experiment import Experiment, describe, with_grouped
from fsel.evaluate.result import Fitted, Result
from fsel.evaluate.scores import by_protocol
from fsel.models.copies import fingerprints
from fsel.runtime.errors import FselError
from fsel.runtime.files import PathLike, replacing, write_lines
from fsel.runtime.progress import log
from fsel.select.base import Selection
from fsel.select.filters import FILTERS
from fsel.spec.options import ALL, listed
from fsel.sql import literal
from fsel.store import query
from fsel.store.catalog import Catalog

DEFAULT_K = 100
MOST_COPIES = 20  # named for one feature
COMPARED = ("logistic", "nb-bernoulli", "svm", "rocchio", "knn", "perceptron", "tree")


def select(store: Catalog, dataset: str, out: PathLike | None = None, **options: Any) -> Result:
    """Rank features on all rows but the test split. By default: chi2, and the best 100.

    With `out`, their names go to that file, one a line.
    """
    if out:
        store.check_output(out)
    experiment = Experiment(store, dataset, {**options, "method": options.get("method") or "chi2"})
    point, fold, engine = experiment.point(DEFAULT_K), experiment.whole(), experiment.engine
    [[kept]] = engine.select([fold], [point], engine.candidates([fold]))
    if kept is None:
        raise FselError(f"--method {ALL} selects nothing. Name a method, such as chi2.")
    if point.method in FILTERS and len(kept.scores) and not kept.scores.any():
        log.warning(
            "Every score is 0: a filter sees only whether a cell is zero. For numbers, try bd or l1."
        )
    summary = experiment.heading() | {"method": point.method, "size": str(point.size), "C": kept.C}
    summary["features"] = features = _features(experiment, kept)
    if (
        point.method == "gain"
        and "attribute" in experiment.task.dataset.features
        and experiment.whole_dataset
    ):
        scores = f"from attribute_scores where dataset = {literal(dataset)} order by gain desc, attribute"
        summary["attributes"] = query.rows(store, f"select attribute, gain {scores}")
    if out:
        with replacing(out) as scratch, scratch.open("wb") as stream:
            write_lines(stream, [feature["name"] for feature in features])
    return experiment.finish("select", summary, final=[Fitted(point, fold, kept, None)])


def evaluate(store: Catalog, dataset: str, **options: Any) -> Result:
    """Score a classifier on the test split, or by cross-validation, selecting within each fold."""
    experiment = Experiment(store, dataset, options)
    points, folds = [experiment.point()], experiment.outer_folds()
    scored = by_protocol(experiment.scorer, folds, points, experiment.engine.run(folds, points))
    every = [each for [each] in scored.values()]
    summary = experiment.heading(every[0]) | with_grouped(scored, 0) | every[0].details()
    return experiment.finish("evaluate", summary, every)


def compare(store: Catalog, dataset: str, models: object = None, **options: Any) -> Result:
    """Score several classifiers on the same folds and features, each against the best."""
    experiment = Experiment(store, dataset, options)
    point, folds = experiment.point(), experiment.outer_folds()
    usual = ("logistic", "maxent", "hmm") if experiment.task.sequence else COMPARED
    names = listed(models, "--models", str) or usual
    points = [replace(point, learner=replace(point.learner, model=name)) for name in names]
    scored = by_protocol(experiment.scorer, folds, points, experiment.engine.run(folds, points))
    main = next(iter(scored.values()))
    best = max(main, key=lambda each: each.score)
    summary = experiment.heading(best) | describe(point) | {"best": best.point.learner.model}
    del summary["model"]
    summary["models"] = [
        with_grouped(scored, place) | each.details() | {"versus_best": each.versus(best)}
        for place, each in enumerate(main)
    ]
    experiment.options["models"] = list(names)
    return experiment.finish("compare", summary, [e for some in scored.values() for e in some])


def _features(experiment: Experiment, kept: Selection) -> list[dict[str, Any]]:
    """The kept features, each with the others that equal it on every training row."""
    task = experiment.task
    prints = pl.Series(fingerprints(task.data.x, task.training))
    columns = task.dataset.features.select("name", group=prints)
    chosen = columns[kept.columns].with_columns(score=kept.scores)
    groups = (
        columns.filter(pl.col.group.is_in(chosen["group"].implode()))
        .group_by("group")
        .agg(members=pl.col.name.head(MOST_COPIES + 1), n_copies=pl.len() - 1)
    )
    return [
        {
            "name": row["name"],
            "score": row["score"],
            "copies": [name for name in row["members"] if name != row["name"]][:MOST_COPIES],
            "n_copies": row["n_copies"],
        }
        for row in chosen.join(groups, on="group", maintain_order="left").iter_rows(named=True)
    ]
