"""`explain`: from a weight back to the band, the ratio and the raw counts."""

from itertools import zip_longest
from typing import Any

import numpy as np
import polars as pl
import scipy.sparse as sp

from fsel.commands.predict import featurised
from fsel.features.pos import BANDS, ratios_of
from fsel.models import file
from fsel.models.classifier import AnyOf, Weighted, linear_models
from fsel.models.scorers import Bayes
from fsel.runtime.errors import FselError
from fsel.runtime.files import PathLike
from fsel.sql import literal
from fsel.store.catalog import Catalog
from fsel.store.views import needed

_EVIDENCE = ("band", "ratio", "count", "expected", "word_count", "diagnostic_count")


def explain_word(
    store: Catalog, word: str, *, dataset: str | None = None, top: int = 5
) -> dict[str, Any]:
    """A word's neighbours by side and band, as in the thesis's table 2.1, and their counts."""
    built = [name for name, entry in store.manifest().entries.items() if entry.kind == "pos"]
    if not built or (dataset and store.entry(dataset, "dataset").kind != "pos"):
        raise FselError("This needs a part-of-speech dataset. Run `fsel features pos` first.")
    recipe = store.entry(dataset or ("pos" if "pos" in built else built[0])).params
    ratios = ratios_of(store, recipe, [word])
    if not len(ratios):
        raise FselError(
            f"{recipe['ngrams']!r} knows no neighbour of {word!r}. Mind the letter case."
        )
    # The most telling first: the highest ratio, the highest count, or the most expected.
    telling = (
        pl.when(band="typical")
        .then("ratio")
        .when(band="neutral")
        .then("count")
        .otherwise("expected")
    )
    shown = (
        ratios.sort(telling, "diagnostic", descending=[True, False])
        .group_by("side", "band")
        .head(top)
    )
    columns = {
        f"{side} {band}": shown.filter(side=side, band=band)
        for side in ("left", "right")
        for band in BANDS
    }
    lines = zip_longest(*(each["diagnostic"] for each in columns.values()))
    return {
        "summary": f"{word!r} occurs {ratios['word_count'][0]:,} times in {recipe['total']:,} tokens. "
        "A left neighbour comes before it. No count means below the cut-off.",
        "neighbours": [dict(zip(columns, line, strict=True)) for line in lines],
        "counts": pl.concat(columns.values()).select("side", "diagnostic", *_EVIDENCE).to_dicts(),
    }


def explain_feature(
    store: Catalog, feature: str, *, dataset: str | None = None, top: int = 8
) -> dict[str, Any]:
    """A feature's 2x2 tables, its weights in the latest run that has it, and example instances."""
    if dataset:
        store.entry(dataset, "dataset")
    with store.connect(tables=needed("feature_scores, weights, ratios")) as db:
        named = f"name = {literal(feature)}"
        having = dict(db.execute(f"select dataset, feature from features where {named}").fetchall())
        dataset = dataset or min(having, key=lambda name: (len(name), name), default=None)
        if dataset is None or dataset not in having:
            near = f"""
                select distinct name from features where contains(lower(name), lower({literal(feature)}))
                order by length(name), name limit 3"""
            hint = "".join(f" Or {name!r}?" for (name,) in db.execute(near).fetchall())
            where = dataset or "the store"
            raise FselError(
                f"There is no feature {feature!r} in {where}.{hint} `fsel select` lists names."
            )
        own, entry = f"dataset = {literal(dataset)}", store.entry(dataset)
        current = [
            int(n)
            for n, run in store.manifest().runs.items()
            if run.inputs == {dataset: entry.version}
        ]
        evidence = ""
        if entry.kind == "pos":
            evidence = f"""inner join (
                select word as name, ratio, count, expected from ratios
                where {own} and concat_ws(':', side, diagnostic, band) = {literal(feature)}
            ) using (name)"""
        queries = {
            "by_label": f"""
                select label, a, b, c, d, chi2, log10_p, gain from feature_scores
                where {own} and feature = {having[dataset]} order by chi2 desc, label limit 12""",
            "weights": f"""
                select run, model, label, avg(weight) as mean_weight, count(*) as fits from weights
                where {named} and run in {literal(current or [0])} group by all
                order by run desc, abs(mean_weight) desc, label""",
            "examples": f"""
                select * exclude (instance) from (
                    select instance, name, array_to_string(coalesce(labels, [label]), ', ') as label
                    from instances where {own} and split != 'test'
                )
                inner join (
                    select instance, value from cells where {own} and feature = {having[dataset]}
                ) using (instance) {evidence}
                order by hash(instance) limit {int(top)}""",
        }
        found = {key: db.sql(query).pl() for key, query in queries.items()}
    found["weights"] = found["weights"].filter(pl.col.run == pl.col.run.max()).head(12)
    first = found["by_label"].row(0, named=True)
    summary = (
        f"{feature!r} is in {first['a'] + first['b']:,} of {sum(first[c] for c in 'abcd'):,} training "
        f"instances of {dataset}. With the feature: a have the label, b do not. Without: c and d."
    )
    return {
        "summary": summary,
        "dataset": dataset,
        **{key: frame.to_dicts() for key, frame in found.items()},
    }


def explain_prediction(
    store: Catalog,
    model: PathLike,
    item: str,
    *,
    row: int = 1,
    top: int = 10,
    encoding: str = "utf-8",
) -> dict[str, Any]:
    """What each feature adds to the score of the likeliest class over the runner-up's."""
    loaded = file.load(model)
    names, x = _instances(store, loaded, item, encoding)
    if not 0 < row <= len(names):
        raise FselError(f"--row is from 1 to {len(names)} here.")
    sequence = loaded.recipe.get("sequence")
    classifier, x = loaded.classifier.inner if sequence else loaded.classifier, x[[row - 1]]
    chances = np.exp(classifier.log_proba(x)[0])
    best, rival = (loaded.classes[c] for c in np.resize(np.argsort(-chances, kind="stable"), 2))
    if isinstance(getattr(classifier, "inner", classifier), AnyOf):  # each label stands alone
        rival = f"not {best}"
    weights, bias = _direction(loaded, classifier, best, rival)
    raw = values = x.toarray()[0].astype(float)
    if isinstance(classifier, Weighted):
        values, classifier = classifier.cells(x).toarray()[0], classifier.inner
    values = (values != 0) * 1.0 if isinstance(classifier, Bayes) else values
    table = pl.DataFrame(
        {"feature": loaded.names, "value": values, "weight": weights, "adds": values * weights}
    )
    if loaded.recipe.get("weighting"):
        table.insert_column(1, pl.Series("before scaling", raw))
    table = table.filter(pl.col.value != 0).sort(-pl.col.adds.abs(), "feature")
    if loaded.recipe["task"] == "pos":
        ratios = ratios_of(store, loaded.recipe, [names[row - 1]]).select("feature", *_EVIDENCE[1:])
        table = table.join(ratios, "feature", "left", maintain_order="left")
    margin = bias + float(values @ weights)
    summary = (
        f"{names[row - 1][:60]!r}: {best} ({chances.max():.3f}) against {rival} scores {margin:.2f}, of which "
        f"the intercept gives {bias:.2f} and {len(table)} features the rest."
    )
    summary += " Neighbouring labels can still overrule this." * bool(sequence)
    about = {"label": best, "runner_up": rival, "margin": margin, "intercept": bias}
    return {"summary": summary, **about, "features": table.head(top).to_dicts()}


def _instances(
    store: Catalog, model: file.Model, item: str, encoding: str
) -> tuple[pl.Series, sp.csr_array]:
    if model.recipe.get("sequence"):
        from fsel.features import tagging

        _, tokens = next(tagging.read_tokens(model, item, encoding))
        return tokens["form"], tagging.cells_of(model, tokens)
    instances, x = featurised(store, model, item, encoding)
    if "known" in instances and not instances["known"].any():
        raise FselError(f"There is no evidence about {item!r}, so the model predicts nothing.")
    return instances["name"], x


def _direction(
    model: file.Model, classifier: Any, best: str, rival: str
) -> tuple[np.ndarray, float]:
    """The weights and intercept of `best`'s score minus `rival`'s."""
    signs = {best: 1, rival: -1, f"{best} vs {rival}": 1, f"{rival} vs {best}": -1}
    parts = list(linear_models(classifier, model.classes))
    if not parts:
        raise FselError(
            f"A {model.about['model']} model has no weights to trace. `train` prints a tree."
        )
    weights, bias = np.zeros(len(model.names)), 0.0
    for linear, columns, labels in parts:
        sign = np.array([signs.get(label, 0) for label in labels])
        weights[columns] += linear.weights @ sign
        bias += float(linear.intercept @ sign)
    return weights, bias
