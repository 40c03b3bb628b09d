"""Feature selection for sparse language data, with SQL on top."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fsel.runtime.errors import FselError

if TYPE_CHECKING:
    from fsel.api import Store
    from fsel.commands.score import score
    from fsel.estimators import BrainDamageSelector, Chi2Selector, L1Selector, LogisticClassifier

__version__ = "0.2.0"
__all__ = [
    "BrainDamageSelector",
    "Chi2Selector",
    "FselError",
    "L1Selector",
    "LogisticClassifier",
    "Store",
    "score",
]

_MODULES = {"Store": "api", "score": "commands.score"}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'fsel' has no attribute {name!r}")
    return getattr(import_module(f"fsel.{_MODULES.get(name, 'estimators')}"), name)
