from fsel.evaluate import engine, tables


def test_batches_of_folds_and_slices_of_tables_change_nothing(pos, monkeypatch):
    def swept():
        run = pos.sweep("pos", k=[2, 8], folds=4)
        stored = f"select * exclude (run) from weights where run = {run.run} order by all"
        return run | {"run": None}, run.weights.rows(), pos.rows(stored)

    together, batches = swept(), []
    run_together = engine.Engine._run_together

    def counted(self, folds, points):
        batches.append(len(folds))
        return run_together(self, folds, points)

    monkeypatch.setattr(engine.Engine, "_run_together", counted)
    monkeypatch.setattr(engine, "MODEL_BYTES", 1)
    monkeypatch.setattr(engine, "FULL_SOLVER", 6)
    monkeypatch.setattr(tables, "SLICE", 100)
    assert swept() == together
    assert len(together[1]) == len(together[2]) > 1000
    assert (max(batches), sum(batches)) == (2, 4 + 5 + 1)  # reported, choosing and confirming
