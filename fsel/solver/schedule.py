"""Share a list of problems out among blocks of lanes and threads, and finish the hard ones."""

import math
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from dataclasses import replace
from typing import TypeVar

import numpy as np
import scipy.sparse as sp

from fsel.runtime.blas import one_blas_thread
from fsel.runtime.parallel import cores, run_jobs
from fsel.runtime.progress import progress
from fsel.solver import newton
from fsel.solver.block import Block
from fsel.solver.matrix import from_scipy
from fsel.solver.problem import Problem, Settings, Solution

Work = TypeVar("Work")
Poll = Callable[[], None]

WIDTHS = (1, 4, 16)  # each is compiled when first needed
NARROW_CELLS = 500_000  # on a smaller matrix, narrow blocks save too little to be worth compiling
BLOCK_BYTES = 1 << 30  # a block is made narrower rather than exceed this
TOTAL_BYTES = 4 << 30  # and fewer run at a time rather than exceed this

# A toy problem goes straight to Newton, which needs no compiling and gets every digit.
TOY_ROWS, TOY_CELLS, TOY_TOLERANCE = 200, 2000, 1e-15


def solve_all(
    x: sp.csr_array, problems: list[Problem], settings: Settings, threads: int | None
) -> list[Solution]:
    """Solve in lanes, then by Newton's method whatever is not yet certified."""
    matrix = from_scipy(x)
    threads = threads or cores()
    solutions: dict[int, Solution] = {}

    def in_lanes(block: list[int], poll: Poll) -> None:
        members = [problems[k] for k in block]
        width = _width(len(block), members[0].outputs, x.nnz)
        solved = Block(matrix, x.shape[1], members, settings, width).solve(poll)
        solutions.update(zip(block, solved, strict=True))

    def by_newton(k: int, poll: Poll) -> None:
        tolerance = min(settings.tolerance, TOY_TOLERANCE if _is_toy(x, problems[k]) else 1)
        own = replace(settings, tolerance=tolerance)
        solutions[k] = newton.solve(x, problems[k], own, solutions.get(k), poll)

    if serious := {k: problem for k, problem in enumerate(problems) if not _is_toy(x, problem)}:
        lane_bytes = 20 * x.shape[0] + 40 * x.shape[1]
        blocks = _blocks(serious, threads, BLOCK_BYTES // lane_bytes)
        lanes = max(len(block) * problems[block[0]].outputs for block in blocks)
        size = lanes * lane_bytes + matrix.indices.nbytes + matrix.values.nbytes
        _run("Fitting", in_lanes, blocks, min(threads, max(1, TOTAL_BYTES // size)))
    done = {k for k, solution in solutions.items() if solution.gap <= settings.tolerance}
    if hard := [k for k in range(len(problems)) if k not in done]:
        size = 50 * x.nnz + 100 * sum(x.shape) * max(problems[k].outputs for k in hard)
        with one_blas_thread():
            _run("Finishing hard fits", by_newton, hard, min(threads, max(1, TOTAL_BYTES // size)))
    return [solutions[k] for k in range(len(problems))]


def _is_toy(x: sp.csr_array, problem: Problem) -> bool:
    featureless = x.nnz == 0 or (problem.columns is not None and len(problem.columns) == 0)
    return featureless or (x.shape[0] <= TOY_ROWS and x.nnz <= TOY_CELLS)


def _width(problems: int, outputs: int, cells: int) -> int:
    """The narrowest block that holds the problems."""
    if outputs > 1:
        return 4 if outputs <= 4 else 8 * math.ceil(outputs / 8)
    widths = WIDTHS if cells >= NARROW_CELLS else WIDTHS[-1:]
    return min(width for width in widths if width >= problems)


def _blocks(problems: dict[int, Problem], threads: int, most_lanes: int) -> list[list[int]]:
    """Put like with like: a block works on the union of its lanes' hard rows and live columns."""

    def likeness(k: int) -> tuple:
        columns = problems[k].columns
        size = 64 if columns is None else len(columns).bit_length()
        return -size, problems[k].targets.tobytes(), -problems[k].C

    binary = sorted((k for k, p in problems.items() if p.outputs == 1), key=likeness)
    blocks = [[k] for k, problem in problems.items() if problem.outputs > 1]
    if binary:
        widest = max(width for width in WIDTHS if width <= max(1, most_lanes))
        count = math.ceil(len(binary) / widest)
        count = min(len(binary), threads * math.ceil(count / threads))
        blocks += [part.tolist() for part in np.array_split(binary, count)]
    return blocks


def _run(
    title: str, work: Callable[[Work, Poll], None], pieces: Sequence[Work], threads: int
) -> None:
    """Do the pieces on threads. An error or Ctrl-C stops the others at their next poll."""
    stopped = threading.Event()

    def poll() -> None:
        if stopped.is_set():
            raise CancelledError
        advance(0)

    def do(piece: Work) -> None:
        # A lane that overflows fails its check, and goes to Newton.
        with np.errstate(all="ignore"):
            work(piece, poll)

    with progress(title, len(pieces)) as advance:
        for _ in run_jobs(do, [(piece,) for piece in pieces], stop=stopped, threads=threads):
            advance(1)
