import shutil
from pathlib import Path

import pytest

from fsel import FselError

FORMAT_1 = Path(__file__).parents[1] / "format-1"


def test_other_models_are_refused(store, tmp_path):
    for name, message in {
        "tree": "not linear",
        "kernel": "not linear",
        "pos": "task is pos",
    }.items():
        with pytest.raises(FselError, match=message):
            store.export(FORMAT_1 / f"{name}.model", out=tmp_path / "x.py")
    assert not (tmp_path / "x.py").exists()


def test_the_format_says_whether_a_name_is_a_model(store, cli, texts, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name, out, message in (
        ("text", "x.py", "is a dataset, and the format py is for a model"),
        ("text.model", "x.npz", "is a file, and the format npz is for a dataset"),
        ("missing", "x.json", "no model file"),
        (None, "x.json", "Name the model"),
    ):
        with pytest.raises(FselError, match=message):
            store.export(name, out=out)
    shutil.copy(texts, "text")
    assert cli.json("export", "text", "--out", "x.json")["model"] == "text"
    assert "not the dataset of that name" in cli.err
    assert cli.json("export", "text", "--out", "x.npz")["dataset"] == "text"
    assert "not the file of that name" in cli.err


def test_only_an_earlier_export_is_overwritten(store, texts, write, tmp_path):
    app = write("app.py", "print('mine')\n")
    with pytest.raises(FselError, match="is no exported model"):
        store.export(texts, out=app)
    assert app.read_text() == "print('mine')\n"
    store.export(texts, out=app, replace=True)
    assert store.export(texts, out=app).files == [str(app)]
    with pytest.raises(FselError, match="the model itself"):
        store.export(texts, out=texts, format="json", replace=True)
    with pytest.raises(FselError, match="would hide the module json"):
        store.export(texts, out=tmp_path / "json.py")
