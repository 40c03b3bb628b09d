"""Running an exported module."""

import runpy
from types import SimpleNamespace


def exported(store, model):
    """The model's module, as its names."""
    store.export(model, out=(out := model.with_suffix(".py")))
    return SimpleNamespace(**runpy.run_path(str(out)))
