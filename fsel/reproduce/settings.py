"""The thesis's classifier and methods, by name, since fsel's own defaults differ."""

from collections.abc import Iterable
from typing import Any

from fsel.evaluate.points import Learner, Method, Point
from fsel.models.registry import LogisticOptions
from fsel.select.registry import SELECTORS
from fsel.spec.options.learning import Decoding, Size

FOLDS = 10
CHI2 = "chi2-sklearn"  # of chapters 2 and 3: see the thesis's section 1.6


def classifier(regularisation: str = "l2") -> Learner:
    """One-vs-rest logistic regression at C = 1. The chapter on chunks sets lambda afterwards."""
    options = LogisticOptions(scheme="ovr", refit_C=1, regularisation=regularisation)
    return Learner("logistic", options, Decoding(lambda_=0))


THESIS_CLASSIFIER = classifier()


def all_features(learner: Learner = THESIS_CLASSIFIER) -> Point:
    return Point(None, Size(), learner)


def selecting(
    method: str, sizes: Iterable[int | Size], learner: Learner = THESIS_CLASSIFIER, **options: Any
) -> list[Point]:
    """A point for each size; a plain number is that many features. `options` are the method's."""
    chosen = Method(method, SELECTORS[method].options(**options))
    return [Point(chosen, s if isinstance(s, Size) else Size(k=s), learner) for s in sizes]
