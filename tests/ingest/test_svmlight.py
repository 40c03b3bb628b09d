import numpy as np
import pytest
from sklearn.datasets import dump_svmlight_file

from fsel import FselError
from tests.support.limits import capped, repeated


@pytest.mark.parametrize("zero_based", [True, False])
def test_svmlight_splits_agree_on_their_columns(store, write, tmp_path, zero_based):
    x = np.array([[1, 0, 0.5, 0], [0, 2, 0, 0], [0, 0, 3, 4]])
    dump_svmlight_file(x[:2], [1, -1], str(tmp_path / "train"), zero_based=zero_based, comment="hi")
    dump_svmlight_file(x[2:], [1], str(tmp_path / "test"), zero_based=zero_based)
    store.ingest_svmlight(tmp_path / "test", split="test")
    store.ingest_svmlight(tmp_path / "train")
    dataset = store.dataset("svmlight")
    assert (
        dataset.x[np.argsort(dataset.instances["split"] == "test", kind="stable")]
        .toarray()
        .tolist()
        == x.tolist()
    )
    store.train("svmlight", tmp_path / "m", refit_C=100)
    assert store.predict(tmp_path / "m", tmp_path / "train")["label"].to_list() == ["1", "-1"]
    with pytest.raises(FselError, match="`replace`"):
        store.ingest_svmlight(write("other", "1 1:1\n"))


def test_svmlight_details(store, write):
    store.ingest_svmlight(
        write("s", "+1 qid:7 3:2 2:1 # note\r\n\r\n1.0 qid:8\r\n-1 qid:8 2:1 5:0")
    )
    dataset = store.dataset("svmlight")
    assert dataset.x.toarray().tolist() == [[0, 1, 2, 0, 0], [0] * 5, [0, 1, 0, 0, 0]]
    assert dataset.instances.select("label", "group").rows() == [
        ("1", "7"),
        ("1", "8"),
        ("-1", "8"),
    ]


@pytest.mark.parametrize(
    "line", ["1 2", "1 a:1", "1 2:", "1 2:x", "1 2:nan", "1 2:1 2:1", "1 99999999999:1", "1 -2:1"]
)
def test_a_bad_svmlight_line(store, write, line):
    with pytest.raises(FselError, match="line 2: "):
        store.ingest_svmlight(write("s", f"1 1:1\n{line}\n"))


@pytest.mark.parametrize(
    ("text", "message"), [("Data\n1 1:1\n", "line 1: .* title"), ("1,2,3\n4,5,6\n", "a table")]
)
def test_svmlight_refuses_what_is_no_row(store, write, text, message):
    with pytest.raises(FselError, match=message):
        store.ingest_svmlight(write("a.svm", text))


FILES = {
    "svmlight line": ("svmlight", "f", lambda: repeated("1", 5000), "limit of 64 MiB"),
    "index": ("svmlight", "f", lambda: "1 50000001:1", "limit of 50,000,000"),
}


@pytest.mark.parametrize("limit", FILES)
def test_a_file_at_a_limit(tmp_path, limit):
    reader, name, make, message = FILES[limit]
    assert message in capped(tmp_path, f"store.ingest_{reader}(file)", name, make())
