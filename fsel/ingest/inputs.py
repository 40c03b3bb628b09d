"""From paths, folders, archives and URLs to bytes and text. Every reader starts here."""

import codecs
import io
import lzma
import re
import sys
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import IO, Any

from fsel.errors import FselError, InputError
from fsel.files import PathLike, token
from fsel.ingest.download import Interrupted, fetch
from fsel.progress import log

MAX_LINE = 64 << 20  # bytes in a line of a streamed file
MAX_WHOLE = 1 << 30  # bytes of a file, or a tar archive, that is read whole
CHUNK = 1 << 20  # small enough to stay in the processor's cache

Paths = PathLike | Sequence[PathLike]
Advance = Callable[[float], None]

_COMPRESSED = re.compile(r"\.(gz|bz2|xz|zst)$", re.I)
_TAR = re.compile(r"\.(tar(\.(gz|bz2|xz))?|tgz)$", re.I)
_FENCE = re.compile(r"(\n*)```\w*\n")
_NOT_DATA = re.compile(
    r"(.*\b)?(readme|licen[cs]e|copying|changelog)([._-].*)?|thumbs\.db|desktop\.ini|~\$.*|.*~",
    re.I,
)


@dataclass(frozen=True)
class Input:
    """One stream of data: a file, a member of an archive, a URL or standard input."""

    location: str
    member: str | None = None
    named: bool = True  # the user named it, as opposed to a folder or archive that holds it
    encoding: str = "utf-8"
    data: bytes | None = field(default=None, repr=False, compare=False)  # of a tar member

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
            return _zip(self.location).getinfo(self.member).file_size
        return Path(self.location).stat().st_size

    @property
    def fingerprint(self) -> str:
        """Equal for the same unchanged file, however it was reached."""
        if self.remote:
            return self.location
        if not (path := Path(self.location)).is_file():
            return f"pipe {token()}"
        stat = path.stat()
        return f"{path.resolve() / (self.member or '')} {stat.st_size} {stat.st_mtime_ns}"

    @contextmanager
    def open(self, advance: Advance | None = None) -> Iterator[IO[bytes]]:
        """The decompressed bytes. `advance` hears of the bytes read, up to `size`."""
        from xopen import xopen

        with ExitStack() as stack:
            counted = _Counted(self._raw(stack), advance, known_size=not self.remote)
            try:
                yield stack.enter_context(
                    xopen(io.BufferedReader(counted, 1 << 20), "rb", threads=0)
                )
            except Exception as error:
                if not _is_damage(error):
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
                return stack.enter_context(_zip(self.location).open(self.member))
            except (zipfile.BadZipFile, RuntimeError, OSError, UnicodeError) as error:
                problem = f"the zip is damaged, locked or of a rare kind ({error}). Unpack it."
                raise InputError(self, None, problem) from error
        if self.location == "-":
            return sys.stdin.buffer
        return stack.enter_context(Path(self.location).open("rb"))

    def text(self) -> str:
        """The whole text in composed Unicode, with every kind of line end as a line feed."""
        pieces: list[bytes] = []
        with self.open() as stream:
            while piece := stream.read(CHUNK):
                pieces.append(piece)
                if len(pieces) * CHUNK > MAX_WHOLE:
                    problem = f"it is over the limit of {MAX_WHOLE >> 30} GiB a file. Split it."
                    raise InputError(self, None, problem)
        text = self.decode(b"".join(pieces)).removeprefix("\ufeff")
        return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))

    def data_text(self) -> str:
        """The text, with empty lines in place of a Markdown code fence around it all."""
        text = self.text()
        if (fence := _FENCE.match(text)) and (rest := text.rstrip()).endswith("\n```"):
            return fence[1] + rest[fence.end() - 1 : -3]
        return text

    def lines(self) -> list[str]:
        text = self.data_text()
        return text.removesuffix("\n").split("\n") if text else []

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


def is_url(location: object) -> bool:
    return str(location).lower().startswith(("http://", "https://"))


def expand(paths: Paths, encoding: str = "utf-8", urls: bool = False) -> list[Input]:
    """Every input under `paths`, once. READMEs, licences and hidden files in folders are not."""
    try:
        b"".decode(encoding) or codecs.lookup(encoding)
    except LookupError as error:
        raise FselError(
            f"Unknown encoding {encoding!r}. Try latin-1, iso-8859-2 or utf-16."
        ) from error
    found: dict[tuple[Path | str, str], Input] = {}
    for given in as_list(paths):
        if is_url(given) and not urls:
            raise FselError(f"{given}: this command reads local files. Download it first.")
        inputs = list(_inputs(given, encoding))
        if not inputs:
            raise InputError(given, None, "there are no data files in it.")
        for new in inputs:
            place = new.location if new.remote else Path(new.location).resolve()
            found.setdefault((place, new.member or ""), new)
    if not found:
        raise FselError("Give at least one file or folder to read.")
    return list(found.values())


def single(path: Paths, encoding: str = "utf-8") -> Input:
    """The input of a command that reads one file."""
    first, *others = expand(path, encoding)
    if others:
        raise FselError(f"Give one file, not several ({first}, {others[0]}).")
    return first


def choose(inputs: list[Input], wanted: Callable[[Input], object], why: str) -> list[Input]:
    """Leave out, with a note, what came in a folder or archive and is not `wanted`."""
    kept = [each for each in inputs if each.named or wanted(each)]
    if not kept:
        raise InputError(inputs[0].location, None, f"nothing here can be read: {why}.")
    if skipped := len(inputs) - len(kept):
        example = next(each for each in inputs if not (each.named or wanted(each)))
        log.info("Skipped %d of %d files, such as %s: %s.", skipped, len(inputs), example, why)
    seen: dict[PurePosixPath, Input] = {}
    for each in kept:
        if not each.remote and (twin := seen.setdefault(each.path, each)) is not each:
            raise InputError(each, None, f"it would repeat {twin}. Give only one of the two.")
    return kept


def as_list(paths: Paths) -> list[str]:
    return [str(p) for p in paths] if isinstance(paths, list | tuple) else [str(paths)]


def _inputs(given: str, encoding: str) -> Iterator[Input]:
    path = Path(given)
    if is_url(given) or given == "-":
        yield Input(given, encoding=encoding)
    elif path.is_dir():
        for file in sorted(path.rglob("*")):
            if not file.is_dir() and _is_data(file.relative_to(path).parts):
                yield from _members(str(file), False, encoding)
    elif path.exists():
        yield from _members(given, True, encoding)
    else:
        raise InputError(given, None, "there is no such file or folder. Check the path.")


def _members(file: str, named: bool, encoding: str) -> Iterator[Input]:
    members: dict[str, bytes | None] = {}
    try:
        if file.lower().endswith(".zip"):
            members = {m.filename: None for m in _zip(file).infolist() if not m.is_dir()}
        elif _TAR.search(file):
            members = dict(_tar(file))
        else:
            yield Input(file, None, named, encoding)
    except Exception as error:
        if not (_is_damage(error) or isinstance(error, NotImplementedError | UnicodeError)):
            raise
        raise InputError(
            file, None, f"the archive is damaged ({error}). Get a new copy."
        ) from error
    names = sorted(name for name in members if _is_data(PurePosixPath(name).parts))
    for name in names:
        yield Input(file, name, named and len(names) == 1, encoding, members[name])


def _tar(file: str) -> Iterator[tuple[str, bytes]]:
    """A compressed tar has no index, so its members are read in one go."""
    size = 0
    with Input(file).open() as stream:
        with tarfile.open(fileobj=stream, mode="r|") as archive:
            for member in archive:
                if (size := size + member.size) > MAX_WHOLE:
                    problem = f"it holds over {MAX_WHOLE >> 30} GiB. Unpack it; give the folder."
                    raise InputError(file, None, problem)
                if member.isfile() and (content := archive.extractfile(member)):
                    yield member.name, content.read()
        stream.read(CHUNK)  # reach the checksum


def _is_data(parts: Sequence[str]) -> bool:
    hidden = any(part.startswith((".", "__MACOSX")) and part != ".." for part in parts)
    return not hidden and not _NOT_DATA.fullmatch(parts[-1])


def _zip(file: str) -> zipfile.ZipFile:
    stat = Path(file).stat()
    return _open_zip(Path(file).resolve(), stat.st_size, stat.st_mtime_ns)


@lru_cache(maxsize=4)
def _open_zip(path: Path, *version: int) -> zipfile.ZipFile:
    return zipfile.ZipFile(path)


def _is_damage(error: Exception) -> bool:
    from gzip import BadGzipFile

    from isal.igzip_lib import IsalError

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
