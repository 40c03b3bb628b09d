import json

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import load_npz

from fsel.io.name_lists import read_names, write_names

AWKWARD = ["a\nb", "a b", json.dumps("a\nb"), "a\r", '"so"', '"', '""', "", " a", "e\u0301", "é"]


def test_export_reads_back_the_names_that_select_wrote(store, tmp_path):
    x = np.random.default_rng(0).random((40, len(AWKWARD))) < 0.5
    store.features_matrix(x, np.arange(40) % 2, feature_names=AWKWARD)
    kept = store.select("matrix", k=len(AWKWARD), out=tmp_path / "kept.txt").features
    store.export("matrix", out=tmp_path / "m.npz", features=tmp_path / "kept.txt")
    places = [AWKWARD.index(feature.name) for feature in kept]
    assert sorted(places) == list(range(len(AWKWARD)))
    assert (load_npz(tmp_path / "m.npz").toarray() == x[:, places]).all()


def test_an_ordinary_name_is_written_as_it_is(tmp_path):
    write_names(file := tmp_path / "names", ['"so"', "a\\nb", "ő", "a\nb"])
    assert file.read_text("utf-8") == '"so"\na\\nb\nő\n"a\\nb"\n'


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(st.text('ane"\\ \t\n\r\0\ufeff\u0301\u2028', max_size=6), min_size=1))
def test_any_names_come_back(tmp_path_factory, names):
    write_names(file := tmp_path_factory.getbasetemp() / "names.txt", names)
    assert read_names(file) == names
