import copy
import gc
import pickle
import re
from pathlib import Path

import numpy as np
import pytest

import fsel


@pytest.fixture
def matrix(store):
    y = np.arange(3000) % 2
    x = np.column_stack([y, np.random.default_rng(0).random((3000, 40)) < 0.5])
    store.features_matrix(x, y, feature_names=["<b>$x^$", *map(str, range(40))])
    return store


def test_a_result_has_a_short_repr_and_a_table(matrix):
    run = matrix.select("matrix", method="chi2", k=40)
    assert repr(run).startswith("Selected(dataset='matrix', instances=3000,")
    assert len(repr(run)) < 250
    shown = run._repr_html_()
    assert (shown.count("<tr>"), "And 15 more rows" in shown) == (26, True)
    assert "&lt;b&gt;$x^$" in shown
    assert "<script" not in shown
    assert run.features[0]._repr_html_() is None
    assert "<table>" in matrix.explain_feature("0")._repr_html_()
    assert matrix.status()._repr_html_().startswith("<pre>Store:")


def test_plots_show_the_results_own_numbers(matrix):
    swept = matrix.sweep("matrix", methods="chi2", k=[1, 5], folds=2, refit_C=1)
    assert [*swept.plot().axes[0].lines[0].get_ydata()] == [p.accuracy for p in swept.curve]
    kept = matrix.select("matrix", method="chi2", k=3)
    figure = kept.plot()
    assert [*figure.axes[0].lines[0].get_xdata()] == [each.effect for each in kept.features]
    assert figure._repr_png_().startswith(b"\x89PNG")
    with pytest.raises(fsel.FselError, match="nothing to plot"):
        matrix.evaluate("matrix", folds=2, refit_C=1).plot()


def test_a_pickled_run_does_not_hold_the_dataset(matrix):
    run = matrix.evaluate("matrix", folds=2, refit_C=1)
    back = pickle.loads(data := pickle.dumps(run))
    assert len(data) < 3000
    assert len(copy.deepcopy(run).predictions) == 3000
    assert (back, back.micro.f1) == (run, run.micro.f1)


def test_a_temporary_store_leaves_nothing_behind(tmp_path):
    with fsel.Store.temporary() as store:
        store.features_matrix(np.eye(2), ["a", "b"])
        pickle.loads(pickle.dumps(store)).status()  # a copy, which must not delete it
        gc.collect()
        assert store.status().datasets
    assert not store.path.exists()
    store.features_matrix(np.eye(2), ["a", "b"])  # which makes the folder again
    folder, store = store.path, copy.deepcopy(store)
    assert store.status().datasets
    del store
    gc.collect()
    assert not folder.exists()
    with fsel.Store(tmp_path):
        pass
    assert tmp_path.exists()


@pytest.mark.slow
def test_the_tutorial_runs_under_jupyter(tmp_path):
    from nbclient import execute
    from nbformat.v4 import new_code_cell, new_notebook

    tutorial = (Path(__file__).parents[2] / "docs/tutorial.md").read_text("utf-8")
    cells = map(new_code_cell, re.findall(r"```python\n(.*?)```", tutorial, re.S))
    notebook = execute(new_notebook(cells=list(cells)), cwd=tmp_path)
    shown = [
        kind for cell in notebook.cells for out in cell.outputs for kind in out.get("data", ())
    ]
    assert (shown.count("image/png"), shown.count("text/html")) == (2, 5)
    assert not list(tmp_path.iterdir())
