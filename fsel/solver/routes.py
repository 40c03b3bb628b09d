"""Which algorithm a problem goes to. Only its own rows and columns decide that."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from fsel.solver.newton.design import Array, Cells, evenly
from fsel.solver.newton.gram import seconds_to_factor, seconds_to_form, seconds_to_pass
from fsel.solver.problem import Problem

SAMPLE, SAMPLE_CELLS = 200, 4000  # the most rows and cells from which a shape is judged
TOY_ROWS, TOY_DENSE_ROWS, TOY_CELLS = 40, 200, 2000
DENSE = 0.3  # the share of filled cells from which Newton stores them all
LARGE_CELL = 100  # where many rows have such a cell, the lanes crawl
MOST_LANES = 256  # classes of a softmax problem; wider vectors take minutes to compile
NEWTON_STEPS = 8
USUAL_EPOCHS, FEWEST_EPOCHS, MOST_EPOCHS = 20, 100, 3000


@dataclass(frozen=True)
class Shape:
    """What a problem's own rows and columns are like."""

    n: int
    width: int
    row_cells: float  # the mean number in a row
    row_products: float  # the mean of its square
    binary: bool  # whether all cells are 0 or 1
    unscaled: bool
    empty: bool  # whether it has no columns, or its rows seem to have no cells at all

    @classmethod
    def of(cls, sample: sp.csr_array, n: int, columns: Array | None) -> Shape:
        """From a sample of its `n` rows."""
        width, kept = sample.shape[1], sample.data != 0
        if columns is not None:
            allowed = np.zeros(width, bool)
            allowed[columns], width = True, len(columns)
            kept &= allowed[sample.indices]
        lengths = np.diff(np.append(0, kept.cumsum())[sample.indptr]).astype(float)
        sizes = np.abs(sample.data[kept], dtype=float)
        # A long document has large counts, but a column such as income is large in most rows.
        unscaled = bool(np.count_nonzero(sizes > LARGE_CELL) > len(lengths) / 4)
        binary = bool((sizes == 1).all())
        empty = not (width and sample.nnz)
        return cls(n, width, lengths.mean(), np.square(lengths).mean(), binary, unscaled, empty)

    @property
    def toy(self) -> bool:
        """So small that the lanes are not worth compiling, and Newton can get every digit."""
        rows = TOY_DENSE_ROWS if self.dense else TOY_ROWS
        return self.empty or (self.n <= rows and self.n * self.row_cells <= TOY_CELLS)

    @property
    def dense(self) -> bool:
        return self.row_cells >= DENSE * self.width

    def epochs(self, outputs: int) -> int:
        """How long the lanes may try: as long as Newton would take. 0 sends it straight there."""
        if self.toy or self.unscaled or (self.dense and not self.binary) or outputs > MOST_LANES:
            return 0
        cells = self.n * self.row_cells
        epoch = 1e-9 * (1.5 * cells + 12 * self.n) * (1 + outputs / 8)
        products = self.width**2 if self.dense else self.row_products
        factoring = outputs * (
            seconds_to_form(self.n, products, self.dense) + seconds_to_factor(self.width)
        )
        passes = (3 if outputs == 1 else 10) * seconds_to_pass(self.n, cells, outputs, self.dense)
        newton = NEWTON_STEPS * (factoring + passes) / epoch
        return 0 if newton < USUAL_EPOCHS else int(np.clip(newton, FEWEST_EPOCHS, MOST_EPOCHS))


def _sample(x: Cells, rows: Array) -> sp.csr_array:
    """Some of the `rows`, fewer if they are very long."""
    some = evenly(rows, SAMPLE)
    if isinstance(x, np.ndarray):
        cells = np.count_nonzero(x[some[:8]]) / len(some[:8])
    else:
        cells = (x.indptr[some[:8] + 1] - x.indptr[some[:8]]).mean()
    some = evenly(rows, max(4, min(SAMPLE, int(SAMPLE_CELLS / (cells + 1)))))
    if isinstance(x, np.ndarray):
        return sp.csr_array(x[some])
    # For `x[some]`, SciPy would first write out all the ones of a matrix that stores no values.
    starts, lengths = x.indptr[some], x.indptr[some + 1] - x.indptr[some]
    indptr = np.append(0, lengths.cumsum())
    places = np.arange(indptr[-1]) + np.repeat(starts - indptr[:-1], lengths)
    return sp.csr_array((x.data[places], x.indices[places], indptr), (len(some), x.shape[1]))


def shapes_of(x: Cells, problems: list[Problem]) -> list[Shape]:
    samples: dict[tuple, tuple[sp.csr_array, int]] = {}
    shapes: dict[tuple, Shape] = {}
    for problem in problems:
        if (rows := problem.rows_key) not in samples:
            ids = problem.row_ids()
            samples[rows] = _sample(x, ids), len(ids)
        if problem.cells_key not in shapes:
            shapes[problem.cells_key] = Shape.of(*samples[rows], problem.columns)
    return [shapes[problem.cells_key] for problem in problems]
