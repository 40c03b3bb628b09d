"""Feature selection for sparse language data, with SQL on top."""

from importlib import import_module
from typing import TYPE_CHECKING

from fsel.runtime.errors import FselError
from fsel.runtime.version import VERSION as __version__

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
    "__version__",
    "fit_many",
    "load",
    "representatives",
    "score",
]

if TYPE_CHECKING:
    from fsel.api import Store, score
    from fsel.estimators import (
        BrainDamageSelector,
        Chi2Selector,
        L1Selector,
        LogisticClassifier,
        StepwiseSelector,
    )
    from fsel.loading import LoadedModel, load
    from fsel.models.copies import representatives
    from fsel.models.logistic import Fit, NotConvergedWarning, fit_many
else:  # each module is imported when one of its names is first used
    _NAMES = {
        "fsel.api": ("Store", "score"),
        "fsel.estimators": (
            "BrainDamageSelector",
            "Chi2Selector",
            "L1Selector",
            "LogisticClassifier",
            "StepwiseSelector",
        ),
        "fsel.loading": ("LoadedModel", "load"),
        "fsel.models.copies": ("representatives",),
        "fsel.models.logistic": ("Fit", "NotConvergedWarning", "fit_many"),
    }

    def __getattr__(name: str) -> object:
        for module, names in _NAMES.items():
            if name in names:
                return getattr(import_module(module), name)
        raise AttributeError(f"module 'fsel' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
