import json
import subprocess
import sys
from pathlib import Path

import pytest

from fsel import FselError
from fsel.commands.exports import EXPORTS
from fsel.commands.options import EvaluateOptions, ExportOptions
from fsel.features.registry import TASKS
from fsel.ingest.registry import FORMATS
from fsel.models.registry import CLASSIFIERS
from fsel.select.registry import SELECTORS
from fsel.spec.registry import Component, Registry

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
def test_a_new_selector_classifier_and_task_work_through_to_predict(store, write, tmp_path):
    def toys(*arguments, status=0):
        command = [sys.executable, "-m", "tests.support.toys", *map(str, arguments)]
        done = subprocess.run(
            [*command, "--store", store.path], capture_output=True, text=True, cwd=ROOT
        )
        assert done.returncode == status, done.stderr
        return json.loads(done.stdout) if "--json" in arguments else done.stdout + done.stderr

    # Twelve adverbs in -ly, six verbs in -ed and one in -sk.
    words = [f"{a}ly,adverb" for a in "abcdefghijkl"] + [f"{a}ed,verb" for a in "mnopqr"]
    store.ingest_ldv(write("words.csv", "\n".join(["word,pos", *words, "ask,verb"])))
    assert toys("features", "endings", "--letters", 2, "--json")["features"] == 3

    select = ("select", "endings", "--method", "commonest", "--k", 1, "--json")
    assert [each["name"] for each in toys(*select, "--rarest")["features"]] == ["sk"]

    choice = ("endings", "--method", "commonest", "--k", 1, "--model", "stump")
    assert toys("sweep", *choice, "--folds", 3, "--json")["points"][0]["accuracy"] == 100
    assert "--smoothing must be above 0" in toys("evaluate", *choice, "--smoothing", 0, status=1)
    toys("train", *choice, "--smoothing", 2, "--out", model := tmp_path / "m")
    found = toys("predict", model, "softly", "walked", "--json")
    assert [(row["label"], row["probability"]) for row in found] == [
        ("adverb", pytest.approx((12 + 2) / (12 + 4))),
        ("verb", pytest.approx((7 + 2) / (7 + 4))),
    ]
    [options] = store.rows("select options from runs where command = 'train'")
    assert json.loads(options["options"]).items() >= {"smoothing": 2, "rarest": False}.items()


@pytest.mark.parametrize("registry", [SELECTORS, CLASSIFIERS, TASKS, FORMATS, EXPORTS])
def test_the_code_of_every_component_is_there(registry):
    for component in registry.components():
        assert component.load() is getattr(
            sys.modules[component.module], component.code.partition(":")[2]
        )


def test_type_checkers_see_the_options_of_every_component():
    for command, registry in (
        (EvaluateOptions, SELECTORS),
        (EvaluateOptions, CLASSIFIERS),
        (ExportOptions, EXPORTS),
    ):
        assert [c.name for c in registry.components() if not issubclass(command, c.options)] == []


def test_a_name_is_taken_once_and_an_unknown_one_lists_the_others():
    registry = Registry("colour", Component("red", "Red", "math:pi"))
    with pytest.raises(ValueError, match="colour called 'red' already"):
        registry.add(Component("red", "Scarlet", "math:e"))
    with pytest.raises(FselError, match=r"Unknown colour 'blue'\. Choose from: red\."):
        registry["blue"]
