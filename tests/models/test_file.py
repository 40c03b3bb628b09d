"""FSEL_BITS=2000 runs the long trial of changed bits."""

import os
import random

import pytest

from fsel import FselError
from tests.support.stores import changed_bit

BITS = int(os.environ.get("FSEL_BITS", "60"))


@pytest.mark.parametrize("classifier", ["logistic", "knn"])
def test_a_changed_bit_is_named_or_changes_nothing(store, texts, classifier, record_property):
    store.train("text", texts, model=classifier)
    new = ["a fine film", "dull and slow"]
    right, rng, size = store.predict(texts, new), random.Random(0), texts.stat().st_size
    refused = 0
    for _ in range(BITS):
        # Half of them fall in the archive's directory, at its end, which no checksum covers.
        first = rng.choice([0, texts.read_bytes().index(b"PK\1\2")])
        with changed_bit(texts, rng.randrange(8 * first, 8 * size)):
            try:
                assert store.predict(texts, new).equals(right)
            except FselError as error:
                assert "damaged" in str(error)
                refused += 1
    record_property("refused", refused)
    assert refused > BITS / 3
