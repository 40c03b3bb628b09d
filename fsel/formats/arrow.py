"""NumPy arrays as Arrow arrays, without a copy."""

import numpy as np
import pyarrow as pa


def as_lists(items: pa.Array, offsets: np.ndarray) -> pa.Array:
    return pa.ListArray.from_arrays(as_array(offsets, np.int32), items)


def as_array(values: np.ndarray, dtype: type) -> pa.Array:
    """Without `pa.array`, which imports pandas if it is installed."""
    buffer = pa.py_buffer(np.ascontiguousarray(values, dtype))
    return pa.Array.from_buffers(pa.from_numpy_dtype(dtype), len(values), [None, buffer])
