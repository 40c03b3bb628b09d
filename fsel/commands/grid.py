"""The grid of `sweep` and `tune`: each method at each size that it takes."""

import math
from collections.abc import Sequence
from dataclasses import replace

from fsel.commands.experiment import Experiment, pruned
from fsel.commands.options import SeveralMethods, SweepOptions
from fsel.evaluate.points import Learner, Point
from fsel.runtime.errors import FselError
from fsel.runtime.wording import flag_of
from fsel.select.registry import DEFAULTS, FOR_ATTRIBUTES, SELECTORS, Selector, method_for
from fsel.spec.options.learning import ATTRIBUTE, Size, Sizes

DEFAULT_SIZES, DEFAULT_WEIGHTS, LARGEST_DEFAULT = 8, 5, 50_000


def default_sizes(experiment: Experiment) -> list[int]:
    """Up to eight round numbers that k can be."""
    return _spread(experiment.least, experiment.most)


def counts_weights(options: SweepOptions, learner: Learner) -> bool:
    """Whether a sweep is over a CRF's number of weights."""
    selects = bool(options.methods) or has_sizes(options) or options.by == ATTRIBUTE
    selects = selects or options.keep is not None
    if options.weights and selects:
        raise FselError(
            "A sweep varies either --weights, or the methods and their sizes. Give one of them."
        )
    return bool(options.weights) or (learner.classifier.fits_sentences and not selects)


def weight_points(experiment: Experiment, weights: Sequence[int], learner: Learner) -> list[Point]:
    """The full model, and then the pruned ones. A full model has about a weight a token."""
    full = Point(None, Size(), learner, counts_weights=True)
    usual = _spread(1, int(experiment.examples.training.sum()))[-DEFAULT_WEIGHTS:]
    return [full, *(pruned(full, size) for size in sorted(weights) or usual)]


def _spread(least: int, width: int) -> list[int]:
    """Round numbers from `least` to below `width`, spread over their orders of magnitude."""
    steps = [1, 2, 5] if width < 50_000 else [1, 3]
    every = [
        step * 10**power for power in range(math.ceil(math.log10(width + 1))) for step in steps
    ]
    sizes = [k for k in every if least <= k < width and k <= LARGEST_DEFAULT]
    return sizes[-DEFAULT_SIZES:] or [width]


def has_sizes(grid: Sizes) -> bool:
    return grid.only(Sizes) != Sizes()


def with_defaults[Grid: SeveralMethods](grid: Grid, experiment: Experiment) -> Grid:
    """`grid` with its methods and sizes spelt out. A default method needs a size that it takes."""
    grid = replace(grid, k=sorted(grid.k) if has_sizes(grid) else default_sizes(experiment))
    given = {name for name, values in grid.only(Sizes).as_keywords().items() if values}
    if experiment.options.by == ATTRIBUTE and given == {"k"}:
        return replace(grid, methods=grid.methods or FOR_ATTRIBUTES)
    usual = [name for name in DEFAULTS if given & set(SELECTORS[name].sizes)]
    others = [method_for([size]) for size in sorted(given)]
    return replace(grid, methods=grid.methods or [*usual, *others])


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
