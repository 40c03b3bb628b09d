import numpy as np
import pytest
import scipy.sparse as sp


def test_crfsuites_format(store, write, tmp_path):
    store.ingest_conll(write("c", "a:b X B-NP\nc Y O\n\nd X B-NP\n"))
    store.features_chunk(template=["form[0]"])
    store.export("chunk", format="crfsuite", out=tmp_path / "out")
    assert (
        tmp_path / "out"
    ).read_text() == "1-NP\tform[0]=a\\:b\nO\tform[0]=c\n\n1-NP\tform[0]=d\n\n"


@pytest.mark.parametrize("format", ["npz", "svmlight", "mtx", "parquet"])
@pytest.mark.parametrize("binary", [True, False])
def test_exports_read_back_equal(store, tmp_path, format, binary):
    import polars as pl
    from liblinear.commonutil import svm_read_problem
    from scipy.io import mmread
    from sklearn.datasets import load_svmlight_file

    dense = np.array([[0, 0.1, 0, 0], [0, 0, 0, 0], [0, -1e-30, 3, 0], [0, 0, 1 / 3, 0]])
    dense = (dense != 0) * 1.0 if binary else dense
    x = sp.csr_array(dense)
    x.indices, x.indptr = x.indices.astype(np.int64), x.indptr.astype(np.int64)
    store.features_matrix(x, list("baab"), name="m", feature_names=["=1+1", "b\nc", '"', "ő"])
    out = tmp_path / "out"
    store.export("m", format=format, out=out)
    if format == "parquet":
        cells = pl.read_parquet(out)
        back = sp.coo_array((cells["value"], (cells["instance"], cells["feature"])), dense.shape)
    elif format == "svmlight":
        back, y = load_svmlight_file(out)
        assert y.tolist() == svm_read_problem(str(out))[0] == [1, 0, 0, 1]
        assert svm_read_problem(str(out))[1][2] == {2: dense[2, 1], 3: dense[2, 2]}
    else:
        back = sp.load_npz(out) if format == "npz" else mmread(out.open("rb"), spmatrix=False)
    assert np.array_equal(back.toarray(), dense)
    assert (tmp_path / "out.features.txt").read_text("utf-8") == '=1+1\nb c\n"\nő\n'
    assert (tmp_path / "out.labels.txt").read_text() == "b\na\na\nb\n"


def test_an_export_leaves_no_list_of_an_earlier_one(store, tmp_path):
    store.features_matrix(np.eye(4), list("abab"), groups=list("xxyy"), feature_names=list("pqrs"))
    store.export("matrix", out=tmp_path / "m.npz")
    store.features_matrix(np.eye(4), list("abab"), feature_names=list("pqrs"))
    store.export("matrix", out=tmp_path / "m.npz", features=["s", "p"])
    assert not (tmp_path / "m.npz.groups.txt").exists()
    assert (sp.load_npz(tmp_path / "m.npz").toarray() == np.eye(4)[:, [3, 0]]).all()


def test_a_selection_can_be_exported(cli, pos, tmp_path):
    cli("select", "pos", "--k", 5, "--out", kept := tmp_path / "kept.txt")
    cli("export", "pos", "--features", kept, "--out", tmp_path / "m.npz")
    assert (tmp_path / "m.npz.features.txt").read_text() == kept.read_text()
