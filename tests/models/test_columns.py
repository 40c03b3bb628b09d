"""Taking some columns of a matrix."""

import numpy as np
import pytest
import scipy.sparse as sp

from fsel.models.columns import take_columns
from fsel.spec.dataset import matrix


@pytest.mark.parametrize("columns", [[], [3], [0, 4, 9], range(10)])
def test_ones_that_take_no_memory_stay_so(columns):
    cells = np.random.default_rng(0).random((30, 10)) < 0.4
    full, columns = sp.csr_array(cells), np.array(columns, int)
    taken = take_columns(matrix(full.indptr, full.indices, 10), columns)
    assert np.array_equal(taken.toarray(), cells[:, columns])
    assert taken.data.strides == (0,) or not taken.nnz
    assert np.array_equal(take_columns(2.5 * full, columns).toarray(), 2.5 * cells[:, columns])
