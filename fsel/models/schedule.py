"""Solve a list of problems."""

import scipy.sparse as sp

from fsel.models import newton
from fsel.models.problem import Problem, Settings, Solution


def solve_all(
    x: sp.csr_array, problems: list[Problem], settings: Settings, threads: int | None
) -> list[Solution]:
    return [newton.solve(x, problem, settings, None, lambda: None) for problem in problems]
