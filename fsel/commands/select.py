"""`select`: the features that one method keeps."""

from dataclasses import replace

import polars as pl

from fsel.commands.experiment import Experiment, no_learner, spelt_out
from fsel.commands.options import DEFAULT_K, SelectOptions
from fsel.evaluate import folds
from fsel.evaluate.examples import Examples
from fsel.evaluate.tables import Fitted
from fsel.io.name_lists import write_names
from fsel.models.copies import fingerprints
from fsel.models.registry import Sees
from fsel.runtime.errors import FselError
from fsel.runtime.progress import log
from fsel.select import registry
from fsel.select.base import Selection
from fsel.spec.results.runs import KeptFeature, Selected
from fsel.sql import literal
from fsel.store import query
from fsel.store.catalog import Catalog

MOST_COPIES = 20  # named for one feature


def select(store: Catalog, options: SelectOptions) -> Selected:
    if options.out:
        store.check_output(options.out)
    experiment = Experiment(store, options)
    examples, engine = experiment.examples, experiment.engine
    choice = replace(options, method=options.method or registry.DEFAULT)
    point, fold = experiment.point(choice, no_learner(), DEFAULT_K), folds.whole(examples)
    [[kept]] = engine.select([fold], [point], engine.candidates([fold]))
    if kept is None or point.method is None:
        raise FselError(f"That selects nothing. Give a --method such as {registry.DEFAULT}.")
    selector = point.method.selector
    if selector.sees is Sees.PRESENCE and len(kept.scores) and not kept.scores.any():
        log.warning(
            "Every score is 0: %s sees only whether a cell is zero. For numbers, try a method "
            "that fits a model.",
            selector.name,
        )
    attributes = None
    if selector.attribute_score and "attribute" in examples.dataset.features and options.takes_all:
        attributes = query.rows(
            store,
            f"""select attribute, {selector.attribute_score} from attribute_scores
            where dataset = {literal(options.dataset)} order by 2 desc, attribute""",
        )
    result = Selected(
        **experiment.heading(),
        run=None,
        method=selector.name,
        size=str(point.size),
        C=kept.C,
        features=_features(examples, kept),
        attributes=attributes,
    )
    if options.out:
        write_names(options.out, [feature.name for feature in result.features])
    final = [Fitted(point, fold, kept)]
    return experiment.record("select", result, spelt_out(options, point), final=final)


def _features(examples: Examples, kept: Selection) -> list[KeptFeature]:
    """The kept features, each with the others that equal it on every training row."""
    prints = pl.Series(fingerprints(examples.data.x, examples.training))
    columns = examples.dataset.features.select("name", group=prints)
    chosen = columns[kept.columns].with_columns(score=kept.scores)
    groups = (
        columns.filter(pl.col.group.is_in(chosen["group"].implode()))
        .group_by("group")
        .agg(members=pl.col.name.head(MOST_COPIES + 1), n_copies=pl.len() - 1)
    )
    rows = chosen.join(groups, on="group", maintain_order="left").drop("group")
    return [
        KeptFeature(
            name=name,
            score=score,
            copies=[other for other in members if other != name][:MOST_COPIES],
            n_copies=n_copies,
        )
        for name, score, members, n_copies in rows.iter_rows()
    ]
