import numpy as np
import pytest

from fsel.models.tagger import transitions


def test_transitions_count_sentence_boundaries():
    found = transitions(np.array([0, 1] * 5000), np.array([True, False] * 5000), 2)
    assert [found[2, 0], found[0, 1], found[1, 2]] == pytest.approx([np.log(3)] * 3, abs=1e-3)
