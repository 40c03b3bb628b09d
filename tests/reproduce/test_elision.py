import re

from tests.support.reproduction import outcomes


def test_one_ending_decides_elision(stems, tmp_path):
    """The stems elide if they end in -om, so one feature is enough and every method is perfect."""
    found = stems.reproduce("elision", out=tmp_path / "r.html")
    assert found["missing"] == []
    assert found["data"][0]["here"].startswith("156 stems, 40 eliding; ")
    matches, best, (verdict, sizes) = outcomes(found)
    assert matches == ("held", "100.00 with 1, against 100.00")
    assert best == ("held", "l1 100.00, bd 100.00, chi2 100.00")
    # Brain damage keeps its smallest size; chi-square keeps all the ways to describe -lom.
    assert re.fullmatch(r"1, 500, [\d,]+", sizes)
    assert verdict == "held"
    assert (tmp_path / "r.html").read_text("utf-8").count("<img") == 3
