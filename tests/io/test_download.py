import gzip

import pytest

from fsel import FselError
from fsel.io import download
from tests.support.ngrams import body
from tests.support.servers import serving, without_proxies
from tests.support.stores import rows


@pytest.fixture
def server(monkeypatch):
    """Serves /a and /a.gz, and so on to f."""
    monkeypatch.setattr(download, "PAUSES", (0, 0, 0))
    without_proxies(monkeypatch)
    with serving() as site:
        for letter in "abcdef":
            site.files[f"/{letter}"] = body(letter)
            site.files[f"/{letter}.gz"] = gzip.compress(body(letter))
        yield site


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


@pytest.mark.parametrize("name", ["/x.gz", "/x.xz", "/x.zip"])
def test_a_packed_name_does_not_vouch_for_an_unpacked_reply(store, server, name):
    server.files[name], server.faults[name] = b"a\t1\nb\t2\n", ["cut silently"]
    with pytest.raises(FselError, match="unpacked and without its length"):
        store.ingest_ngrams(server.url + name)
    assert totals(store) == (0, 0)


@pytest.mark.parametrize("bad", [b"<html>\n<h1>Try later</h1>\n</html>\n", b"a\t1\nb\t2\nc\n", b""])
def test_finished_files_survive_a_bad_later_one(cli, store, server, monkeypatch, bad):
    monkeypatch.setattr("fsel.runtime.parallel.cores", lambda: 1)
    urls = [f"{server.url}/{letter}.gz" for letter in "abcdef"]
    good, server.files["/f.gz"] = server.files["/f.gz"], bad
    assert "f.gz" in cli.error("ingest", "ngrams", *urls)
    assert totals(store) == (0, 0)
    server.files["/f.gz"] = good
    assert store.ingest_ngrams(urls)["read"] == 18_000
    assert list(server.asked.values()) == [1, 1, 1, 1, 1, 2]


def test_a_file_that_lists_the_addresses(store, server, write):
    lines = f"\ufeff# Words\r\n{server.url}/a.gz \r\n\r\n{server.url}/b\r\n{server.url}/b\r\n"
    store.ingest_ngrams([write("urls.txt", lines), f"{server.url}/a.gz", write("z", "z\t1\n")])
    assert totals(store) == (6001, 3000 * 3001 + 1)
    with pytest.raises(FselError, match=r"bad\.txt, line 2: a list of addresses"):
        store.ingest_ngrams(write("bad.txt", f"{server.url}/a.gz\nb.gz\n"))


def test_addresses_are_fetched_only_from_a_list_that_is_named(store, server, write):
    write("in/urls.txt", f"{server.url}/a.gz\n")
    store.ingest_ngrams(write("in/visits.csv", f"{server.url}/a,5\n{server.url}/b,2\n").parent)
    assert (totals(store), server.asked) == ((2, 7), {})
