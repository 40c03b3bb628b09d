import scipy.sparse as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from fsel.formats.svmlight import read_svmlight
from fsel.io.inputs import Input
from fsel.io.line_counts import LineCounts


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(
        st.dictionaries(st.integers(0, 99), st.floats(allow_nan=False, allow_infinity=False)),
        min_size=1,
    )
)
def test_any_svmlight_lines_read_back_exactly(cells):
    lines = "".join("1 " + " ".join(f"{j}:{v!r}" for j, v in row.items()) + "\n" for row in cells)
    x, _ = read_svmlight([Input("x", data=lines.encode())], LineCounts())
    assert [
        dict(zip(row.indices.tolist(), row.data.tolist(), strict=True)) for row in sp.csr_matrix(x)
    ] == cells
