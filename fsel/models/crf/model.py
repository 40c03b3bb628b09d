"""A fitted CRF, which holds only its non-zero weights."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from fsel.models.crf.lattice import LANES, WIDTH, Lattice, padded, to_marginals
from fsel.models.linear import LinearModel
from fsel.models.viterbi import FORBIDDEN, best_paths, sentence_bounds, shared_out
from fsel.runtime.jit import kernel
from fsel.runtime.parallel import map_jobs
from fsel.solver.matrix import aligned
from fsel.solver.simd import load, prefetch, store, zeros

_AHEAD = 64  # cells between asking for a row of weights and adding it


@dataclass(frozen=True)
class Crf:
    columns: np.ndarray  # rising ids of the features that have a weight
    weights: sp.csr_array  # (columns, outputs)
    outputs: np.ndarray  # (outputs, labels): whether the output adds to the label's score
    output_names: list[str]
    transitions: np.ndarray  # [a, b]: the weight of b following a; the last index is a boundary
    allowed: np.ndarray  # which label may follow which
    epochs: int

    @property
    def size(self) -> int:
        """The number of non-zero weights, the transitions' included."""
        return int(self.weights.nnz + np.count_nonzero(self.transitions))

    @property
    def moves(self) -> np.ndarray:
        return np.where(self.allowed, self.transitions.astype(float), FORBIDDEN)

    @cached_property
    def by_label(self) -> np.ndarray:
        """(columns, labels): what each feature adds to each label's score."""
        return self.weights @ self.outputs.astype(np.float32)

    def narrowed(self) -> Crf:
        """For a matrix of its own columns alone."""
        return replace(self, columns=np.arange(len(self.columns)))

    def decode(self, x: sp.csr_array, starts: np.ndarray) -> np.ndarray:
        return self.path(self.scores(x), starts)

    def scores(self, x: sp.csr_array) -> np.ndarray:
        """Each label's score at each token. The rows are padded to whole blocks."""
        table, (indptr, rows) = self._table, cells_of(x)
        if x.shape[1] > len(self.columns):  # a saved model's matrix has its own columns alone
            places = np.full(x.shape[1], len(self.columns), np.uint32)
            places[self.columns] = np.arange(len(self.columns))
            rows = places[rows]
        scores = aligned((x.shape[0], table.shape[1]), cleared=False)
        spans = [(some[0], some[-1]) for some in shared_out(np.arange(x.shape[0] + 1))]
        map_jobs(_add_rows, [(indptr, rows, table, *span, scores) for span in spans])
        return scores

    def path(self, scores: np.ndarray, starts: np.ndarray) -> np.ndarray:
        return best_paths(scores, starts, self.moves)

    def token_scores(self, scores: np.ndarray, path: np.ndarray) -> np.ndarray:
        """What each token adds to the score of `path`, beside the `moves`."""
        return scores[np.arange(len(path)), path].astype(float)

    def marginals(self, scores: np.ndarray, starts: np.ndarray) -> np.ndarray:
        """Each label's probability at each token, given its sentence. This uses up `scores`."""
        shares = shared_out(sentence_bounds(starts))
        jobs = [(scores, some, Lattice.of(self.moves, np.diff(some).max())) for some in shares]
        map_jobs(to_marginals, jobs)
        return scores[:, : self.outputs.shape[1]]

    def linear_parts(self) -> Iterator[tuple[LinearModel, str]]:
        """The weights of each output, as a model of their own."""
        by_output = self.weights.T.tocsr()
        for n, name in enumerate(self.output_names):
            cells = slice(*by_output.indptr[n : n + 2])
            columns, weights = self.columns[by_output.indices[cells]], by_output.data[cells, None]
            yield LinearModel(columns, weights, np.zeros(1), "ovr", 2, 0.0, 0.0, True), name

    @cached_property
    def _table(self) -> np.ndarray:
        """`by_label` for the kernel, with a last row of zeros for the features without a weight."""
        outputs = padded(np.pad(self.outputs, ((0, 0), (0, 1))))
        return padded(self.weights @ outputs, len(self.columns) + 1)


def cells_of(x: sp.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """The rows of a matrix of ones, always in the same types, or the kernels would compile again."""
    indptr, indices = (np.require(each, np.int32, ["C", "W"]) for each in (x.indptr, x.indices))
    return indptr, indices.view(np.uint32)


@kernel
def _add_rows(
    indptr: np.ndarray,
    rows: np.ndarray,
    table: np.ndarray,
    first: int,
    end: int,
    scores: np.ndarray,
) -> None:
    """Sum each token's `rows` of the table."""
    blocks, last = table.shape[1] // WIDTH, len(rows) - 1
    for token in range(first, end):
        for block in range(blocks):
            score = zeros(LANES)
            for cell in range(np.int64(indptr[token]), np.int64(indptr[token + 1])):
                coming = rows[np.uint64(min(cell + _AHEAD, last))]
                prefetch(table, (coming * blocks + block) * WIDTH)
                score = score + load(table, rows[np.uint64(cell)] * blocks + block, LANES)
            store(scores, token * blocks + block, score)
