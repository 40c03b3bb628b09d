"""Streaming a URL, and trying a file again when the network lets it down."""

import shutil
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, TypeVar
from urllib.parse import urlsplit

from fsel.runtime.errors import FselError
from fsel.runtime.progress import log

PAUSES = (0.5, 1, 2, 4, 8)  # seconds before each new try
TIMEOUT = 60  # seconds of silence
PASSING = {408, 425, 429, 500, 502, 503, 504}

T = TypeVar("T")


class DownloadError(FselError):
    """A URL could not be read. The files that were finished stay, for the next run."""


class Interrupted(DownloadError):
    """A failure that another try may not meet."""


@contextmanager
def fetch(url: str) -> Iterator[IO[bytes]]:
    """The body at `url`, as it arrives. A body shorter than announced is an error."""
    from urllib.request import getproxies, proxy_bypass

    import urllib3

    parts = urlsplit(url)
    proxy = not proxy_bypass(parts.hostname or "") and getproxies().get(parts.scheme)
    retries = urllib3.Retry(
        total=5, connect=0, read=0, status=0, other=0, respect_retry_after_header=False
    )  # redirects only: `retrying` starts the whole file again
    try:
        with urllib3.ProxyManager(proxy) if proxy else urllib3.PoolManager() as pool:
            response = pool.request(
                "GET", url, preload_content=False, decode_content=False,
                timeout=TIMEOUT, retries=retries,
            )  # fmt: skip
            with response:
                if response.status != 200:
                    problem = f"{url}: the server answers {response.status} {response.reason}"
                    if response.status in PASSING:
                        raise Interrupted(problem)
                    raise DownloadError(f"{problem}. Check the address.")
                framed = response.length_remaining is not None or response.chunked
                if not framed and not parts.path.lower().endswith((".gz", ".xz", ".bz2", ".zip")):
                    raise DownloadError(
                        f"{url}: the server does not give its length, so a cut could go unnoticed. "
                        "Download it, and give its path."
                    )
                if parts.path.lower().endswith(".zip"):
                    yield from _unzipped(url, response)  # type: ignore[arg-type]
                else:
                    yield response  # type: ignore[misc]
    except urllib3.exceptions.HTTPError as error:
        raise Interrupted(f"{url}: the connection failed ({type(error).__name__})") from error


def retrying(read: Callable[[], T]) -> T:
    """Call `read`, which must start from nothing each time, until the network allows it."""
    for pause in PAUSES:
        try:
            return read()
        except Interrupted as error:
            log.info("%s; trying again in %g s.", error, pause)
            time.sleep(pause)
    try:
        return read()
    except Interrupted as error:
        raise DownloadError(
            f"{error}, after {len(PAUSES) + 1} tries. Run the same command later: it resumes "
            "with the files that are not finished."
        ) from error


def _unzipped(url: str, body: IO[bytes]) -> Iterator[IO[bytes]]:
    """A zip's index is at its end, so this one kind of download has to touch the disk."""
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(body, copy)
        if not zipfile.is_zipfile(copy):
            raise Interrupted(f"{url}: the zip is damaged or cut short")
        with zipfile.ZipFile(copy) as archive:
            if len(names := archive.namelist()) != 1:
                raise DownloadError(f"{url} holds {len(names)} files. Download it; give its path.")
            with archive.open(names[0]) as member:
                yield member
