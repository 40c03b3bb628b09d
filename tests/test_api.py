"""`fsel.Store` as help(), type checkers and the command line see it."""

import inspect
import json
import os
import pydoc
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import fsel
from fsel import FselError
from fsel.commands.declaration import commands_of
from fsel.spec.results.runs import BY_COMMAND

COMMANDS = commands_of(fsel.Store)
PROGRAM = """\
import fsel
store = fsel.Store()
run = store.sweep("pos", methods=["chi2"], k=[10])
store.sweep("pos", methods="chi2,bd", k="10,20", C=[1, "cv"])
loss: float = run.curve[0].versus_full.difference
store.train("pos", "pos.model", model="tree", min_leaf=2)
store.sweep("pos", metods=["chi2"])  # wrong
store.evaluate("pos", folds="many")  # wrong
store.train("pos")  # wrong
run.anser  # wrong
fsel.Stor  # wrong
"""


def test_the_package_and_a_store_show_their_public_names(store):
    assert {"Store", "FselError", "L1Selector", "fit_many"} <= set(dir(fsel))
    assert all(hasattr(fsel, name) for name in dir(fsel))
    assert {name for name in dir(store) if not name.startswith("_")} == {
        "path",
        "temporary",
        *COMMANDS,
    }


@pytest.mark.parametrize("name", [name for name in COMMANDS if COMMANDS[name].in_shell])
def test_a_method_and_its_command_show_the_same_parameters(name, store, cli):
    method, shown = getattr(store, name), cli(*COMMANDS[name].in_shell.split(), "--help")
    assert inspect.ismethod(method)
    flags = set(re.findall(r"^  (-[\w-]+)", shown, re.M)) - {"--store", "--json", "--help"}
    arguments = re.findall(r"^  \[?[A-Z]+[.\]]*  ", shown, re.M)
    parameters = inspect.signature(method).parameters
    assert {flag.lstrip("-").replace("-", "_") for flag in flags} <= {
        keyword.rstrip("_") for keyword in parameters
    }
    assert len(flags) + len(arguments) == len(parameters)
    described = re.findall(
        r"^    (\w+)(?: \(default .*)?\n {8}\S", pydoc.plain(pydoc.render_doc(method)), re.M
    )
    assert described == list(parameters)


def test_a_mistaken_call_says_what_is_wrong(store):
    for call, message in (
        (lambda: store.sweep("pos", metods=["chi2"]), "metods. Did you mean methods?"),
        (lambda: store.train("pos"), "train needs out"),
        (lambda: store.evaluate("pos", "chi2"), "1 positional"),
        (lambda: store.evaluate("pos", dataset="pos"), "dataset twice"),
    ):
        with pytest.raises(TypeError, match=re.escape(message)) as refusal:
            call()
        assert isinstance(refusal.value, FselError)


@pytest.mark.slow
@pytest.mark.parametrize("checker", ["mypy", "pyright"])
def test_a_type_checker_finds_exactly_the_mistakes(checker, tmp_path):
    if not shutil.which(checker):
        pytest.skip(f"needs {checker}")
    (tmp_path / "program.py").write_text(PROGRAM)
    # On this path fsel counts as installed, so it must be marked as typed.
    installed = os.environ | {"PYTHONPATH": str(Path(fsel.__file__).parents[1])}
    own = ["--pythonpath" if checker == "pyright" else "--python-executable", sys.executable]
    command = [checker, *own, "program.py"]
    said = subprocess.run(command, cwd=tmp_path, env=installed, capture_output=True, text=True)
    faulted = {int(line) for line in re.findall(r"program.py:(\d+):.* error", said.stdout)}
    lines = enumerate(PROGRAM.splitlines(), 1)
    assert faulted == {number for number, line in lines if "wrong" in line}, said.stdout


@pytest.mark.parametrize(
    ("command", "given", "spelt_out"),
    [
        ("select", {}, {"method": "l1", "k": 72}),
        ("evaluate", {"method": "l1", "folds": 2}, {"C": 1, "metric": "accuracy", "refit_C": "cv"}),
        (
            "sweep",
            {"folds": 2, "metric": "f1", "refit_C": "cv"},
            {"methods": ["l1", "bd"], "k": []},
        ),
        ("sweep", {"folds": 2, "tolerance": None}, {"k": [1, 2, 5, 10, 20, 50]}),
        ("tune", {"folds": 2}, {"k": [10, 20, 50], "C": [1, 4, 16]}),
        ("compare", {"folds": 2, "models": "knn,tree"}, {"neighbours": 5, "method": "all"}),
        ("train", {"out": "m", "model": "svm"}, {"seed": 0, "refit_C": "cv"}),
    ],
)
def test_a_run_can_be_repeated_from_its_record(
    command, given, spelt_out, pos, monkeypatch, tmp_path
):
    monkeypatch.chdir(tmp_path)
    first = getattr(pos, command)("pos", **given)
    [record] = pos.rows("from runs")
    options = json.loads(record["options"])
    assert record["version"] == fsel.__version__
    assert {name: options[name] for name in spelt_out} == spelt_out
    assert "alpha" not in options
    assert getattr(pos, command)(**options) == first | {"run": 2}
    assert BY_COMMAND[command].from_json(json.loads(record["summary"])) == first
    assert isinstance(first, BY_COMMAND[command])
