from hypothesis import given, settings
from hypothesis import strategies as st

from fsel.io import records
from fsel.io.line_counts import LineCounts
from fsel.io.regular import read_regular
from tests.support.inputs import delimited, source
from tests.support.strategies import cells, seeded, words

odd_rows = st.sampled_from(
    [
        "",
        ",,",
        "a,b,c",
        'x, "y",z',
        '5" disk,y,z',
        "x,y",
        "1,2,3,4",
        '"x',
        "x^,,",
        '",y,z',
    ]
)


@settings(seeded, max_examples=150)
@given(
    st.lists(st.tuples(cells, words, cells) | odd_rows, max_size=5),
    st.sampled_from("\t,;|"),
    st.booleans(),
)
def test_polars_reads_a_long_table_as_sheets_does(rows, separator, titled):
    odd = "".join(
        r.replace(",", separator) + "\n" if type(r) is str else delimited([r], separator)
        for r in rows
    )
    top = delimited(
        [["Title"], []] * titled + [["a", "b", "c"]] + [["d", "e", "f"]] * 399, separator
    )
    text, fast, slow = top + odd + top[-12:] + odd, LineCounts(), LineCounts()
    found = read_regular(source(text), text, fast)
    assert found or separator == "\t" or any(type(row) is str for row in rows)
    if found:
        header, frame = records._delimited(source(text), text, slow)
        assert (found[0], found[1].rows(), fast) == (header, frame.rows(), slow)
