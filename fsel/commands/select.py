"""`select`: the features that one method keeps."""

from fsel.commands.experiment import Experiment, spelt_out
from fsel.commands.kept_attributes import kept_attributes
from fsel.commands.kept_features import kept_features
from fsel.commands.options import DEFAULT_K, SelectOptions
from fsel.evaluate import folds
from fsel.evaluate.frequencies import frequencies
from fsel.evaluate.tables import Fitted
from fsel.io.name_lists import write_names
from fsel.models import registry as classifiers
from fsel.runtime.errors import FselError
from fsel.select import registry
from fsel.spec.options.learning import ATTRIBUTE
from fsel.spec.record import Json
from fsel.spec.results.runs import Selected
from fsel.sql import literal
from fsel.store import query
from fsel.store.catalog import Catalog

MOST_DESCRIBED = 10_000  # features of kept attributes; a template alone can have a million


def select(store: Catalog, options: SelectOptions) -> Selected:
    if options.out:
        store.check_output(options.out)
    if options.by == ATTRIBUTE and options.stand_ins:
        raise FselError("--stand-ins is for single features, so leave out --by attribute.")
    experiment = Experiment(store, options)
    examples, engine = experiment.examples, experiment.engine
    point = experiment.point(options, experiment.learner(classifiers.DEFAULT), DEFAULT_K)
    fold = folds.whole(examples)
    [kept] = engine.selections.of([(fold, sized := engine.sized(fold, point))])
    if kept is None or point.method is None:
        raise FselError(f"That selects nothing. Give a --method such as {registry.DEFAULT}.")
    shares = frequencies(examples, fold, sized, options.resamples) if options.resamples else None
    attributes, features = None, []
    if options.by == ATTRIBUTE:
        attributes, shares = kept_attributes(experiment, fold, point, kept, shares), None
    if attributes is None or len(kept.columns) <= MOST_DESCRIBED:
        request = engine.selections.request(fold)
        features = kept_features(experiment, request, kept, shares, options.stand_ins)
    result = Selected(
        **experiment.heading(),
        run=None,
        method=point.method.name,
        size=str(point.size),
        C=kept.C,
        features=features,
        attributes=None if attributes else _attribute_scores(experiment, point.method.selector),
        kept_attributes=attributes,
        metric=experiment.scorer.metric if attributes else None,
    )
    if options.out:
        write_names(options.out, [each.name for each in attributes or features])
    final = [Fitted(point, fold, kept)]
    return experiment.record("select", result, spelt_out(options, point), final=final)


def _attribute_scores(experiment: Experiment, selector: registry.Selector) -> list[Json] | None:
    """The method's statistic of each whole attribute, if SQL has one."""
    options, column = experiment.options, selector.attribute_score
    if not (column and "attribute" in experiment.examples.dataset.features and options.takes_all):
        return None
    return query.rows(
        experiment.store,
        f"""select attribute, {column} from attribute_scores
        where dataset = {literal(options.dataset)} order by 2 desc, attribute""",
    )
