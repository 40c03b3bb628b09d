import gzip
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from fsel import FselError
from fsel.io import download
from tests.support.ngrams import body
from tests.support.stores import rows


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
