"""The grid of `sweep` and `tune`: each method at each size that it takes."""

import math
from dataclasses import replace
from typing import TypeVar

from fsel.commands.experiment import Experiment
from fsel.commands.options import SeveralMethods
from fsel.evaluate.points import Learner, Point
from fsel.runtime.errors import FselError
from fsel.runtime.wording import flag_of
from fsel.select.registry import BY_MERIT, DEFAULTS, SELECTORS, Selector
from fsel.spec.options.learning import Size, Sizes

DEFAULT_SIZES, LARGEST_DEFAULT = 8, 50_000

Grid = TypeVar("Grid", bound=SeveralMethods)


def default_sizes(width: int) -> list[int]:
    """Up to eight round numbers below `width`, spread over its orders of magnitude."""
    steps = [1, 2, 5] if width < 50_000 else [1, 3]
    every = [
        step * 10**power for power in range(math.ceil(math.log10(width + 1))) for step in steps
    ]
    return [k for k in every if k < width and k <= LARGEST_DEFAULT][-DEFAULT_SIZES:] or [width]


def has_sizes(grid: Sizes) -> bool:
    return grid.only(Sizes) != Sizes()


def with_defaults(grid: Grid, width: int) -> Grid:
    """`grid` with its methods and sizes spelt out. A default method needs a size that it takes."""
    grid = replace(grid, k=sorted(grid.k) if has_sizes(grid) else default_sizes(width))
    given = {name for name, values in grid.only(Sizes).as_keywords().items() if values}
    others = given.difference(*(SELECTORS[name].sizes for name in DEFAULTS))
    sized = [
        name
        for name in BY_MERIT
        if (given if name in DEFAULTS else others) & set(SELECTORS[name].sizes)
    ]
    return replace(grid, methods=grid.methods or sized)


def points_of(experiment: Experiment, grid: SeveralMethods, learner: Learner) -> list[Point]:
    selectors = [SELECTORS[name] for name in grid.methods]
    points = [
        Point(experiment.method(selector.name), size, learner)
        for selector in selectors
        for size in _sizes(selector, grid, selectors)
    ]
    for name, values in grid.only(Sizes).as_keywords().items():
        if values and not any(name in point.size.named() for point in points):
            raise FselError(f"None of these methods takes {flag_of(name)}.")
    within = {size: experiment.within(size) for size in dict.fromkeys(p.size for p in points)}
    return list(dict.fromkeys(replace(point, size=within[point.size]) for point in points))


def _sizes(selector: Selector, grid: Sizes, selectors: list[Selector]) -> list[Size]:
    """A single value that is no method's size, as -C without l1, is a setting of all sizes."""
    settings = {
        name: values[0]
        for name in selector.settings
        if len(values := getattr(grid, name)) == 1 and not any(name in s.sizes for s in selectors)
    }
    sizes = [
        selector.size(Size(**{name: value}, **settings))
        for name in selector.sizes
        for value in getattr(grid, name)
    ]
    if not sizes:
        raise FselError(f"{selector.name} takes its sizes from {selector.size_flags}.")
    return sizes
