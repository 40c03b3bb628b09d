"""Feature selection for sparse language data, with SQL on top."""

from fsel.runtime.errors import FselError
from fsel.runtime.version import VERSION as __version__
lazy from fsel.api import Store, score
lazy from fsel.estimators import (
    BrainDamageSelector,
    Chi2Selector,
    L1Selector,
    LogisticClassifier,
    StepwiseSelector,
    TextVectorizer,
)
lazy from fsel.loading import LoadedModel, load
lazy from fsel.models.copies import representatives
lazy from fsel.models.logistic import Fit, NotConvergedWarning, fit_many

__all__ = [
    "BrainDamageSelector",
    "Chi2Selector",
    "Fit",
    "FselError",
    "L1Selector",
    "LoadedModel",
    "LogisticClassifier",
    "NotConvergedWarning",
    "StepwiseSelector",
    "Store",
    "TextVectorizer",
    "__version__",
    "fit_many",
    "load",
    "representatives",
    "score",
]
