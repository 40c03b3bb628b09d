"""A web server and a proxy on 127.0.0.1, which fail as they are told to."""

import base64
import select
import socket
import threading
from collections import defaultdict
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

LOCAL = "127.0.0.1"
PROXY_VARIABLES = ("http_proxy", "https_proxy", "all_proxy", "no_proxy")


class Site(ThreadingHTTPServer):
    """Serves `files`, by path. `faults[path]` are met first, one a request.

    A fault is a status, a status with headers, or the name of a way to spoil the reply.
    """

    def __init__(self, tls=None):
        super().__init__((LOCAL, 0), _Handler)
        self.files, self.faults = {}, {}
        self.requests = defaultdict(list)  # the headers of each, by path
        self.connections = 0
        self.takes_ranges, self.tls = False, tls
        self.password = None  # "user:password", if it is a proxy that wants one
        self.tunnel_port = None  # the one place that it connects to as a proxy
        self.address = f"{LOCAL}:{self.server_port}"
        self.url = f"{'https' if tls else 'http'}://{self.address}"

    def get_request(self):
        connection, address = super().get_request()
        self.connections += 1
        return self.tls.wrap_socket(connection, True) if self.tls else connection, address

    @property
    def asked(self):
        return {path: len(requests) for path, requests in self.requests.items()}


@contextmanager
def serving(tls=None):
    with Site(tls) as site:
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        """As a proxy for plain HTTP, it answers from its own files."""
        site, path = self.server, urlsplit(self.path).path
        site.requests[path].append(self.headers)
        fault = site.faults[path].pop(0) if site.faults.get(path) else None
        if not self._is_allowed():
            self._start(407, {})
        elif isinstance(fault, int):
            self._start(fault, {})
        elif isinstance(fault, tuple):
            self._start(*fault)
        elif fault != "drop":
            self._send(site.files[path], fault)
            if fault == "cut and change":
                site.files[path] = site.files[f"{path}.new"]

    def _send(self, data, fault):
        status, headers = 200, {"ETag": f'"{hash(data)}"'}
        wanted = self.headers["Range"]
        if wanted and self.server.takes_ranges and self.headers["If-Range"] == headers["ETag"]:
            start = 0 if fault == "wrong range" else int(wanted[len("bytes=") : -1])
            headers["Content-Range"] = f"bytes {start}-{len(data) - 1}/{len(data)}"
            status, data = 206, data[start:]
        if fault in ("chunks", "cut chunks"):
            headers["Transfer-Encoding"] = "chunked"
            data = b"".join(b"1\r\n%c\r\n" % byte for byte in data) + b"0\r\n\r\n"
        elif fault != "cut silently":
            headers["Content-Length"] = len(data)
        self._start(status, headers)
        with suppress(ConnectionError):
            self.wfile.write(data[: len(data) // 2] if fault and "cut" in fault else data)

    def do_CONNECT(self):
        self.server.requests[self.path].append(self.headers)
        if not self._is_allowed():
            self._start(407, {})
            return
        with socket.create_connection((LOCAL, self.server.tunnel_port)) as far, suppress(OSError):
            self._start(200, {})
            other = {far: self.connection, self.connection: far}
            for _ in range(1000):
                ready = select.select(list(other), [], [], 5)[0]
                if not ready or not (data := ready[0].recv(1 << 16)):
                    break
                other[ready[0]].sendall(data)

    def _is_allowed(self):
        if not (password := self.server.password):
            return True
        expected = f"Basic {base64.b64encode(password.encode()).decode()}"
        return self.headers["Proxy-Authorization"] == expected

    def _start(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass


def without_proxies(monkeypatch):
    """Let no setting of this machine send a request elsewhere."""
    for name in PROXY_VARIABLES:
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    monkeypatch.setenv("no_proxy", "nowhere.invalid")  # with none set, macOS's own would apply
