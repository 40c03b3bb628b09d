import numpy as np
import pytest

from fsel import FselError
from tests.support.documents import REVIEWS


def test_what_cannot_be_rebuilt_is_not_replaced_by_another_task(store):
    store.ingest_documents(REVIEWS)
    store.features_matrix(np.eye(2), list("ab"), name="given")
    store.features_sql("select 1 as instance, 'a' as label, 'x' as feature", name="typed")
    for name in ("given", "typed"):
        with pytest.raises(FselError, match="cannot be rebuilt"):
            store.features_text(name=name)
    assert store.dataset("given").x.shape == (2, 2)
    assert store.features_matrix(np.eye(3), list("abc"), name="given").instances == 3


def test_a_dataset_is_kept_from_another_task_once_its_source_is_gone(store):
    store.ingest_documents(REVIEWS, name="reviews")
    store.features_text(name="one")
    store.features_text(name="other")
    assert store.features_matrix(np.eye(2), list("ab"), name="one").instances == 2
    store.remove("reviews")
    with pytest.raises(FselError, match="since reviews changed"):
        store.features_matrix(np.eye(2), list("ab"), name="other")
