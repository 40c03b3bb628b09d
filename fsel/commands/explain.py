"""`explain`: from a weight back to the band, the ratio and the raw counts."""

lazy import numpy as np

from fsel.features.registry import TASKS
from fsel.linguistics.lowercase import lower, lower_sql
from fsel.models.registry import CLASSIFIERS, Sees
from fsel.runtime.errors import FselError
from fsel.spec.options.showing import ExplainFeatureOptions, ExplainPredictionOptions
from fsel.spec.registry import load
from fsel.spec.results.showing import FeatureExplanation, PredictionExplanation
from fsel.sql import literal
from fsel.store.catalog import Catalog
from fsel.store.manifest import Manifest
from fsel.store.query import plain_rows
lazy from fsel.commands.explain_token import explain_token
lazy from fsel.commands.margins import additions, check_row, direction
lazy from fsel.commands.predict import featurised, load_model
lazy from fsel.features.task import Evidence, NewInput
lazy from fsel.models.classifier import Thresholded, Weighted


def explain_feature(store: Catalog, options: ExplainFeatureOptions) -> FeatureExplanation:
    feature = options.feature
    dataset, column = _find_feature(store, feature, options.dataset)
    manifest, entry = store.manifest(), store.entry(dataset)
    runs = {n: run for n, run in manifest.runs.items() if run.inputs == {dataset: entry.version}}
    named, own = f"name = {literal(feature)}", f"dataset = {literal(dataset)}"
    behind = _evidence(entry.kind)
    read = "feature_scores, weights" + (", ratios" if behind else "")
    with store.connect_for(Manifest({dataset: entry}, runs), read) as db:
        # Every view below rests on `cells`, and would unpack the whole matrix again.
        db.execute(
            f"""create temp table own_cells as from cells where feature = {column};
            create or replace view cells as from own_cells"""
        )
        evidence = ""
        if behind:
            evidence = f"inner join ({behind.of_feature(dataset, feature)}) using (name)"
        queries = {
            "by_label": f"""
                select label, a, b, c, d, chi2, log10_p, log10_p_corrected, gain from feature_scores
                where {own} and feature = {column} order by chi2 desc, label limit 12""",
            "weights": f"""
                select run, model, label, avg(weight) as mean_weight, count(*) as fits from weights
                where {named} group by run, model, label qualify run = max(run) over ()
                order by abs(mean_weight) desc, label limit 12""",
            "examples": f"""
                select * exclude (instance) from (
                    select instance, name, array_to_string(coalesce(labels, [label]), ', ') as label
                    from training_instances where {own}
                )
                inner join (
                    select instance, value from cells
                    semi join (from present_cells where {own} and feature = {column}) using (instance)
                    where {own} and feature = {column}
                ) using (instance) {evidence}
                order by hash(instance) limit {options.top}""",
        }
        [(filled,)] = db.execute(
            f"""select count(*) from cells semi join training_instances
            using (dataset, instance) where {own} and feature = {column}"""
        ).fetchall()
        tables = {key: plain_rows(db.execute(query)) for key, query in queries.items()}
    first = tables["by_label"][0]
    present = first["a"] + first["b"]
    how = "is in" if present == filled else "is beyond its median in"
    summary = (
        f"{feature!r} {how} {present:,} of {sum(first[c] for c in 'abcd'):,} training "
        f"instances of {dataset}. With the feature: a have the label, b do not. Without: c and d."
    )
    return FeatureExplanation(summary=summary, dataset=dataset, **tables)


def _find_feature(store: Catalog, feature: str, dataset: str | None) -> tuple[str, int]:
    """The dataset, by default the one with the shortest name that has `feature`, and its column."""
    manifest = Manifest({dataset: store.entry(dataset, "dataset")}) if dataset else store.manifest()
    with store.connect_for(manifest, "features") as db:
        named = f"""
            select dataset, feature from features where name = {literal(feature)}
            order by length(dataset), dataset limit 1"""
        if found := db.execute(named).fetchall():
            return found[0]
        near = f"""
            select distinct name from features
            where contains({lower_sql("name")}, {literal(lower(feature))})
            order by length(name), name limit 3"""
        hint = "".join(f" Or {name!r}?" for (name,) in db.execute(near).fetchall())
    where = dataset or "the store"
    raise FselError(f"There is no feature {feature!r} in {where}.{hint} `fsel select` lists names.")


def explain_prediction(store: Catalog, options: ExplainPredictionOptions) -> PredictionExplanation:
    model, row = load_model(options.model), options.row
    new = NewInput(store, options.item, options.encoding, options)
    if model.recipe.sequence:
        return explain_token(model, new, row, options.top)
    instances, x = featurised(model, new)
    if "known" in instances and not instances["known"].any():
        raise FselError(
            f"There is no evidence about {options.item!r}, so the model predicts nothing."
        )
    check_row(row, len(instances))
    name, x = instances["name"][row - 1], x[[row - 1]]
    classifier = model.classifier
    chances = np.exp(classifier.log_proba(x)[0])
    best, rival = (model.classes[c] for c in np.resize(np.argsort(-chances, kind="stable"), 2))
    if classifier.predict(x).ndim == 2:  # each label stands alone
        rival = f"not {best}"
    weights, bias = direction(model, classifier, best, rival)
    raw = values = x.toarray()[0].astype(float)
    classifier = classifier.inner if isinstance(classifier, Thresholded) else classifier
    if isinstance(classifier, Weighted):
        values = classifier.cells(x).toarray()[0]
    if CLASSIFIERS[model.about.model].sees is Sees.PRESENCE:
        values = (values != 0).astype(float)
    table = additions(model.names, values, weights, raw if model.recipe.weighting else None)
    if behind := _evidence(model.recipe.task):
        counts = behind.of_instance(store, model.recipe, name)
        table = table.join(counts, "feature", "left", maintain_order="left")
    margin = bias + float(values @ weights)
    summary = (
        f"{name[:60]!r}: {best} ({chances.max():.3f}) against {rival} scores {margin:.2f}, of which "
        f"the intercept gives {bias:.2f} and {len(table)} features the rest."
    )
    return PredictionExplanation(
        summary=summary,
        label=best,
        runner_up=rival,
        margin=margin,
        intercept=bias,
        features=table.head(options.top).to_dicts(),
    )


def _evidence(task: str) -> Evidence | None:
    code = TASKS[task].evidence
    return load(code) if code else None
