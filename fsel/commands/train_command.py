"""The `fsel train` command that makes the model of a sweep's point."""

import csv
import io
import shlex

from fsel.commands.options import RunOptions
from fsel.evaluate.points import Point
from fsel.spec.options.base import Parameter
from fsel.spec.options.learning import Folds, Samples, Size, Sizes
from fsel.store.catalog import Catalog, default_path

_OF_THE_SWEEP = ("dataset", "methods", "weights", "tolerance", "plot", "scheduler")


def train_command(store: Catalog, options: RunOptions, point: Point) -> str:
    """It repeats each option of the sweep that was not left at its default."""
    words = ["fsel", "train", options.dataset]
    if point.method:
        words += ["--method", point.method.name]
    for parameter in Size.parameters:
        words += _as_flag(parameter, getattr(point.size, parameter.name))
    if point.weights:
        words += ["--weights", str(point.weights)]
    own = {each.name for group in (Sizes, Folds, Samples) for each in group.parameters}
    for parameter in options.parameters:
        if parameter.name not in {*own, *_OF_THE_SWEEP}:
            words += _as_flag(parameter, getattr(options, parameter.name))
    words += ["--out", f"{options.dataset}.model"]
    if store.path != default_path():
        words += ["--store", str(store.path)]
    return shlex.join(words)


def _as_flag(parameter: Parameter, value: object) -> list[str]:
    flag = parameter.flags[0]
    if value == parameter.default:
        return []
    if value is True:
        return [flag]
    if isinstance(value, tuple) and not parameter.is_list:  # names from Python, which need a file
        return [flag, "FILE"]
    if isinstance(value, tuple):
        csv.writer(line := io.StringIO(), lineterminator="").writerow(value)
        value = line.getvalue()
    return [flag, str(value).removesuffix(".0") if isinstance(value, float) else str(value)]
