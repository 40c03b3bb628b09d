import numpy as np
import pytest

from fsel.evaluate import tallies


def test_micro_and_macro_averages():
    lecture = np.array([[10, 10, 10], [90, 10, 10], [0, 0, 0]])
    assert tallies.averaged(lecture, "macro")["precision"] == pytest.approx(70)
    assert tallies.averaged(lecture, "micro")["precision"] == pytest.approx(83.3333, abs=1e-4)
    gold = np.array([[1, 1], [1, 0], [1, 0], [0, 0]], bool)
    predicted = np.array([[1, 1], [0, 1], [0, 0], [0, 0]], bool)
    tally = tallies.of_labels(gold, predicted, 2, np.zeros(4, int))[0]
    assert list(tallies.averaged(tally, "macro").values()) == pytest.approx(
        [50, 75, 200 / 3, 175 / 3]
    )
    assert list(tallies.averaged(tally, "micro").values()) == pytest.approx(
        [50, 200 / 3, 50, 400 / 7]
    )
