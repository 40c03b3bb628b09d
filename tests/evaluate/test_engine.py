import pytest

from fsel import FselError
from fsel.evaluate import tables, trials
from fsel.runtime import memory
from fsel.solver import block
from fsel.solver.newton import descent


def test_batches_of_folds_and_slices_of_tables_change_nothing(pos, monkeypatch):
    def swept():
        run = pos.sweep("pos", k=[2, 8], folds=4)
        stored = f"select * exclude (run) from weights where run = {run.run} order by all"
        return run | {"run": None}, run.weights.rows(), pos.rows(stored)

    together, batches = swept(), []
    run_together = trials.Runner._run_together

    def counted(self, some, advance):
        batches.append(len({id(trial.fold) for trial in some}))
        return run_together(self, some, advance)

    monkeypatch.setattr(trials.Runner, "_run_together", counted)
    monkeypatch.setattr(trials, "MODEL_BYTES", 1)
    monkeypatch.setattr(trials, "FULL_SOLVER", 6)
    monkeypatch.setattr(tables, "SLICE", 100)
    assert swept() == together
    assert len(together[1]) == len(together[2]) > 1000
    assert max(batches) == 2


def test_no_more_models_are_held_than_the_budget_allows(pos, monkeypatch):
    held, fit = [], trials.Runner.fit

    def counted(self, some, columns):
        held.append(sum(72 if own is None else len(own) for own in columns))
        return fit(self, some, columns)

    monkeypatch.setattr(trials.Runner, "fit", counted)
    monkeypatch.setattr(trials, "MODEL_BYTES", 8 * 3 * 150)
    monkeypatch.setattr(trials, "FULL_SOLVER", 1)
    pos.sweep("pos", k=[10, 40, 60], folds=4, tolerance=None, refit_C=1)
    assert max(held) <= 150
    assert sum(held) == (4 + 1) * (72 + 2 * 110)  # the folds and the probe


@pytest.mark.parametrize("command", ["sweep", "select"])
def test_a_job_that_cannot_fit_is_refused_with_its_size(pos, command, monkeypatch):
    monkeypatch.setattr(memory, "machine_bytes", lambda: 1000)
    with pytest.raises(FselError, match=r"72 features.* would take about 0.0 GB"):
        getattr(pos, command)("pos")
    assert pos.status().runs == []


def test_a_command_fails_rather_than_use_a_fit_that_did_not_converge(pos, monkeypatch):
    monkeypatch.setattr(block.Block, "_rounds", lambda *_: [range(10**6, 10**6)])
    monkeypatch.setattr(descent, "MAX_STEPS", 1)
    with pytest.raises(FselError, match="did not converge"):
        pos.select("pos", method="l1", C=10)
    assert pos.status().runs == []
