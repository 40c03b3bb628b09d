"""Share a list of problems out among blocks of lanes."""

import math
from itertools import groupby

import numpy as np
import scipy.sparse as sp

from fsel.solver import threads
from fsel.solver.block import Block
from fsel.solver.conflicts import Conflicts, matter
from fsel.solver.matrix import from_scipy
from fsel.solver.narrowing import Narrowed
from fsel.solver.problem import Poll, Problem, Settings, Solution

WIDTHS = (1, 4, 16)  # each is compiled when first needed
NARROW_CELLS = 500_000  # on a smaller matrix, narrow blocks save too little to be worth compiling
BLOCK_BYTES = 1 << 30  # a block is made narrower rather than exceed this


def solve(
    x: sp.csr_array, problems: list[Problem], budgets: list[int], settings: Settings, cores: int
) -> list[Solution]:
    """Each problem's first certified solution, or its best within its budget of epochs."""
    matrix = from_scipy(x)
    conflicts = Conflicts.of(matrix, problems[0].y) if any(map(matter, problems)) else None
    shared = Narrowed.of(matrix, x.shape[1], problems, settings.l1)
    solutions: dict[int, Solution] = {}

    def solve_block(block: list[int], poll: Poll) -> None:
        members = [problems[k] for k in block]
        width = _width(len(block), members[0].outputs, x.nnz)
        solver = Block(shared, members, settings, width, conflicts)
        solutions.update(zip(block, solver.solve([budgets[k] for k in block], poll), strict=True))

    lane_bytes = 20 * x.shape[0] + 40 * len(shared.ids)
    blocks = _blocks(problems, cores, BLOCK_BYTES // lane_bytes, by_C=shared.reach is not None)
    lanes = max(len(block) * problems[block[0]].outputs for block in blocks)
    size = lanes * lane_bytes + matrix.indices.nbytes + matrix.values.nbytes
    threads.run(solve_block, blocks, cores, size)
    return [solutions[k] for k in range(len(problems))]


def _width(problems: int, outputs: int, cells: int) -> int:
    """The narrowest block that holds the problems."""
    if outputs > 1:
        unit = 4 if outputs <= 8 else 8 if outputs <= 32 else 16  # few widths, to compile few
        return unit * math.ceil(outputs / unit)
    widths = WIDTHS if cells >= NARROW_CELLS else WIDTHS[-1:]
    return min(width for width in widths if width >= problems)


def _blocks(problems: list[Problem], cores: int, most_lanes: int, by_C: bool) -> list[list[int]]:
    """Put like with like: a block works on the union of its lanes' hard rows and live columns.

    `by_C` is for L1 on a wide matrix, where a block of small Cs can leave most columns out.
    """

    sizes = np.bincount(problems[0].y, minlength=len(problems[0].targets))

    def likeness(k: int) -> tuple:
        problem = problems[k]
        if problem.columns is not None:  # those of one fit stay together
            return -len(problem.columns).bit_length(), k
        positives = sizes[problem.targets == 1].sum()
        return -64, -problem.C * by_C, -positives, problem.targets.tobytes(), -problem.C

    binary = sorted((k for k, p in enumerate(problems) if p.outputs == 1), key=likeness)
    blocks = [[k] for k, problem in enumerate(problems) if problem.outputs > 1]
    widest = max(width for width in WIDTHS if width <= max(1, most_lanes))
    alike = [list(some) for _, some in groupby(binary, lambda k: problems[k].C * by_C)]
    for some in alike if all(len(some) >= widest for some in alike) else [binary]:
        blocks += _shared_out(some, widest, cores if len(some) == len(binary) else 1)
    return blocks


def _shared_out(places: list[int], widest: int, cores: int) -> list[list[int]]:
    """Even blocks, enough for all cores. A few problems that are left over get a narrow block."""
    over = len(places) % widest
    if len(places) > widest == WIDTHS[-1] and 0 < over <= WIDTHS[-2]:
        return [*_shared_out(places[:-over], widest, 1), places[-over:]]
    count = math.ceil(len(places) / widest)
    count = min(len(places), cores * math.ceil(count / cores))
    return [part.tolist() for part in np.array_split(places, count)]
