"""Streaming a URL, and carrying on when the network lets it down."""

import io
import shutil
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO
from urllib.parse import urlsplit

from fsel.runtime.errors import FselError
from fsel.runtime.progress import log
lazy from fsel.io.http import Body

PAUSES = (0.5, 1, 2, 4, 8)  # seconds before each new try
LONGEST_PAUSE = 300  # seconds that a server may ask for, in Retry-After


class DownloadError(FselError):
    """A URL could not be read. The files that were finished stay, for the next run."""


class Passing(DownloadError):
    """A failure that another try may not meet, after the `wait` that the server asks for."""

    def __init__(self, problem: str, wait: float = 0) -> None:
        super().__init__(problem)
        self.wait = wait


class Dropped(Passing):
    """The bytes so far are good, so another try can go on after them."""


class Interrupted(Passing):
    """The bytes so far are in doubt, so another try must start from nothing."""


@contextmanager
def fetch(url: str) -> Iterator[IO[bytes]]:
    """The body at `url`, as it arrives. A body shorter than announced is an error."""
    with io.BufferedReader(Body(url)) as body:
        if urlsplit(url).path.lower().endswith(".zip"):
            yield from _unzipped(url, body)
        else:
            yield body


def retrying[T](read: Callable[[], T], failure: type[Passing] = Interrupted) -> T:
    """Call `read` again after each such `failure`, a few times, with growing pauses."""
    pauses = iter(PAUSES)
    while True:
        try:
            return read()
        except failure as error:
            pause = next(pauses, None)
            if pause is None or error.wait > LONGEST_PAUSE:
                why = f"and asks for a wait of {error.wait:,.0f} s"
                if pause is None:
                    why = f"after {len(PAUSES) + 1} tries"
                raise DownloadError(
                    f"{error}, {why}. Run the same command later: it resumes with the files "
                    "that are not finished."
                ) from error
            pause = max(pause, error.wait)
            log.info("%s; trying again in %.3g s.", error, pause)
        time.sleep(pause)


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
