"""Give each problem to the algorithm that suits it, and to Newton's what the lanes leave."""

import math
from dataclasses import replace

import scipy.sparse as sp

from fsel.runtime.blas import one_blas_thread
from fsel.runtime.parallel import cores
from fsel.solver.newton.design import Cells, Design
from fsel.solver.problem import Poll, Problem, Settings, Solution
from fsel.solver.routes import Shape, shapes_of
from fsel.solver.threads import run, sharing
lazy from fsel.solver import lanes
lazy from fsel.solver.newton import solve as newton

# A toy gets every digit. The gap is linear in the weights' error under L1, and square under L2.
TOY_L1, TOY_L2 = 1e-14, 1e-20


def solve_all(
    x: Cells, problems: list[Problem], settings: Settings, threads: int | None
) -> list[Solution]:
    threads = threads or cores()
    shapes = shapes_of(x, problems)
    budgets = [shape.epochs(p.outputs) for shape, p in zip(shapes, problems, strict=True)]
    solutions: dict[int, Solution] = {}
    if suited := [k for k, budget in enumerate(budgets) if budget]:
        some, limits = [problems[k] for k in suited], [budgets[k] for k in suited]
        solved = lanes.solve(sp.csr_array(x), some, limits, settings, threads)
        solutions.update(zip(suited, solved, strict=True))
    done = {k for k, solution in solutions.items() if solution.gap <= settings.tolerance}
    if left := {k: shape for k, shape in enumerate(shapes) if k not in done}:
        solutions |= _by_newton(x, problems, left, solutions, settings, threads)
    return [solutions[k] for k in range(len(problems))]


def _by_newton(
    x: Cells,
    problems: list[Problem],
    shapes: dict[int, Shape],
    starts: dict[int, Solution],
    settings: Settings,
    threads: int,
) -> dict[int, Solution]:
    """Problems on the same cells share a design. Threads that are left over share its slabs."""
    if all(shape.toy for shape in shapes.values()):
        threads = 1  # a toy's time goes to Python itself, so threads would only wait for each other
    solutions: dict[int, Solution] = {}
    alike: dict[tuple, list[int]] = {}
    for k in shapes:
        alike.setdefault(problems[k].cells_key, []).append(k)
    parts = math.ceil(threads / len(alike))
    groups = [some[p::parts] for some in alike.values() for p in range(min(parts, len(some)))]

    def solve(group: list[int], poll: Poll) -> None:
        first, shape = problems[group[0]], shapes[group[0]]
        toy = min(settings.tolerance, TOY_L1 if settings.l1 else TOY_L2)
        own = replace(settings, tolerance=toy) if shape.toy else settings
        with sharing(threads // len(groups)) as mapper:
            design = Design.of(
                x, first.row_ids(), first.columns, shape.dense, settings.fit_intercept, mapper
            )
            for k in group:
                solutions[k] = newton.solve(design, problems[k], own, starts.get(k), poll)

    size = max(
        30 * shape.n * shape.row_cells + 100 * (shape.n + shape.width) * problems[k].outputs
        for k, shape in shapes.items()
    )
    with one_blas_thread():
        run(solve, groups, threads, size)
    return solutions
