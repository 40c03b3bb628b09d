"""One file over HTTP. Requests sees to proxies, redirects, passwords and certificates."""

import io
import re
import ssl
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import requests
import urllib3

from fsel.io.download import DownloadError, Dropped, Interrupted, retrying

TIMEOUT = 60  # seconds of silence
PASSING_STATUSES = {408, 425, 429, 500, 502, 503, 504}
# How gzip, xz, bzip2 and zip files start. They mark their own end, so a cut shows on unpacking.
_PACKED = re.compile(rb"\x1f\x8b|\xfd7zXZ|BZh[1-9]1AY|PK\x03\x04")
_RANGE = re.compile(r"bytes (\d+)-\d+/(\d+)")


class Body(io.RawIOBase):
    """The bytes at a URL. When the connection drops, it asks for the rest."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._session = requests.Session()
        self._response: requests.Response | None = None
        self._position = self._checksum = 0  # of the bytes that were handed out
        self._is_packed = False
        self._length: int | None = None
        self._version: str | None = None
        self._session.headers["Accept-Encoding"] = "identity"
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, _Adapter())

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        # Each read has its own tries, so a long download survives any number of drops.
        data = retrying(lambda: self._read(len(buffer)), Dropped)
        self._position += len(data)
        self._checksum = zlib.crc32(data, self._checksum)
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self._disconnect()
        self._session.close()
        super().close()

    def _disconnect(self) -> None:
        if self._response is not None:
            self._response.close()
        self._response = None

    def _read(self, size: int) -> bytes:
        if self._position == self._length:
            return b""
        try:
            with _explained(self._url):
                stream = (self._connect() if self._response is None else self._response).raw
                has_end = self._length is not None or stream.chunked
                data = stream.read(size)
            if not data and self._length:
                raise Dropped(f"{self._url}: the reply is cut short")
        except Dropped:
            self._disconnect()
            raise
        if not self._position:
            self._is_packed = bool(_PACKED.match(data))
        if not (has_end or self._is_packed):
            raise DownloadError(
                f"{self._url}: the server sends it unpacked and without its length, so a cut "
                "could go unnoticed. Download it, and give its path."
            )
        return data

    def _connect(self) -> requests.Response:
        """A reply whose next byte is the one at `_position`."""
        headers = {}
        if self._position and self._length:
            headers["Range"] = f"bytes={self._position}-"
            if self._version:
                headers["If-Range"] = self._version
        response = self._session.get(self._url, headers=headers, stream=True, timeout=TIMEOUT)
        self._response = response
        if headers and response.status_code in (206, 416):
            self._check_rest(response)
            return response
        if response.status_code != 200:
            raise _refusal(self._url, response.status_code, response.reason, _wait(response))
        length = response.raw.length_remaining
        if self._position:
            self._skip_known(response)
        self._length, self._version = length, _version(response)
        return response

    def _check_rest(self, response: requests.Response) -> None:
        span = _RANGE.fullmatch(response.headers.get("Content-Range", ""))
        fits = span and (int(span[1]), int(span[2])) == (self._position, self._length)
        if not fits or _version(response) not in (None, self._version):
            raise Interrupted(f"{self._url}: the file changed during the download")

    def _skip_known(self, response: requests.Response) -> None:
        """The server starts again. It is the same file if it starts with the same bytes."""
        left, checksum = self._position, 0
        while left and (data := response.raw.read(min(left, 1 << 20))):
            left, checksum = left - len(data), zlib.crc32(data, checksum)
        if left or checksum != self._checksum:
            raise Interrupted(f"{self._url}: the file changed during the download")


class _Adapter(requests.adapters.HTTPAdapter):
    """Two things that curl does and Requests does not."""

    def send(self, request: Any, **settings: Any) -> Any:  # type: ignore[override]
        """A proxy needs no scheme."""
        settings["proxies"] = {
            scheme: proxy if "://" in proxy else f"http://{proxy}"
            for scheme, proxy in settings["proxies"].items()
        }
        return super().send(request, **settings)

    def build_connection_pool_key_attributes(self, request: Any, *settings: Any) -> Any:
        """The system's certificates are trusted, and those of SSL_CERT_FILE."""
        host, pool = super().build_connection_pool_key_attributes(request, *settings)
        if host["scheme"] == "https":
            pool["ssl_context"] = ssl.create_default_context()
        return host, pool


def _version(response: requests.Response) -> str | None:
    """What tells this version of the file from another. A weak ETag may not be used for that."""
    tag = response.headers.get("ETag")
    return tag if tag and not tag.startswith("W/") else response.headers.get("Last-Modified")


def _wait(response: requests.Response) -> float:
    with suppress(urllib3.exceptions.InvalidHeader, ValueError, OverflowError):
        return urllib3.Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    return 0


def _refusal(url: str, status: int, reason: str, wait: float = 0) -> DownloadError:
    if status == 407:
        return DownloadError(
            f"{url}: the proxy wants a user and a password, or refuses them. Give them in "
            "http_proxy or https_proxy, as in http://USER:PASSWORD@HOST:PORT."
        )
    problem = f"{url}: the server answers {status} {reason}"
    if status in PASSING_STATUSES:
        return Dropped(problem, wait)
    return DownloadError(f"{problem}. Check the address.")


@contextmanager
def _explained(url: str) -> Iterator[None]:
    """Say what went wrong, and whether to try again."""
    try:
        yield
    except DownloadError:
        raise
    except requests.TooManyRedirects as error:
        raise DownloadError(f"{url}: its redirects never end. Check the address.") from error
    except ValueError:
        # The library's own message may quote the proxy's password.
        raise DownloadError(
            f"{url}: this address, the one it redirects to, or the proxy's is not a usable HTTP "
            "address. Check it, and http_proxy, https_proxy and all_proxy."
        ) from None
    except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
        raise _failure(url, error) from error
    except OSError as error:  # such as a missing file of certificates
        raise DownloadError(f"{url}: {error}") from error


def _failure(url: str, error: Exception) -> DownloadError:
    cause: BaseException = error
    while earlier := cause.__cause__ or cause.__context__:
        cause = earlier
    if isinstance(cause, ssl.SSLCertVerificationError):
        return DownloadError(
            f"{url}: the server's certificate is not trusted ({cause.verify_message}). If your "
            "network has certificates of its own, name their file in SSL_CERT_FILE."
        )
    if tunnel := re.match(r"Tunnel connection failed: (\d+) ?(.*)", str(cause)):
        return _refusal(url, int(tunnel[1]), f"{tunnel[2]} (from the proxy)")
    if isinstance(error, urllib3.exceptions.ProtocolError):
        return Dropped(f"{url}: the reply is cut short")
    to_proxy = " to the proxy" if isinstance(error, requests.exceptions.ProxyError) else ""
    return Dropped(f"{url}: the connection{to_proxy} failed ({str(cause)[:100]})")
