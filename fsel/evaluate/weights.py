"""What a run keeps of a fitted model once it is scored: its heaviest weights."""

from typing import NamedTuple

import numpy as np

from fsel.models.classifier import linear_models

MOST_FEATURES, MOST_WEIGHTS = 20_000, 160_000  # of one classifier


class Weights(NamedTuple):
    """Of one linear model."""

    features: np.ndarray  # columns of the dataset
    labels: list[str]  # what a positive weight speaks for
    values: np.ndarray  # (features + 1, labels); the last row is the intercept


def heaviest(model: object, classes: list[str], columns: np.ndarray | None = None) -> list[Weights]:
    """`columns` are the dataset's, if the model was fitted on those alone."""
    linear = list(linear_models(model, classes, columns))
    outputs = sum(len(labels) for *_, labels in linear)
    found = []
    for each, features, labels in linear:
        kept, most = np.arange(len(features)), min(MOST_FEATURES, MOST_WEIGHTS // outputs)
        if len(kept) > most:
            sizes = np.maximum(each.weights.max(axis=1), -each.weights.min(axis=1))
            kept = np.argpartition(-sizes, most)[:most]
        found.append(
            Weights(features[kept], labels, np.vstack([each.weights[kept], each.intercept]))
        )
    return found
