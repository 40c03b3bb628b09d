from hypothesis import given
from hypothesis import strategies as st

from fsel.io import sheets
from fsel.io.line_counts import LineCounts
from tests.support.inputs import delimited, source
from tests.support.strategies import cells, seeded, words


@seeded
@given(st.lists(st.tuples(words, cells, words), min_size=3, max_size=6), st.sampled_from("\t,;|"))
def test_sheets_round_trip(rows, separator):
    rows = [["a", "b", "c"], *map(list, rows)]
    file = source(delimited([["Title"], [], *rows], separator, "\r\n"))
    assert [cells for _, cells in sheets.read_sheet(file, file.lines(), LineCounts()).rows] == rows
