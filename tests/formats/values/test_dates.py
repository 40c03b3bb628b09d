from datetime import datetime, timedelta

import numpy as np
import polars as pl
import pytest

from fsel.formats.values.cells import BadCell
from fsel.formats.values.dates import read_dates

EPOCH = datetime(1970, 1, 1)
MOMENTS = [datetime(2021, 1, 10, 0, 5), datetime(1999, 12, 31, 12, 30), datetime(2024, 2, 29, 23)]


@pytest.mark.parametrize("time", ["", "T%H:%M:%S", " %H:%M", " %I:%M:%S %p", "T%H:%M:%S.%fZ"])
@pytest.mark.parametrize(
    "day",
    [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%Y. %m. %d.",
        "%d.%m.%Y",
        "%d.%m.%y",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%m/%d/%y",
        "%d-%m-%Y",
        "%d %B %Y",
        "%d-%b-%y",
        "%b %d, %Y",
    ],
)
def test_dates_as_they_are_written(day, time):
    cells = pl.Series([*(moment.strftime(day + time) for moment in MOMENTS), "NA"])
    days = [(moment - EPOCH) / timedelta(days=1) for moment in MOMENTS]
    expected = [*(days if time else np.floor(days)), np.nan]
    np.testing.assert_allclose(read_dates(cells, 0, None, None).values, expected, rtol=1e-12)


def test_a_time_zone_and_short_numbers():
    cells = pl.Series(["1970-01-02T06:00:00+06:00", "1970-1-1 18:00 -0600", "2.1.1970"])
    assert read_dates(cells, 0, None, None).values.tolist() == [1, 1, 1]


@pytest.mark.parametrize(
    "cells",
    ["2021-01-10 2021-02-30", "13/1/2021 1/13/2021", "1/1/2021 1/2/2021", "2021-01-10 soon"],
)
def test_what_cannot_be_read_for_sure(cells):
    with pytest.raises(BadCell) as refusal:
        read_dates(pl.Series(cells.split()), 0, None, None)
    assert refusal.value.row == 1
