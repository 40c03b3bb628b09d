import os
import signal
import threading
import time

import pytest

import fsel
from tests.support.ngrams import body
from tests.support.stores import rows


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_same(pos, write, tmp_path):
    distributed = pytest.importorskip("distributed")
    files = [write(f"{letter}.gz", body(letter, 60_000)) for letter in "abcdefgh"]
    alone = fsel.Store(tmp_path / "alone")
    alone.ingest_ngrams(files)
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "dashboard_address": None,
        "host": "127.0.0.1",
    }
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:

        def busy():
            return [worker for worker, tasks in client.processing().items() if tasks]

        def kill_a_busy_worker():
            pids, deadline = client.run(os.getpid), time.monotonic() + 60
            ready.set()
            while not (workers := busy()) and time.monotonic() < deadline:
                time.sleep(0.01)
            os.kill(pids[workers[0]], signal.SIGKILL)
            killed.append(workers[0])

        killed, ready = [], threading.Event()
        (killer := threading.Thread(target=kill_a_busy_worker)).start()
        ready.wait()
        pos.ingest_ngrams(files, name="far", scheduler=cluster.scheduler_address)
        killer.join()
        swept = pos.sweep("pos", k=[3, 9], folds=3, scheduler=cluster.scheduler_address)
    assert killed
    query = "select word, count from unigrams where source = '{}' order by word"
    assert rows(pos, query.format("far")) == rows(alone, query.format("ngrams"))
    here = pos.sweep("pos", k=[3, 9], folds=3)
    assert (swept["points"], swept["answer"]) == (here["points"], here["answer"])
    assert swept.selections.equals(here.selections)


def test_a_cluster_without_workers_gives_a_message(store, write, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr("fsel.runtime.parallel.WORKER_SECONDS", 0.3)
    options = {"n_workers": 0, "dashboard_address": "127.0.0.1:0", "host": "127.0.0.1"}
    with (
        distributed.LocalCluster(**options) as cluster,
        pytest.raises(fsel.FselError, match="no workers"),
    ):
        store.ingest_ngrams(write("a.gz", body("a", 10)), scheduler=cluster.scheduler_address)
    assert store.status().sources == []
