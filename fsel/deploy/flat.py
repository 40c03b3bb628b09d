"""A linear classifier, however it is wrapped, as one table of weights."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from fsel.models.classifier import AnyOf, Cut, Thresholded, Weighted
from fsel.models.file import Model
from fsel.models.linear import MULTI_LABEL, LinearModel
from fsel.models.registry import CLASSIFIERS, Sees
from fsel.spec.record import Json


@dataclass(frozen=True)
class Features:
    """Each feature's numbers. They stay in arrays until they are asked for."""

    names: list[str]
    numbers: dict[str, np.ndarray]  # `weights`, and maybe `shift` and `factor`; a row a feature

    @cached_property
    def _places(self) -> dict[str, int]:
        return dict(zip(self.names, range(len(self.names)), strict=True))

    def get(self, name: str) -> Json | None:
        if (place := self._places.get(name)) is None:
            return None
        return {key: array[place].tolist() for key, array in self.numbers.items()}


def flattened(model: Model[Any]) -> Json | None:
    """What `LinearClassifier` takes as its data; None if the model is not linear."""
    inner, names, cut = model.classifier, model.names, Cut(0.5, at_least_one=False)
    if isinstance(inner, Thresholded):
        cut, inner = inner.cut, inner.inner
    weighting, numbers = None, {}
    if isinstance(inner, Weighted):
        keys = ("factor",) if inner.factors.ndim == 1 else ("shift", "factor")
        weighting, numbers = inner.kind, dict(zip(keys, np.atleast_2d(inner.factors), strict=True))
        names, inner = [names[column] for column in inner.columns.tolist()], inner.inner
    members = inner.members if isinstance(inner, AnyOf) else [inner]
    parts: list[Any] = [getattr(each, "inner", each) for each in members]  # as Naive Bayes has
    if not all(isinstance(part, LinearModel) for part in parts):
        return None
    scheme = MULTI_LABEL if isinstance(inner, AnyOf) else parts[0].scheme
    if scheme != MULTI_LABEL and len(model.classes) == 2:
        scheme = "binary"
    weights = [_widened(part, len(names)) for part in parts]
    numbers["weights"] = np.hstack(weights) if weights[1:] else weights[0]
    thresholds = {"threshold": cut.probability, "at_least_one": cut.at_least_one}
    return {
        "classes": model.classes,
        "scheme": scheme,
        **(thresholds if scheme == MULTI_LABEL else {}),
        "weighting": weighting,
        "presence": CLASSIFIERS[model.about.model].sees is Sees.PRESENCE,
        "intercepts": np.concatenate([part.intercept for part in parts]).tolist(),
        "features": Features(names, numbers),
    }


def _widened(part: LinearModel, width: int) -> np.ndarray:
    """Its weights, with zeros for the columns that it does not use."""
    if len(part.columns) == width:
        return part.weights
    weights = np.zeros((width, len(part.intercept)), part.weights.dtype)
    weights[part.columns] = part.weights
    return weights
