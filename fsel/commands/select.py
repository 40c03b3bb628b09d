"""`select`: the features that one method keeps."""

from dataclasses import replace

import polars as pl

from fsel.commands.experiment import Experiment, spelt_out
from fsel.commands.options import DEFAULT_K, SelectOptions
from fsel.evaluate import folds
from fsel.evaluate.examples import Examples
from fsel.evaluate.tables import Fitted
from fsel.io.name_lists import write_names
from fsel.models import registry as classifiers
from fsel.models.copies import fingerprints
from fsel.runtime.errors import FselError
from fsel.select import registry
from fsel.select.base import Selection
from fsel.spec.options.learning import Size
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
    choice = options if options.method else _with_default_method(options, experiment.width)
    point = experiment.point(choice, experiment.learner(classifiers.DEFAULT), DEFAULT_K)
    fold = folds.whole(examples)
    [kept] = engine.runner.selections.of([(fold, engine.sized(fold, point))])
    if kept is None or point.method is None:
        raise FselError(f"That selects nothing. Give a --method such as {registry.DEFAULT}.")
    selector = point.method.selector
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


def _with_default_method(options: SelectOptions, width: int) -> SelectOptions:
    """The default method; or, for a size that it does not take, the first that does."""
    if not (sizes := set(options.only(Size).named())):
        return replace(options, method=registry.DEFAULT, k=min(DEFAULT_K, width))
    takes = (name for name in registry.BY_MERIT if sizes & set(registry.SELECTORS[name].sizes))
    return replace(options, method=next(takes))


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
