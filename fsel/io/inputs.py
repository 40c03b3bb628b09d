"""One input as bytes or text, whether it is a file, in an archive, a URL or standard input."""

import codecs
import io
import lzma
import re
import sys
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import IO, Any
lazy from gzip import BadGzipFile

lazy from isal.igzip_lib import IsalError
lazy from xopen import xopen

from fsel.io.download import Interrupted, fetch
from fsel.runtime.errors import InputError
from fsel.runtime.files import fingerprint, token

MAX_LINE = 64 << 20  # bytes in a line of a streamed file
MAX_WHOLE = 1 << 30  # bytes of a file, or a tar archive, that is read whole
CHUNK = 1 << 20  # small enough to stay in the processor's cache

Advance = Callable[[float], None]

_COMPRESSED = re.compile(r"\.(gz|bz2|xz|zst)$", re.I)


@dataclass(frozen=True)
class Input:
    """One stream of data: a file, a member of an archive, a URL or standard input."""

    location: str
    member: str | None = None
    named: bool = True  # the user named it, as opposed to a folder or archive that holds it
    encoding: str = "utf-8"
    data: bytes | None = field(default=None, repr=False, compare=False)  # if held in memory
    is_tidy: bool = field(default=False, compare=False)  # whether `data` is what `utf8` gives

    def __str__(self) -> str:
        if self.location == "-":
            return "standard input"
        return f"{self.location}/{self.member}" if self.member else self.location

    @property
    def path(self) -> PurePosixPath:
        """Where it lies, without a compression suffix."""
        where = str(self).partition("?")[0] if self.remote else Path(str(self)).as_posix()
        return PurePosixPath(_COMPRESSED.sub("", where))

    @property
    def name(self) -> str:
        return self.path.name.lower()

    @property
    def remote(self) -> bool:
        return is_url(self.location)

    @property
    def size(self) -> int:
        """Bytes before decompression; 1 where that is unknown."""
        if self.data is not None:
            return len(self.data)
        if self.remote or not Path(self.location).is_file():
            return 1
        if self.member:
            return opened_zip(self.location).getinfo(self.member).file_size
        return Path(self.location).stat().st_size

    @property
    def fingerprint(self) -> str:
        if self.remote:
            return self.location
        path = Path(self.location)
        return fingerprint(path, self.member) if path.is_file() else f"pipe {token()}"

    @contextmanager
    def open(self, advance: Advance | None = None) -> Iterator[IO[bytes]]:
        """The decompressed bytes. `advance` hears of the bytes read, up to `size`."""
        with ExitStack() as stack:
            counted = _Counted(self._raw(stack), advance, known_size=not self.remote)
            try:
                yield stack.enter_context(
                    xopen(io.BufferedReader(counted, 1 << 20), "rb", threads=0)
                )
            except Exception as error:
                if not is_damage(error):
                    raise
                problem = f"the file is damaged or cut short ({error}). Get a new copy of it."
                if self.remote:
                    raise Interrupted(f"{self}: the download is damaged or cut short") from error
                raise InputError(self, None, problem) from error

    def _raw(self, stack: ExitStack) -> IO[bytes]:
        if self.data is not None:
            return io.BytesIO(self.data)
        if self.remote:
            return stack.enter_context(fetch(self.location))
        if self.member:
            try:
                return stack.enter_context(opened_zip(self.location).open(self.member))
            except (zipfile.BadZipFile, RuntimeError, OSError, UnicodeError) as error:
                problem = f"the zip is damaged, locked or of a rare kind ({error}). Unpack it."
                raise InputError(self, None, problem) from error
        if self.location == "-":
            return sys.stdin.buffer
        return stack.enter_context(Path(self.location).open("rb"))

    def whole(self) -> bytes:
        """All the decompressed bytes."""
        data, fits = io.BytesIO(), self.size <= MAX_WHOLE
        with self.open() as stream:
            while fits and data.tell() <= MAX_WHOLE:
                if not data.write(stream.read(CHUNK)):
                    return data.getvalue()
        raise InputError(
            self, None, f"it is over the limit of {MAX_WHOLE >> 30} GiB a file. Split it."
        )

    def text(self) -> str:
        """The whole text in composed Unicode, with every kind of line end as a line feed."""
        text = self.decode(self.whole()).removeprefix("\ufeff")
        text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
        return unicodedata.normalize("NFC", text)

    def utf8(self) -> bytes:
        """The `text`, encoded."""
        return self.data if self.is_tidy and self.data else self.text().encode()

    def lines(self) -> list[str]:
        return split_lines(self.text())

    def in_memory(self) -> Input:
        """The same input, held so that it can be read twice even if it is a pipe."""
        return replace(self, data=self.whole())

    def decode(self, data: bytes, first_line: int = 1) -> str:
        try:
            text = data.decode(self.encoding)
            if "\0" not in text:
                return text
            at = data.find(b"\0")
        except UnicodeDecodeError as error:
            at = error.start
        raise self.not_text(first_line + data.count(b"\n", 0, at))

    def not_text(self, line: int) -> InputError:
        return InputError(
            self,
            line,
            f"this is not {self.encoding.upper()} text. Save the file as plain UTF-8 text, or "
            "name its encoding with --encoding where the command has it.",
        )

    def chunks(self, advance: Advance | None = None) -> Iterator[bytes]:
        """The bytes in pieces of about a megabyte, each of whole lines."""
        with self.open(advance) as stream:
            rest = stream.read(len(codecs.BOM_UTF8)).removeprefix(codecs.BOM_UTF8)
            long: list[bytes] = []  # the blocks of a line that has not ended yet
            while block := stream.read(CHUNK):
                # A final \r may be half of a \r\n, so it never ends a chunk.
                cut = block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -1) + 1
                if len(long) * CHUNK > MAX_LINE:
                    problem = f"a line is over the limit of {MAX_LINE >> 20} MiB. Add line breaks."
                    raise InputError(self, None, problem)
                if cut:
                    yield b"".join((rest, *long, memoryview(block)[:cut]))
                    rest, long = block[cut:], []
                else:
                    long.append(block)
            if rest := b"".join((rest, *long)):
                yield rest


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, at line feeds alone."""
    return text.removesuffix("\n").split("\n") if text else []


def is_url(location: object) -> bool:
    return str(location).lower().startswith(("http://", "https://"))


def opened_zip(file: str) -> zipfile.ZipFile:
    stat = Path(file).stat()
    return _open_zip(Path(file).resolve(), stat.st_size, stat.st_mtime_ns)


@lru_cache(maxsize=4)
def _open_zip(path: Path, *version: int) -> zipfile.ZipFile:
    return zipfile.ZipFile(path)


def is_damage(error: Exception) -> bool:
    archives: tuple[Any, ...] = (zipfile.BadZipFile, tarfile.TarError, IsalError)
    return (
        isinstance(error, (EOFError, BadGzipFile, zlib.error, lzma.LZMAError, *archives))
        or type(error).__name__ == "ZstdError"  # its module depends on the version of Python
        or (type(error) is OSError and error.errno is None)  # bzip2 has no error of its own
    )


class _Counted(io.RawIOBase):
    def __init__(self, raw: Any, advance: Advance | None, known_size: bool) -> None:
        self._raw, self._advance, self._known_size = raw, advance, known_size

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._raw.readinto(buffer)
        if self._advance:
            self._advance(size if self._known_size else 0)
        return size
