import numpy as np
import scipy.sparse as sp

from tests.support.stores import rows


def test_many_classes_record_a_bounded_number_of_weights(store):
    x = sp.random_array((200, 9000), density=0.01, rng=0)
    store.features_matrix(x, np.arange(200) % 40)
    store.evaluate("matrix", folds=2)
    assert rows(store, "select count(feature) from weights group by fold") == [(160_000,)] * 2
