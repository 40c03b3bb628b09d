"""The text features, the selection methods and the classifier, as scikit-learn estimators."""

from fsel.estimators.classifier import LogisticClassifier
from fsel.estimators.selectors import (
    BrainDamageSelector,
    Chi2Selector,
    L1Selector,
    StepwiseSelector,
)
lazy from fsel.estimators.vectorizer import TextVectorizer

__all__ = [
    "BrainDamageSelector",
    "Chi2Selector",
    "L1Selector",
    "LogisticClassifier",
    "StepwiseSelector",
    "TextVectorizer",
]
