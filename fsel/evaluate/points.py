"""The things that a run scores: a method at a size, with a classifier."""

from dataclasses import dataclass

from fsel.models.registry import CLASSIFIERS, Classifier
from fsel.select.registry import ALL, SELECTORS, Selector
from fsel.spec.options.base import Options
from fsel.spec.options.learning import Decoding, Size
from fsel.spec.results.runs import Setting


@dataclass(frozen=True)
class Method:
    """A selection method with its options."""

    name: str
    options: Options

    @property
    def selector(self) -> Selector:
        return SELECTORS[self.name]


@dataclass(frozen=True)
class Learner:
    """A classifier with its options."""

    name: str
    options: Options
    decoding: Decoding

    @property
    def classifier(self) -> Classifier:
        return CLASSIFIERS[self.name]


@dataclass(frozen=True)
class Point:
    method: Method | None  # None keeps every feature
    size: Size
    learner: Learner

    @property
    def setting(self) -> Setting:
        method = self.method.name if self.method else ALL
        return Setting(model=self.learner.name, method=method, size=str(self.size))
