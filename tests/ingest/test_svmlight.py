import numpy as np
import pytest
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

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


def test_a_qid_may_be_any_text(store, write):
    store.ingest_svmlight(write("s", "1 qid:a 1:1\n2 qid:q 1:1\n1 qid:1 1:1\n2 qid:01 1:1\n"))
    assert store.dataset("svmlight").instances["group"].to_list() == ["a", "q", "1", "1"]


@pytest.mark.parametrize("line", ["2 1:1", "2 qid: 1:1", "2 qid:1 qid:2 1:1"])
def test_each_row_needs_one_qid_if_any_has(store, write, line):
    with pytest.raises(FselError, match="line 2: "):
        store.ingest_svmlight(write("s", f"1 qid:1 1:1\n{line}\n"))


def test_a_row_with_no_label(store, write):
    file = write("s", "1 1:1\n 2:1\n2 1:1\n")
    with pytest.raises(FselError, match="line 2: this row has no label"):
        store.ingest_svmlight(file)
    store.ingest_svmlight(file, any_of=",")
    assert store.dataset("svmlight").instances["labels"].to_list() == [["1"], [], ["2"]]


def test_labels_in_files_of_their_own(store, write, tmp_path):
    write("set/x_train.data", "1:5 2:1 \n2:7 \n")
    write("set/x_train.labels", "+1\n-1\n")
    write("set/x_valid.data", "3:2 \n")
    write("set/x_valid.labels", "1.0\n")
    with pytest.raises(FselError, match=r"no line starts with a label.*`labels`"):
        store.ingest_svmlight(tmp_path / "set")
    store.ingest_svmlight(tmp_path / "set", labels="*.labels")
    dataset = store.dataset("svmlight")
    assert dataset.x.toarray().tolist() == [[5, 1, 0], [0, 7, 0], [0, 0, 2]]
    rows = dataset.instances.select("split", "label").rows()
    assert rows == [("train", "1"), ("train", "-1"), ("dev", "1")]


def test_a_regression_file_is_cut_into_bins(store, write, tmp_path):
    file = write("s", "".join(f"{n / 4} {1 + n // 10}:1\n" for n in range(20)) + "nan 3:1\n")
    with pytest.raises(FselError, match="line 21: the label 'nan'"):
        store.ingest_svmlight(file)
    with pytest.raises(FselError, match="a measurement"):
        store.ingest_svmlight(file, missing_labels="drop")
    result = store.ingest_svmlight(file, missing_labels="drop", cuts=2.5)
    assert (result.labels, result.cells) == ({"from 2.5": 10, "under 2.5": 10}, 20)
    store.train("svmlight", model := tmp_path / "m")
    assert store.score(write("new", "9 2:1\n-1.5 1:1\n"), model=model)["accuracy"] == 100


def test_a_later_split_of_single_labels_joins_a_multi_label_task(store, write):
    store.ingest_svmlight(write("a", "1,2 1:1\n2 2:1\n"))
    store.ingest_svmlight(write("b", "1 1:1\n"), split="test")
    assert store.dataset("svmlight").instances["labels"].to_list() == [["1", "2"], ["2"], ["1"]]


def test_an_exported_row_with_no_label_and_no_cell(store, tmp_path):
    x = np.array([[0, 0], [1, 2], [0, 0], [0, 1], [0, 0]])
    store.features_matrix(x, [[], ["a", "b"], [], ["b"], []])
    store.export("matrix", out=(file := tmp_path / "m.svm"))
    read, labels = load_svmlight_file(str(file), multilabel=True, zero_based=False)
    assert (read.toarray().tolist(), labels) == (x.tolist(), [(), (0, 1), (), (1,), ()])
    assert store.ingest_svmlight(file).instances == 5


def test_dexter_as_it_is_shipped(store, corpora):
    result = store.ingest_svmlight(corpora / "texts" / "dexter.tar.xz", labels="*.labels")
    assert (result.splits, result.labels) == ({"train": 300, "dev": 300}, {"-1": 300, "1": 300})
    assert result.features == 19_999  # of its 20,000 columns, no row has the last


FILES = {
    "svmlight line": ("svmlight", "f", lambda: repeated("1", 5000), "limit of 64 MiB"),
    "index": ("svmlight", "f", lambda: "1 50000001:1", "limit of 50,000,000"),
}


@pytest.mark.parametrize("limit", FILES)
def test_a_file_at_a_limit(tmp_path, limit):
    reader, name, make, message = FILES[limit]
    assert message in capped(tmp_path, f"store.ingest_{reader}(file)", name, make())
