"""What each feature adds to one label's lead over another, for `explain prediction`."""

from typing import Any

import numpy as np
import polars as pl

from fsel.models.classifier import linear_models
from fsel.models.file import Model
from fsel.runtime.errors import FselError


def check_row(row: int, rows: int) -> None:
    if row > rows:
        raise FselError(f"--row is from 1 to {rows} here." if rows else "The input is empty.")


def additions(
    names: list[str], values: np.ndarray, weights: np.ndarray, raw: np.ndarray | None = None
) -> pl.DataFrame:
    """The features that an instance has, with the largest effect first. `raw` is before scaling."""
    features = pl.Series(names, dtype=pl.String)
    table = pl.DataFrame(
        {"feature": features, "value": values, "weight": weights, "adds": values * weights}
    )
    if raw is not None:
        table.insert_column(1, pl.Series("before scaling", raw))
    return table.filter(pl.col.value != 0).sort(-pl.col.adds.abs(), "feature")


def direction(
    model: Model[Any], classifier: Any, best: str, rival: str
) -> tuple[np.ndarray, float]:
    """The weights and intercept of `best`'s score minus `rival`'s."""
    signs = {best: 1, rival: -1, f"{best} vs {rival}": 1, f"{rival} vs {best}": -1}
    parts = list(linear_models(classifier, model.classes))
    if not parts:
        raise FselError(
            f"A {model.about.model} model has no weights to trace. `train` prints a tree."
        )
    weights, bias = np.zeros(len(model.names)), 0.0
    for linear, columns, labels in parts:
        sign = np.array([signs.get(label, 0) for label in labels])
        weights[columns] += linear.weights @ sign
        bias += float(linear.intercept @ sign)
    return weights, bias
