"""N-grams from URLs, from running text and on a cluster."""

import gzip
import os
import re
import signal
import threading
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from conftest import rows

import fsel
from fsel import FselError
from fsel.ingest import text as counting
from fsel.io import download


def body(letter, lines=3000):
    return "".join(f"{letter}{n:06}\t{n + 1}\n" for n in range(lines)).encode()


@pytest.fixture
def server(monkeypatch):
    """Serves /a and /a.gz for any letter. `faults[path]` are met first, one a request."""
    monkeypatch.setattr(download, "PAUSES", (0, 0, 0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.asked[self.path] += 1
            fault = site.faults[self.path].pop(0) if site.faults.get(self.path) else None
            if fault == "drop":
                return self.connection.close()
            if isinstance(fault, int):
                return self.send_error(fault)
            data = gzip.compress(body(self.path[1])) if "." in self.path else body(self.path[1])
            self.send_response(200)
            if fault != "cut silently":
                self.send_header("Content-Length", len(data))
            self.end_headers()
            return self.wfile.write(data[: len(data) // 2] if fault else data)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as site:
        site.faults, site.asked, site.url = {}, Counter(), f"http://127.0.0.1:{site.server_port}"
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        yield site
        site.shutdown()


def totals(store):
    return rows(store, "select count(*), coalesce(sum(count), 0)::bigint from unigrams")[0]


@pytest.mark.parametrize("path", ["/a", "/a.gz"])
@pytest.mark.parametrize("fault", ["drop", 503, "cut", "cut silently"])
def test_a_passing_fault_gives_the_right_counts(store, server, path, fault):
    server.faults[path] = [fault, fault]
    if (path, fault) == ("/a", "cut silently"):  # nothing can show that such a body is whole
        with pytest.raises(FselError, match="its length"):
            store.ingest_ngrams(server.url + path)
        return
    assert store.ingest_ngrams(server.url + path)["read"] == 3000
    assert totals(store) == (3000, 3000 * 3001 // 2)
    assert len(list(store.path.rglob("*.parquet"))) == 1


@pytest.mark.parametrize(
    ("fault", "tries", "message"), [(404, 1, "404"), (503, 4, "4 tries"), ("cut", 4, "4 tries")]
)
def test_a_lasting_fault_shows_nothing_and_the_next_run_resumes(
    store, server, monkeypatch, fault, tries, message
):
    monkeypatch.setattr("fsel.runtime.parallel.cores", lambda: 1)
    urls = [f"{server.url}/{letter}.gz" for letter in "abc"]
    server.faults["/c.gz"] = [fault] * tries
    with pytest.raises(FselError, match=rf"c\.gz.*{message}"):
        store.ingest_ngrams(urls)
    assert totals(store) == (0, 0)
    assert (store.status()["unfinished"], store.clean()["spared"]) == (1, 1)
    assert store.ingest_ngrams(urls)["read"] == 9000
    assert server.asked == {"/a.gz": 1, "/b.gz": 1, "/c.gz": tries + 1}
    assert totals(store) == (9000, 3 * 3000 * 3001 // 2)
    assert store.status()["unfinished"] == 0


def counted(store, order):
    table = ["unigrams", "bigrams", "trigrams"][order - 1]
    return {tuple(words): n for *words, n in rows(store, f"select * exclude (source) from {table}")}


def expected(sentences, order):
    marked = (["<S>", *sentence, "</S>"] for sentence in sentences)
    return Counter(
        gram for words in marked for gram in zip(*(words[n:] for n in range(order)), strict=False)
    )


def test_tokens_and_sentences(store, write):
    text = '\ufeffHe said, "It\'s 3.5 km." Well-known?! Yes\r\nit is\r\n \r\nHa\u0301z हिन्दी 你好。再见'
    store.ingest_text(write("t", text))
    sentences = [
        'He said , " It\'s 3.5 km . "',
        "Well-known ? !",
        "Yes it is",
        "Ház हिन्दी 你 好 。",
        "再 见",
    ]
    assert counted(store, 2) == expected(map(str.split, sentences), 2)
    assert rows(store, "select total, cutoff from sources") == [(32, 1)]


def test_text_larger_than_memory_equals_a_counter(store, write, monkeypatch):
    monkeypatch.setattr(counting, "BLOCK", 101)
    monkeypatch.setattr(counting, "SPILL", 300)
    rng = np.random.default_rng(0)
    text = "".join(rng.choice(["a ", "Bő ", "cc\n", "d, ", "e. ", "f\n\n"], 2000))
    store.ingest_text(
        [write("1", text), write("2.gz", "Bő a")], order=3, lowercase=True, min_count=2
    )
    pieces = [*re.split(r"(?<=\.) |\n\n", text.lower()), "bő a"]
    sentences = list(filter(None, (re.findall(r"\w+|\S", piece) for piece in pieces)))
    for order in (1, 2, 3):
        assert counted(store, order) == {
            g: n for g, n in expected(sentences, order).items() if n >= 2
        }


def test_counting_a_corpus_in_the_store(store, write):
    store.ingest_conll(write("c", "Mr. NNP\nX NNP\n\nYes UH\n"))
    store.ingest_text(corpus="conll")
    assert counted(store, 2) == expected([["Mr.", "X"], ["Yes"]], 2)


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
