import threading

import numpy as np
import polars as pl
import pytest
from threadpoolctl import threadpool_info

from fsel.runtime.blas import one_blas_thread


def blas_threads():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


@pytest.fixture
def before():
    if (threads := blas_threads()) <= {1}:
        pytest.skip("BLAS has one thread as it is")
    return threads


def test_the_last_to_leave_does_not_restore_the_first_ones_limit(before):
    inside, may_leave = threading.Event(), threading.Event()

    def second():
        with one_blas_thread():
            inside.set()
            may_leave.wait(60)

    with one_blas_thread():
        (other := threading.Thread(target=second)).start()
        inside.wait(60)
        assert blas_threads() == {1}
    may_leave.set()
    other.join()
    assert blas_threads() == before


def test_evaluating_a_numeric_table_leaves_the_threads_as_they_were(store, tmp_path, before):
    x = np.random.default_rng(0).normal(size=(150, 3))
    table = pl.DataFrame(x).with_columns(label=pl.Series(np.where(x[:, 0] > 0, "a", "b")))
    table.write_csv(tmp_path / "table.csv")
    store.ingest_table(tmp_path / "table.csv")
    store.evaluate("table")
    assert blas_threads() == before
