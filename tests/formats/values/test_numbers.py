import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fsel.formats.values.cells import BadCell
from fsel.formats.values.numbers import read_numbers


def read(*columns, **marks):
    return read_numbers([pl.Series(column.split("|")) for column in columns], **marks).values


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.integers(-(10**11), 10**11), min_size=1, max_size=5),
    st.sampled_from([",.", ".,", " ,", "\u202f,", "'.", " ."]),
    st.sampled_from(["{}", "${}", "{} €"]),
)
def test_money_as_it_is_written_in_several_countries(cents, marks, dress):
    written = [f"{n / 100:,.2f}".translate(str.maketrans(",.", marks)) for n in cents]
    assert read("|".join(map(dress.format, written))).tolist() == [[n / 100 for n in cents]]


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        (["1,200|1,200,300|NA"], [1200, 1200300, np.nan]),
        (["1.200|1.200.300"], [1200, 1200300]),
        (["1,200|0,125"], [1.2, 0.125]),
        (["1.200|3.000"], [1.2, 3]),
        (["1.234|3"], [1.234, 3]),
        (["1.200|3", "0.5|1"], [1.2, 3]),
        (["1,200|3", "0.5|1"], [1200, 3]),
        (["1,200|3", "0,5|1"], [1.2, 3]),
        (["12,34,567|−1e3"], [1234567, -1000]),
        (["5%|12.5 %|"], [0.05, 0.125, np.nan]),
    ],
)
def test_the_cells_show_the_decimal_mark(columns, expected):
    np.testing.assert_equal(read(*columns)[0], expected)


@pytest.mark.parametrize("column", ["3|1,200", "1.5|2,5", "$5|€5", "1.5|12,34.5", "1|1 2", "1|."])
def test_what_cannot_be_read_for_sure(column):
    with pytest.raises(BadCell):
        read(column)


def test_a_point_that_no_program_would_write_may_part_thousands():
    with pytest.raises(BadCell, match="--decimal"):
        read("1.200|950|2.500")
    assert read("1.200|950", given="comma").tolist() == [[1200, 950]]
