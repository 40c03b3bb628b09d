from tests.support.reproduction import outcome


def test_one_ending_decides_elision(stems, tmp_path):
    """The stems elide if they end in -om, so every method is perfect. 40 stems prove no tie."""
    found = stems.reproduce("elision", out=tmp_path / "r.html", seed=4, repeats=1)
    assert found.missing == []
    assert found.data[0].here.startswith("156 stems, 40 eliding; ")
    assert found.data[0].here.endswith("Derived by rule: groups")
    assert outcome(found, "Elision: L1 matches the full set") == ("inconclusive", [0])
    assert found.claims[0].here.startswith("its loss with 1 is")
    assert outcome(found, "Elision: with each method at its best") == ("inconclusive", [0, 0])
    page = (tmp_path / "r.html").read_text("utf-8")
    assert "10-fold cross-validation on three quarters of 156 stems, 40 eliding; seed 4." in page
    assert stems.status().runs == []
