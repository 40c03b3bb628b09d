"""What every fitted classifier can do, and those that wrap others."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np
import scipy.sparse as sp

from fsel.models.linear import LinearModel, class_pairs
from fsel.models.weighting import Weighting
lazy from fsel.models.columns import take_columns


class FittedClassifier(Protocol):
    """A frozen dataclass of arrays and numbers, so that a model file needs no pickle."""

    def predict(self, x: sp.csr_array) -> np.ndarray: ...

    def log_proba(self, x: sp.csr_array) -> np.ndarray: ...


@runtime_checkable
class Outlined(Protocol):
    """A classifier that can be printed, as a tree can."""

    def text(self, names: list[str], classes: list[str]) -> str: ...


@runtime_checkable
class InParts(Protocol):
    """A model whose weights can be given as a two-class model for each thing they speak for."""

    def linear_parts(self) -> Iterator[tuple[LinearModel, str]]: ...


@dataclass(frozen=True)
class AnyOf:
    """A multi-label classifier: one two-class model per label."""

    members: list[FittedClassifier]

    def predict(self, x: sp.csr_array) -> np.ndarray:
        return np.column_stack([member.predict(x) == 1 for member in self.members])

    def log_proba(self, x: sp.csr_array) -> np.ndarray:
        return np.column_stack([member.log_proba(x)[:, 1] for member in self.members])


@dataclass(frozen=True)
class Cut:
    """Which labels a row gets: those above this probability, and maybe its likeliest in any case."""

    probability: float
    at_least_one: bool

    def passes(self, log_proba: np.ndarray, likeliest: np.ndarray) -> np.ndarray:
        return (log_proba > math.log(self.probability)) | (likeliest & self.at_least_one)


@dataclass(frozen=True)
class Thresholded:
    """A multi-label classifier with a cut of its own."""

    inner: FittedClassifier
    cut: Cut

    def predict(self, x: sp.csr_array) -> np.ndarray:
        log_proba = self.log_proba(x)
        likeliest = log_proba.argmax(axis=1)[:, None] == np.arange(log_proba.shape[1])
        return self.cut.passes(log_proba, likeliest)

    def log_proba(self, x: sp.csr_array) -> np.ndarray:
        return self.inner.log_proba(x)


@dataclass(frozen=True)
class Weighted:
    """A model on the columns `columns` alone, weighted as its training rows were."""

    columns: np.ndarray
    kind: str
    factors: np.ndarray
    inner: FittedClassifier

    def predict(self, x: sp.csr_array) -> np.ndarray:
        return self.inner.predict(self.cells(x))

    def log_proba(self, x: sp.csr_array) -> np.ndarray:
        return self.inner.log_proba(self.cells(x))

    def cells(self, x: sp.csr_array) -> sp.csr_array:
        if len(self.columns) < x.shape[1]:  # never so in a saved model, which need not load Numba
            x = take_columns(x, self.columns)
        return Weighting(self.kind, self.factors).apply(x)


def linear_models(
    model: object, classes: list[str], columns: np.ndarray | None = None
) -> Iterator[tuple[LinearModel, np.ndarray, list[str]]]:
    """The linear models inside `model`, with their columns and what each weight speaks for."""
    if isinstance(model, LinearModel):
        labels = classes
        if len(model.intercept) == 1:
            labels = classes[-1:]
        elif model.scheme == "ovo":
            labels = [
                f"{classes[b]} vs {classes[a]}"
                for a, b in zip(*class_pairs(len(classes)), strict=True)
            ]
        yield model, model.columns if columns is None else columns[model.columns], labels
    elif isinstance(model, AnyOf):
        for member, label in zip(model.members, classes, strict=True):
            yield from linear_models(member, [label], columns)
    elif isinstance(model, InParts):
        for part, label in model.linear_parts():
            yield from linear_models(part, [label], columns)
    elif inner := getattr(model, "inner", None):
        if isinstance(model, Weighted):
            columns = model.columns if columns is None else columns[model.columns]
        yield from linear_models(inner, classes, columns)
