"""What `select` says of each feature that it keeps."""

from collections.abc import Sequence

import numpy as np
import polars as pl
import scipy.sparse as sp

from fsel.commands.experiment import Experiment
from fsel.evaluate.examples import Examples
from fsel.features.contexts import excerpts_of
from fsel.models.columns import take_columns
from fsel.models.copies import fingerprints
from fsel.models.registry import Sees
from fsel.models.weighted_data import weighted
from fsel.models.weighting import kind_for
from fsel.select.base import Request, Selection
from fsel.select.effects import effects
from fsel.select.stand_ins import stand_ins
from fsel.spec.results.runs import KeptFeature, StandIn

MOST_COPIES = 20  # named for one feature
AROUND = 24  # characters on each side of an example


def kept_features(
    experiment: Experiment,
    request: Request,
    kept: Selection,
    frequencies: np.ndarray | None,
    most_stand_ins: int,
) -> list[KeptFeature]:
    """`frequencies` are by column."""
    if not len(kept.columns):
        return []
    examples = experiment.examples
    described = _with_copies(examples, kept).hstack(_effects(experiment, request, kept.columns))
    if frequencies is not None:
        described = described.with_columns(frequency=frequencies[kept.columns])
    others: Sequence[list[StandIn] | None] = [None] * len(described)
    if most_stand_ins:
        others = _stand_ins(examples, request, kept.columns, most_stand_ins)
    return [
        KeptFeature(**row, stand_ins=own)
        for row, own in zip(described.iter_rows(named=True), others, strict=True)
    ]


def _with_copies(examples: Examples, kept: Selection) -> pl.DataFrame:
    """The kept features, each with the others that equal it on every training row."""
    prints = pl.Series(fingerprints(examples.data.x, examples.training))
    columns = examples.dataset.features.select("name", group=prints)
    chosen = columns[kept.columns].with_columns(score=kept.scores)
    groups = (
        columns.filter(pl.col.group.is_in(chosen["group"].implode()))
        .group_by("group")
        .agg(copies=pl.col.name.head(MOST_COPIES + 1), n_copies=pl.len() - 1)
    )
    rows = chosen.join(groups, on="group", maintain_order="left").drop("group")
    others = [
        [other for other in members if other != name][:MOST_COPIES]
        for name, members in rows.select("name", "copies").iter_rows()
    ]
    return rows.with_columns(copies=pl.Series(others, dtype=pl.List(pl.String)))


def _effects(experiment: Experiment, request: Request, columns: np.ndarray) -> pl.DataFrame:
    examples, rising = experiment.examples, np.sort(columns)
    present, (medians, sides) = _presence(examples, request.rows, rising)
    share = len(columns) / len(request.candidates(experiment.width))
    found = effects(present, examples.data, request, share)
    signs = np.sign(found.log_odds.round(9)).astype(int)
    frame = pl.DataFrame(
        {
            "label": pl.Series(examples.classes).gather(found.labels),
            "direction": pl.Series([None, "for", "against"]).gather(signs),
            "rows": found.rows,
            "above": np.where(sides > 0, medians, np.nan),
            "below": np.where(sides < 0, medians, np.nan),
            "effect": found.log_odds,
            "low": np.where(np.isfinite(found.low), found.low, np.nan),
            "high": np.where(np.isfinite(found.high), found.high, np.nan),
            "example": _examples(experiment, found.examples, rising),
        },
        schema_overrides={"example": pl.String},
        nan_to_null=True,
    )
    return frame[np.searchsorted(rising, columns)]


def _presence(
    examples: Examples, rows: np.ndarray, columns: np.ndarray
) -> tuple[sp.csr_array, np.ndarray]:
    """The cells as the filters see them, and where they split each measurement."""
    data = examples.data
    if kind := kind_for(examples.dataset.recipe, data.x, Sees.PRESENCE):
        data, weighting = weighted(data, kind, rows, columns)
        x, splits = data.x, weighting.factors
    else:
        x, splits = take_columns(data.x, columns), np.zeros((2, len(columns)))
    return (x[rows] != 0).astype(np.float64), splits


def _examples(experiment: Experiment, rows: np.ndarray, columns: np.ndarray) -> list[str | None]:
    """Each feature, in brackets, in its place in its row; or else the row's name."""
    dataset, usable = experiment.examples.dataset, np.maximum(rows, 0)
    features = dataset.names.gather(columns).to_list()
    found = excerpts_of(experiment.store, experiment.entry, dataset)(usable, features, AROUND)
    return [
        None if row < 0 else "{}[{}]{}".format(*excerpt) if excerpt else name
        for row, excerpt, name in zip(
            rows, found, dataset.instances["name"].gather(usable), strict=True
        )
    ]


def _stand_ins(
    examples: Examples, request: Request, columns: np.ndarray, count: int
) -> list[list[StandIn]]:
    candidates = request.candidates(examples.data.x.shape[1])
    x = take_columns(examples.data.x, candidates)[request.rows]
    x = x != 0 if examples.dataset.recipe.counts_words else x
    names = examples.dataset.names.gather(candidates)
    return [
        [
            StandIn(name=name, correlation=correlation)
            for name, correlation in zip(
                names.gather(each.columns), each.scores.tolist(), strict=True
            )
        ]
        for each in stand_ins(x, np.searchsorted(candidates, columns), count)
    ]
