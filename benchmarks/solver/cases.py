"""What is timed: large problems, nearly all real, and a grid of generated ones of each shape."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np
import scipy.sparse as sp

from benchmarks.solver import matrices, shapes
from fsel import Fit

TUNED_SEED = 0  # the solver's constants were chosen on this one and on those up to 9
FIRST_FRESH_SEED = 1000


@dataclass(frozen=True)
class Case:
    matrix: str
    penalty: str
    ladder: tuple[float, ...] = (1.0,)
    scheme: str = "ovr"
    only: int | None = None  # one class against the rest
    folds: int = 1
    sample: int | None = None  # peers solve this many of the binary problems; the time is scaled
    seed: int | None = None  # if `matrix` names a generated family

    def load(self) -> tuple[sp.csr_array, np.ndarray, list[Fit]]:
        x, y = _matrix(self.matrix, self.seed, self.scheme == "softmax")
        fold = np.random.default_rng(0).permutation(len(y)) % self.folds
        masks = [fold != k for k in range(self.folds)] if self.folds > 1 else [None]
        fits = [Fit(rows, C) for C in self.ladder for rows in masks]
        return x, y if self.only is None else (y == self.only).astype(int), fits

    def jobs(self, y: np.ndarray, fits: list[Fit]) -> tuple[list[tuple[Fit, np.ndarray]], float]:
        """The peers' problems, and how many problems each stands for."""
        single = y.max() == 1 or self.scheme == "softmax"
        targets = [y] if single else [(y == k).astype(int) for k in range(y.max() + 1)]
        if self.sample is None:
            return [(fit, target) for fit in fits for target in targets], 1
        step = len(fits) // self.sample
        picks = [
            (fits[k * step + k % step], targets[3 * k % len(targets)]) for k in range(self.sample)
        ]
        return picks[::-1], len(fits) * len(targets) / self.sample


@lru_cache(1)
def _matrix(name: str, seed: int | None, softmax: bool) -> tuple:
    return matrices.load(name) if seed is None else shapes.generate(name, seed, softmax)


GRID = tuple(2.0 ** np.arange(-5, 3))
LARGE = {
    f"{name}-{penalty}": Case(matrix, penalty, **options)
    for name, matrix, options in [
        ("conll-one", "conll", {"only": 1}),
        ("conll", "conll", {}),
        ("conll-softmax", "conll", {"scheme": "softmax"}),
        ("reviews", "reviews", {}),
        ("reviews-tfidf", "tfidf", {"ladder": (10.0,)}),
        ("pos", "pos", {}),
        ("pos-softmax", "pos", {"scheme": "softmax"}),
        ("pos700", "pos700", {}),
        ("elision", "elision", {"ladder": (4.0,)}),
        ("penn", "penn", {}),
        ("szeged", "szeged", {}),
        ("comp-softmax", "comp", {"scheme": "softmax", "ladder": (16.0,)}),
    ]
    for penalty in ("l1", "l2")
} | {
    "conll-grid-l1": Case("conll", "l1", GRID, folds=10, sample=8),
    "pos-grid-l1": Case("pos", "l1", GRID, folds=10, sample=40),
}


def _generated() -> dict[str, Case]:
    """As on a chessboard, half the cases have the tuned seed, and each other one a fresh seed."""
    models = list(product(("ovr", "softmax"), ("l1", "l2")))
    cases = {}
    for (f, family), (m, (scheme, penalty)), (c, C) in product(
        enumerate(shapes.FAMILIES), enumerate(models), enumerate((0.01, 1, 30, 1000))
    ):
        seed = FIRST_FRESH_SEED + len(cases) if (f + m + c) % 2 else TUNED_SEED
        name = f"{family}/{scheme}-{penalty}-{C}"
        cases[name] = Case(family, penalty, (C,), scheme, seed=seed)
    return cases


GENERATED = _generated()
CASES = LARGE | GENERATED
