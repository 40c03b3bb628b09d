"""`sweep`: score against feature count, and the answer to "how many do I need?"."""

import math
from dataclasses import replace
from itertools import combinations
from typing import Any

from fsel.commands.experiment import Experiment, describe, with_grouped
from fsel.evaluate import folds as folding
from fsel.evaluate.engine import Point
from fsel.evaluate.folds import Fold
from fsel.evaluate.pooled import Pooled, by_protocol
from fsel.evaluate.tables import Result
from fsel.report import plots
from fsel.runtime.errors import FselError, check_choice
from fsel.runtime.files import PathLike
from fsel.spec.options import METHODS, SIZES_OF, Choice, flag, listed, parse_C
from fsel.store.catalog import Catalog

DEFAULT_METHODS = ("chi2", "bd", "l1")
DEFAULT_SIZES, LARGEST_DEFAULT = 8, 50_000


def sweep(
    store: Catalog,
    dataset: str,
    *,
    methods: object = None,
    tolerance: float | None = 1.0,
    plot: PathLike | None = None,
    scheduler: str | None = None,
    **options: Any,
) -> Result:
    """Score each method at each size on shared folds.

    `k`, `p`, `critical`, `top` and `C` take lists, or text such as "25,50". The answer
    is the smallest set within `tolerance` points of the full one; None asks for no answer.
    """
    if tolerance is not None and not 0 <= tolerance <= 100:
        raise FselError(f"--tolerance is in points, from 0 to 100, not {tolerance}.")
    if plot:
        plots.check_path(plot)
    sizes = size_lists(options)
    experiment = Experiment(store, dataset, options)
    points = [experiment.everything(), *points_of(experiment, methods, sizes)]
    outer = experiment.outer_folds()
    confirming = None if tolerance is None else _confirming_fold(experiment, outer)
    choosing = _choosing_folds(experiment, confirming)
    folds = [*outer, *choosing]
    scored = by_protocol(
        experiment.scorer, folds, points, experiment.engine.run(folds, points, scheduler)
    )
    inner = scored.pop(folding.INNER, None)
    full, *main = next(iter(scored.values()))
    summary = experiment.heading(full) | {"full": with_grouped(scored, 0)}
    summary["points"] = [
        with_grouped(scored, place)
        | {"k": each.point.size.k or round(each.features), "versus_full": each.versus(full)}
        for place, each in enumerate(main, 1)
    ]
    summary["comparisons"] = [
        {
            "size": str(a.point.size),
            "method": a.point.method,
            "other": b.point.method,
            **a.versus(b),
        }
        for a, b in combinations(main, 2)
        if a.point.size == b.point.size
    ]
    summary["answer"] = None
    if inner and confirming and tolerance is not None:
        summary["answer"] = _answer(experiment, inner, confirming, [full, *main], tolerance)
    if plot:
        plots.save(plots.sweep_chart(summary), plot)
    experiment.options["tolerance"] = tolerance
    return experiment.finish("sweep", summary, [e for some in scored.values() for e in some])


def default_sizes(width: int) -> list[int]:
    """Up to eight round numbers below `width`, spread over its orders of magnitude."""
    steps = [1, 2, 5] if width < 50_000 else [1, 3]
    every = [
        step * 10**power for power in range(math.ceil(math.log10(width + 1))) for step in steps
    ]
    return [k for k in every if k < width and k <= LARGEST_DEFAULT][-DEFAULT_SIZES:] or [width]


def size_lists(options: dict[str, Any]) -> dict[str, list[Any]]:
    """Move the sizes out of `options`, as lists."""
    if "method" in options:
        raise FselError("This takes `methods`, a list.")
    kinds: dict[str, Any] = {"k": int, "p": float, "critical": float, "top": int, "C": parse_C}
    return {name: listed(options.pop(name, None), flag(name), kind) for name, kind in kinds.items()}


def points_of(experiment: Experiment, named: object, sizes: dict[str, list[Any]]) -> list[Point]:
    """Each method at each size that it takes."""
    methods = listed(named, "--methods", str)
    experiment.options |= {name: values for name, values in sizes.items() if values}
    sizes["k"].sort()
    for method in methods:
        check_choice("method", method, METHODS)
    if not any(sizes.values()):
        sizes["k"] = default_sizes(experiment.width)
    points = []
    for method in methods or DEFAULT_METHODS:
        asked = [{name: value} for name in SIZES_OF[method] for value in sizes[name]]
        if method == "bd" and "l1" not in methods and methods and len(sizes["C"]) == 1:
            asked = [size | {"C": sizes["C"][0]} for size in asked]
        if methods and not asked:
            raise FselError(
                f"{method} takes its sizes from {' or '.join(map(flag, SIZES_OF[method]))}."
            )
        points += [
            Point(method, Choice(method, **size).resolved()[1], experiment.learner)
            for size in asked
        ]
    for name, values in sizes.items():
        if values and not any(getattr(point.size, name) is not None for point in points):
            raise FselError(f"None of these methods takes {flag(name)}.")
    within = {size: experiment.within(size) for size in {point.size for point in points}}
    return list(dict.fromkeys(replace(point, size=within[point.size]) for point in points))


def _confirming_fold(experiment: Experiment, outer: list[Fold]) -> Fold | None:
    """The rows that take no part in choosing the answer: the test split, or else a fifth."""
    examples, protocol = experiment.examples, outer[0].protocol
    if protocol in (folding.TEST, folding.SAMPLES):
        return outer[0] if protocol == folding.TEST else None
    grouped = protocol == folding.GROUPED
    return replace(
        folding.cross(examples, examples.training, 5, grouped, folding.INNER)[0], protocol=protocol
    )


def _choosing_folds(experiment: Experiment, confirming: Fold | None) -> list[Fold]:
    examples = experiment.examples
    grouped = folding.is_grouped(examples)
    if confirming is None or len(set(examples.units(grouped)[confirming.train][:100_000])) < 2:
        return []
    return folding.inner(examples, confirming.train, grouped)


def _answer(
    experiment: Experiment,
    inner: list[Pooled],
    confirming: Fold,
    main: list[Pooled],
    tolerance: float,
) -> dict[str, Any]:
    good = [n for n, each in enumerate(inner) if each.score >= inner[0].score - tolerance - 1e-9]
    place = min(good, key=lambda n: (inner[n].features, n > 0, -inner[n].score))
    full, chosen = main[0], main[place]
    if confirming.protocol != folding.TEST:
        points = list(dict.fromkeys([full.point, chosen.point]))
        outcomes = experiment.engine.run([confirming], points)
        [both] = by_protocol(experiment.scorer, [confirming], points, outcomes).values()
        full, chosen = both[0], both[-1]
    return (
        describe(chosen.point)
        | chosen.summary()
        | {
            "k": round(chosen.features),
            "tolerance": tolerance,
            "held_out": int(confirming.test.sum()),
            "score": chosen.score,
            "full_score": full.score,
            "versus_full": chosen.versus(full),
        }
    )
