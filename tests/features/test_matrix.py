import pytest

from tests.support.limits import capped


def test_a_model_reads_the_export_of_its_dataset(store, write, tmp_path):
    store.ingest_svmlight(write("zero.svm", "1 0:1\n2 1:1\n" * 5))
    store.train("svmlight", model := tmp_path / "m")
    store.export("svmlight", out=tmp_path / "one.svm")
    assert store.score(tmp_path / "one.svm", model=model)["accuracy"] == 100
    store.ingest_svmlight(tmp_path / "one.svm", name="again")
    store.train("again", model)
    assert store.score(tmp_path / "one.svm", model=model)["accuracy"] == 100


CALLS = {
    "columns": (
        "store.features_matrix(sp.csr_array((2, 50_000_001)), 'ab')",
        "limit of 50,000,000",
    ),
}


@pytest.mark.parametrize("limit", CALLS)
def test_a_dataset_past_a_limit(tmp_path, limit):
    call, message = CALLS[limit]
    assert message in capped(tmp_path, call, "stems", "csipkebokor\t1\nmotor\t0\n")
