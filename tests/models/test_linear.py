import numpy as np
import pytest
import scipy.sparse as sp

from fsel.models.linear import LinearModel

ROW = sp.csr_array((1, 2))


def constant(scores, scheme, classes):
    weights = np.empty((0, len(scores)))
    return LinearModel(np.empty(0, int), weights, np.array(scores), scheme, classes, 0, 0, True)


@pytest.mark.parametrize(
    ("scores", "scheme", "expected"),
    [
        ([2], "ovr", [0.1192, 0.8808]),
        ([2, 0, -2], "ovr", [0.5872, 0.3333, 0.0795]),
        ([2, 0, -2], "softmax", [0.8668, 0.1173, 0.0159]),
        ([-2, -4, -2], "ovo", [0.8668, 0.1173, 0.0159]),
    ],
)
def test_probabilities(scores, scheme, expected):
    model = constant(scores, scheme, len(expected))
    np.testing.assert_allclose(np.exp(model.log_proba(ROW)), [expected], atol=1e-4)
    assert model.predict(ROW) == np.argmax(expected)


def test_one_vs_one_goes_by_votes_then_summed_margin_then_label():
    assert constant([-0.1, -0.1, 9], "ovo", 3).predict(ROW) == 0
    assert constant([1, -1, 3], "ovo", 3).predict(ROW) == 2
    assert constant([1, -1, 1], "ovo", 3).predict(ROW) == 0
