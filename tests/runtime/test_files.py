import numpy as np
import pytest

from fsel import FselError
from tests.support.tables import LEAKY_TABLE


def test_an_output_never_replaces_data(store, write):
    store.ingest_table(source := write("mine.csv", LEAKY_TABLE))
    (locked := write("locked.model", "mine")).chmod(0o400)
    for target in (source, locked, store.path / "manifest.json", store.path / "parts" / "m"):
        with pytest.raises(FselError, match="another name"):
            store.train("table", target)
        with pytest.raises(FselError, match="another name"):
            store.export("table", out=target, format="npz")
    store.features_matrix(np.eye(2), list("ab"))
    with pytest.raises(FselError, match="'table' was ingested from"):
        store.export("matrix", out=source, format="svmlight")
    assert (source.read_text(), locked.read_text()) == (LEAKY_TABLE, "mine")
    (private := write("private.model", "old")).chmod(0o600)
    store.train("table", private)
    assert private.stat().st_mode & 0o777 == 0o600
