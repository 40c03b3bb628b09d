import ssl
import time
from email.utils import formatdate

import pytest
import trustme

from fsel import FselError
from fsel.io import download
from tests.support.ngrams import body
from tests.support.servers import LOCAL, serving, without_proxies

DATA = body("a")


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The pauses that would have been made."""
    without_proxies(monkeypatch)
    made = []
    monkeypatch.setattr(download, "time", type("Clock", (), {"sleep": made.append}))
    return made


@pytest.fixture
def site():
    with serving() as site:
        site.files["/a"] = DATA
        yield site


@pytest.fixture
def proxy():
    with serving() as proxy:
        proxy.files["/a"] = b"from the proxy"
        yield proxy


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture
def secure(authority):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(LOCAL).configure_cert(context)
    with serving(context) as site:
        site.files["/a"] = DATA
        yield site


@pytest.fixture
def trust(authority, tmp_path, monkeypatch):
    def trust(variable="SSL_CERT_FILE"):
        authority.cert_pem.write_to_path(tmp_path / "ca.pem")
        monkeypatch.delenv("REQUESTS_CA_BUNDLE", raising=False)
        monkeypatch.setenv(variable, str(tmp_path / "ca.pem"))

    return trust


def got(url):
    def read():
        with download.fetch(url) as stream:
            return stream.read()

    return download.retrying(read)


def test_a_drop_resumes_where_it_was(site):
    site.takes_ranges, site.faults["/a"] = True, ["cut", 503, "cut"]
    assert got(f"{site.url}/a") == DATA
    half, more = len(DATA) // 2, (len(DATA) - len(DATA) // 2) // 2
    starts = [headers["Range"] for headers in site.requests["/a"]]
    assert starts == [None, f"bytes={half}-", f"bytes={half}-", f"bytes={half + more}-"]


def test_drops_that_make_progress_do_not_use_up_the_tries(site):
    site.takes_ranges, site.faults["/a"] = True, ["cut"] * 12
    assert got(f"{site.url}/a") == DATA
    assert site.asked == {"/a": 13}


@pytest.mark.parametrize("faults", [["cut", "cut"], ["cut chunks", "chunks"]])
def test_a_server_without_ranges_sends_all_again(site, faults):
    site.faults["/a"] = list(faults)
    assert got(f"{site.url}/a") == DATA


@pytest.mark.parametrize("takes_ranges", [True, False])
def test_two_versions_of_a_file_are_never_joined(site, takes_ranges):
    site.takes_ranges, site.faults["/a"] = takes_ranges, ["cut and change"]
    site.files["/a.new"] = body("b")
    assert got(f"{site.url}/a") == body("b")


def test_a_wrong_range_is_not_used(site):
    site.takes_ranges, site.faults["/a"] = True, ["cut", "wrong range"]
    assert got(f"{site.url}/a") == DATA


def test_retry_after(site, pauses):
    date = formatdate(time.time() + 200, usegmt=True)
    site.faults["/a"] = [(429, {"Retry-After": wait}) for wait in ("7", "soon", date)]
    assert got(f"{site.url}/a") == DATA
    assert pauses == [7, 1, pytest.approx(200, abs=60)]


def test_a_very_long_wait_is_left_to_the_user(site, pauses):
    site.faults["/a"] = [(503, {"Retry-After": "3600"})]
    with pytest.raises(FselError, match=r"503.*a wait of 3,600 s"):
        got(f"{site.url}/a")
    assert pauses == []


def test_redirects(site, pauses):
    site.faults["/old"] = [(302, {"Location": "/a"})]
    assert got(f"{site.url}/old") == DATA
    site.faults["/loop"] = [(302, {"Location": "/loop"})] * 40
    with pytest.raises(FselError, match="redirects never end"):
        got(f"{site.url}/loop")
    assert pauses == []


@pytest.mark.parametrize("variable", ["http_proxy", "ALL_PROXY"])
@pytest.mark.parametrize("scheme", ["http://", ""])
def test_a_proxy_with_a_password(site, proxy, monkeypatch, variable, scheme):
    proxy.password = "me:p@ss:"
    monkeypatch.setenv(variable, f"{scheme}me:p%40ss%3A@{proxy.address}")
    assert got(f"{site.url}/a") == b"from the proxy"
    monkeypatch.setenv("no_proxy", LOCAL)
    assert got(f"{site.url}/a") == DATA


def test_https_through_a_proxy(secure, proxy, trust, monkeypatch):
    trust()
    proxy.password, proxy.tunnel_port = "me:secret", secure.server_port
    monkeypatch.setenv("https_proxy", f"me:secret@{proxy.address}")
    assert got(f"{secure.url}/a") == DATA
    assert proxy.asked == {secure.address: 1}
    assert "Proxy-Authorization" not in secure.requests["/a"][0]


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_wrong_proxy_password_is_not_tried_again(site, proxy, monkeypatch, scheme):
    proxy.password = "me:secret"
    monkeypatch.setenv(f"{scheme}_proxy", f"me:wrong@{proxy.address}")
    with pytest.raises(FselError, match="the proxy wants a user and a password") as refusal:
        got(f"{scheme}://{site.address}/a")
    assert proxy.connections == 1
    assert "wrong" not in str(refusal.value)


def test_an_unusable_proxy_does_not_show_its_password(site, monkeypatch):
    monkeypatch.setenv("http_proxy", f"me:secret@{LOCAL}:port")
    with pytest.raises(FselError, match="not a usable") as refusal:
        got(f"{site.url}/a")
    assert "secret" not in str(refusal.value)


def test_a_bad_certificate_is_not_tried_again(secure):
    with pytest.raises(FselError, match=r"certificate is not trusted.*SSL_CERT_FILE"):
        got(f"{secure.url}/a")
    assert secure.connections == 1


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "CURL_CA_BUNDLE"])
def test_certificates_of_ones_own(secure, trust, variable):
    trust(variable)
    assert got(f"{secure.url}/a") == DATA
