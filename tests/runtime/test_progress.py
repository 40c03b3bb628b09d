import logging
import re

from fsel.runtime import progress as progress_module
from fsel.runtime.progress import progress


def shown(caplog):
    found = (re.fullmatch(r"(.*): (\d+)%", line) for line in caplog.messages)
    return [(each[1], int(each[2])) for each in found if each]


def test_inner_tasks_move_the_outer_one_within_its_step(caplog, monkeypatch):
    monkeypatch.setattr(progress_module, "LINE_SECONDS", 0)
    with caplog.at_level(logging.INFO, "fsel"), progress("Outer", 2) as advance:
        for _ in range(2):
            for _ in range(2):
                with progress("Inner", 7) as inner:
                    inner(7)
            advance(1)
    assert shown(caplog) == [("Outer", share) for share in (25, 37, 50, 75, 87, 100)]


def test_a_sweep_only_moves_forwards(caplog, monkeypatch, store, world):
    world.fill(store)
    monkeypatch.setattr(progress_module, "LINE_SECONDS", 0)
    with caplog.at_level(logging.INFO, "fsel"):
        store.sweep("pos", folds=3)
    tasks = list(dict.fromkeys(task for task, _ in shown(caplog)))
    assert tasks[:2] == ["Tuning the classifier", "Selecting, fitting and scoring"]
    assert tasks[2].startswith("Trying k=")
    places = [(tasks.index(task), share) for task, share in shown(caplog)]
    assert places == sorted(places)
    assert {(0, 100), (1, 100), (2, 100)} <= set(places)
