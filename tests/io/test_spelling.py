import polars as pl
import pytest

from fsel.io.spelling import one_spelling


def test_spellings_of_one_label():
    written = ["café", "café", "Cafe\u0301", "café.", ".", "..", "1", "1."]
    assert set(one_spelling(pl.Series(written))) == {"café", ".", "..", "1", "1."}


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("AA Aa aa " * 3, "AA Aa aa"),
        ("y Y n N " * 3, "n y"),
        ("US " * 50 + "us us", "US"),
        ("1 1 1.0", "1"),
    ],
)
def test_short_codes_keep_their_case(written, expected):
    assert sorted(set(one_spelling(pl.Series(written.split())))) == expected.split()
