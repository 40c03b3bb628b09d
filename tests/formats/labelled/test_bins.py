import numpy as np
import polars as pl
import pytest

from fsel import FselError
from fsel.formats.labelled.bins import even_cuts, in_bins, refuse_measured


@pytest.mark.parametrize(
    ("values", "is_measured"),
    [
        (list(range(104)), False),
        ([n / 2 for n in range(11)] * 3, False),
        ([-1, 1], False),
        ([200, 301, 302, 400, 404, 500] * 5, False),
        ([f"c{n}" for n in range(50)], False),
        ([n / 10 for n in range(10, 50)] * 9, True),
        (list(range(18, 80)) * 9, True),
        ([f"${n},000" for n in range(1, 30)], True),
        ([120, 95, 310, 150, 99, 225], True),
    ],
)
def test_what_is_a_measurement(values, is_measured):
    try:
        refuse_measured(pl.Series(list(map(str, values))))
    except FselError as error:
        assert is_measured and "`bins`" in str(error)
    else:
        assert not is_measured


def test_bins_are_even():
    values = pl.Series(np.random.default_rng(0).normal(size=400))
    assert set(in_bins(values, even_cuts(values, 4)).value_counts()["count"]) == {100}


def test_a_common_value_leaves_no_bin_empty():
    values = pl.Series([1.0, 2, *[3] * 90, 4, 5.5])
    assert in_bins(values, even_cuts(values, 3)).unique(maintain_order=True).to_list() == [
        "under 3",
        "from 3 to 4",
        "from 4",
    ]
