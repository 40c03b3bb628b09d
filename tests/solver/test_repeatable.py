"""A model depends on its own problem only, to the last bit; and equal columns count once."""

import gzip

import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.feature_extraction.text import CountVectorizer

from fsel.models.logistic import Fit, fit_many
from fsel.solver import compaction, lanes, narrowing
from fsel.solver.matrix import SHORT_COLUMNS, from_scipy
from fsel.solver.newton import design
from fsel.solver.problem import Problem
from tests.support.solver import assert_identical, make

penalties = pytest.mark.parametrize("penalty", ["l1", "l2"])


def mixed_fits(n, d):
    rng = np.random.default_rng(0)
    subsets = [None, None, rng.permutation(d)[:50], rng.permutation(d)[:40]]
    return [Fit(rng.random(n) < 0.9, C, columns) for C in (0.05, 1, 8) for columns in subsets]


@penalties
@pytest.mark.parametrize("kind", ["binary", "signed"])
@pytest.mark.parametrize("scheme", ["ovr", "softmax"])
def test_companions_and_threads_change_nothing(penalty, kind, scheme):
    x, y = make(1, classes=3, kind=kind)
    fits, options = mixed_fits(*x.shape), {"penalty": penalty, "scheme": scheme}
    together = fit_many(x, y, fits, threads=1, **options)
    backwards = fit_many(x, y, fits[::-1], threads=5, **options)[::-1]
    for fit, model, again in zip(fits, together, backwards, strict=True):
        assert_identical(model, again)
        assert_identical(model, fit_many(x, y, [fit], **options)[0])


@penalties
@pytest.mark.parametrize("kind", ["binary", "signed"])
def test_the_width_of_a_block_changes_nothing(penalty, kind, monkeypatch):
    x, y = make(2, kind=kind)
    fits = mixed_fits(*x.shape)
    wide = fit_many(x, y, fits, penalty=penalty)
    for width in lanes.WIDTHS[:-1]:
        monkeypatch.setattr(lanes, "WIDTHS", (width,))
        for model, narrow in zip(wide, fit_many(x, y, fits, penalty=penalty), strict=True):
            assert_identical(model, narrow)


@penalties
@pytest.mark.parametrize("scheme", ["ovr", "ovo", "softmax"])
def test_held_out_labels_change_nothing(penalty, scheme):
    x, y = make(3, classes=3)
    rows = np.arange(len(y)) % 4 > 0
    first, second = (
        fit_many(x, labels, [Fit(rows), Fit()], penalty=penalty, scheme=scheme)[0]
        for labels in (y, np.where(rows, y, (y + 1) % 3))
    )
    assert_identical(first, second)


@penalties
def test_every_storage_of_a_matrix_gives_one_model_and_stays_untouched(penalty):
    x, y = make(4)
    (expected,) = fit_many(x, y, [Fit()], penalty=penalty)
    ones = [np.broadcast_to(np.float32(1), x.nnz), *(np.ones(x.nnz, t) for t in (bool, np.int8))]
    for data, index_type in zip(ones, (np.int32, np.int64, np.int32), strict=True):
        other = sp.csr_array((data, x.indices, x.indptr), x.shape)
        other.indices, other.indptr = x.indices.astype(index_type), x.indptr.astype(index_type)
        for array in (other.data, other.indices, other.indptr):
            array.flags.writeable = False
        assert_identical(expected, fit_many(other, y, [Fit()], penalty=penalty)[0])
        assert fit_many(other, y, [Fit()], penalty=penalty, tolerance=1e-8)[0].converged
    for other in (x.toarray(), x.tocsc(), sp.coo_matrix(x)):
        assert_identical(expected, fit_many(other, y, [Fit()], penalty=penalty)[0])


@pytest.mark.slow
def test_letter_counts_with_many_conflicts_settle_without_newton(corpora, monkeypatch):
    text = b"".join(gzip.decompress(f.read_bytes()) for f in sorted(corpora.glob("hungarian/*.gz")))
    tokens = [line.split("\t") for line in text.decode().split("\n") if line[:1].isdigit()]
    counter = CountVectorizer(analyzer="char_wb", ngram_range=(1, 5))
    x = counter.fit_transform(cells[1] for cells in tokens)
    y = np.unique([cells[3] for cells in tokens], return_inverse=True)[1]
    monkeypatch.setattr("fsel.solver.newton.solve.solve", None)
    [model] = fit_many(x, y, [Fit(C=16)], penalty="l1")
    [beside] = fit_many(x, y, [Fit(C=16)], penalty="l1", threads=1)
    assert model.converged
    assert model.objective == beside.objective


@penalties
@pytest.mark.parametrize("classes", [2, 4])
def test_newtons_slabs_and_threads_change_nothing(penalty, classes, monkeypatch):
    monkeypatch.setattr(design, "SLAB_CELLS", 4000)
    x, y = make(5, n=2000, d=12, classes=classes, kind="unscaled", density=1)
    fits, options = (
        [Fit(), Fit(np.arange(2000) % 5 > 0, 3)],
        {"penalty": penalty, "scheme": "softmax"},
    )
    for fit, model in zip(fits, fit_many(x, y, fits, threads=1, **options), strict=True):
        assert_identical(model, fit_many(x, y, [fit], threads=3, **options)[0])
        assert_identical(model, fit_many(x.toarray(), y, [fit], threads=2, **options)[0])


@penalties
@pytest.mark.parametrize("kind", ["binary", "counts", "unscaled"])
def test_held_out_cells_change_nothing(penalty, kind):
    x, y = make(6, classes=3, kind=kind)
    rows = np.arange(len(y)) % 4 > 0
    other = np.where(rows[:, None], x.toarray(), 1e4 * np.random.default_rng(0).random(x.shape))
    fits = [Fit(rows, 0.5), Fit(rows, 20)]
    for first, second in zip(
        *(fit_many(m, y, fits, penalty=penalty) for m in (x, other)), strict=True
    ):
        assert_identical(first, second)


@pytest.mark.parametrize("kind", ["binary", "counts"])
def test_leaving_out_copies_and_weak_columns_changes_nothing(kind, monkeypatch):
    x, y = make(7, classes=3, kind=kind, density=0.05)
    x = sp.hstack([x, x[:, ::2]], format="csr")
    fits = [Fit(C=C) for C in (0.05, 0.2, 3)]
    plain = [fit_many(x, y, [fit], penalty="l1")[0] for fit in fits]
    monkeypatch.setattr(narrowing, "WORTH_COLUMNS", 0)
    monkeypatch.setattr(narrowing, "WORTH_LANES", 0)
    for fit, model in zip(fits, plain, strict=True):
        assert_identical(model, fit_many(x, y, [fit], penalty="l1")[0])
    problem = Problem(y, np.arange(3), 3, np.ones(len(y)), np.bincount(y), 0.05, None)
    kept = narrowing.Narrowed.of(from_scipy(x), x.shape[1], [problem], l1=True).ids
    assert kept.tolist() == np.flatnonzero(0.05 * x[:, :80].sum(axis=0) > 0.88).tolist()


@pytest.mark.parametrize("kind", ["binary", "counts"])
@pytest.mark.parametrize("most_cells", [0, 0.75, 1])
def test_short_copies_and_no_copy_change_nothing(kind, most_cells, monkeypatch):
    x, y = make(8, classes=3, kind=kind)
    x = sp.hstack([x, x[:, ::2]], format="csr")
    fits = mixed_fits(*x.shape)
    plain = fit_many(x, y, fits, penalty="l1")
    monkeypatch.setattr(compaction, "LARGE_CELLS", 0)
    monkeypatch.setattr(compaction, "COLUMN_BYTES", 0)
    monkeypatch.setattr(compaction, "MOST_CELLS", most_cells)
    for model, again in zip(plain, fit_many(x, y, fits, penalty="l1"), strict=True):
        assert_identical(model, again)


@pytest.mark.parametrize("count", [SHORT_COLUMNS, SHORT_COLUMNS + 1])
def test_a_copy_keeps_the_columns_at_the_limit_of_16_bits(count, monkeypatch):
    monkeypatch.setattr(compaction, "LARGE_CELLS", 0)
    x = from_scipy(sp.csr_array(np.ones((1, count + 2))))
    copy = compaction.compacted(x, np.arange(1, count + 1), count + 2)
    assert copy.indices.tolist() == list(range(count))
    assert copy.indices.itemsize == (2 if count == SHORT_COLUMNS else 4)
