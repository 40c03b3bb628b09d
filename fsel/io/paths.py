"""From the paths that a user gives to the inputs under them. Every reader starts here."""

import codecs
import io
import os
import re
import tarfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

lazy import polars as pl

from fsel.io.inputs import CHUNK, MAX_WHOLE, Input, is_damage, is_url, opened_zip
from fsel.io.line_counts import LineCounts
from fsel.runtime.errors import FselError, InputError
from fsel.runtime.files import PathLike
from fsel.runtime.progress import log
from fsel.spec.options.base import Paths

_TAR = re.compile(r"\.(tar(\.(gz|bz2|xz))?|tgz)$", re.I)
_ABOUT_DATA = re.compile(r"(.*\b)?(readme|licen[cs]e|copying|changelog)([._-].*)?", re.I)
_LEFT_BY_PROGRAMS = re.compile(r"thumbs\.db|desktop\.ini|~\$.*|.*~", re.I)
ABOUT_DATA, HIDDEN = "README or licence", "hidden or backup file"  # reasons to skip a file


def expand(
    paths: Paths,
    encoding: str = "utf-8",
    urls: bool = False,
    line_counts: LineCounts | None = None,
) -> list[Input]:
    """Every input under `paths`, once. READMEs, licences and hidden files in folders are not."""
    line_counts = line_counts or LineCounts()
    found = expand_with_readmes(paths, encoding, line_counts, urls)
    inputs = without_readmes(found, list(filter(is_readme, found)), line_counts)
    if not inputs:
        raise InputError(found[0], None, "there are no data files beside it. To read it, name it.")
    return inputs


def is_readme(source: Input) -> bool:
    """Whether this came in a folder or archive, and is named like a README or a licence."""
    return not source.named and bool(_ABOUT_DATA.fullmatch(source.name))


def without_readmes(
    inputs: list[Input], readmes: list[Input], line_counts: LineCounts
) -> list[Input]:
    if readmes:
        log.info("Skipped as READMEs or licences: %s.", some_of(readmes))
    line_counts.drop(ABOUT_DATA, len(readmes))
    skipped = set(readmes)
    return [each for each in inputs if each not in skipped]


def some_of(inputs: list[Input]) -> str:
    """For a message: the first of these, and how many follow."""
    return f"{inputs[0]} and {len(inputs) - 1:,} more" if inputs[1:] else str(inputs[0])


def expand_with_readmes(
    paths: Paths, encoding: str, line_counts: LineCounts, urls: bool = False
) -> list[Input]:
    """`expand` for a caller that knows better which files are READMEs."""
    try:
        b"".decode(encoding) or codecs.lookup(encoding)
    except LookupError as error:
        raise FselError(
            f"Unknown encoding {encoding!r}. Try latin-1, iso-8859-2 or utf-16."
        ) from error
    if is_frame(paths):
        return [_frame(paths)]
    found: dict[tuple[Path | str, str], Input] = {}
    for given in map(str, as_list(paths)):
        if is_url(given) and not urls:
            raise FselError(f"{given}: this command reads local files. Download it first.")
        inputs = list(_inputs(given, encoding, line_counts))
        if not inputs:
            raise InputError(given, None, "there are no data files in it.")
        for new in inputs:
            place = new.location if new.remote else Path(new.location).resolve()
            found.setdefault((place, new.member or ""), new)
    if not found:
        raise FselError("Give at least one file or folder to read.")
    return list(found.values())


def expand_rereadable(paths: Paths, encoding: str) -> list[Input]:
    """`expand` for a caller that reads its input twice."""
    inputs = expand(paths, encoding)
    if any(each.location == "-" for each in inputs):
        raise FselError("This input is read twice, so give a file instead of a pipe.")
    return inputs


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


def as_list(paths: Any) -> list[PathLike]:
    one = isinstance(paths, str | os.PathLike) or not isinstance(paths, Iterable)
    given = [paths] if one else list(paths)
    for each in given:
        if not isinstance(each, str | os.PathLike):
            raise FselError(f"Expected a path or a text, not {each!r:.40} ({type(each).__name__}).")
    return given


def is_frame(value: object) -> bool:
    """Whether this is a table in memory: Polars', pandas', Arrow's or DuckDB's."""
    return hasattr(value, "__arrow_c_stream__") and hasattr(value, "columns")


def _frame(frame: Any) -> Input:
    try:
        pl.DataFrame(frame).write_parquet(data := io.BytesIO(), compression="uncompressed")
    except (TypeError, ValueError, pl.exceptions.PolarsError) as error:
        raise FselError(f"Each column of a data frame needs one plain type ({error}).") from error
    return Input("<data frame>.parquet", data=data.getvalue())


def _inputs(given: str, encoding: str, line_counts: LineCounts) -> Iterator[Input]:
    path = Path(given)
    if is_url(given) or given == "-":
        yield Input(given, encoding=encoding)
    elif path.is_dir():
        for file in sorted(_files(path, frozenset())):
            if _is_hidden(file.relative_to(path).parts):
                line_counts.drop(HIDDEN)
            else:
                yield from _members(str(file), False, encoding, line_counts)
    elif path.exists():
        yield from _members(given, True, encoding, line_counts)
    else:
        raise InputError(given, None, "there is no such file or folder. Check the path.")


def _files(folder: Path, above: frozenset[Path]) -> Iterator[Path]:
    """Links to folders are followed, unless they lead back to one of those `above`."""
    if (real := folder.resolve()) not in above:
        for path in folder.iterdir():
            yield from _files(path, above | {real}) if path.is_dir() else [path]


def _members(file: str, named: bool, encoding: str, line_counts: LineCounts) -> Iterator[Input]:
    members: dict[str, bytes | None] = {}
    try:
        if file.lower().endswith(".zip"):
            members = {m.filename: None for m in opened_zip(file).infolist() if not m.is_dir()}
        elif _TAR.search(file):
            members = dict(_tar(file))
        else:
            yield Input(file, None, named, encoding)
    except Exception as error:
        if not (is_damage(error) or isinstance(error, NotImplementedError | UnicodeError)):
            raise
        raise InputError(
            file, None, f"the archive is damaged ({error}). Get a new copy."
        ) from error
    names = sorted(name for name in members if not _is_hidden(PurePosixPath(name).parts))
    line_counts.drop(HIDDEN, len(members) - len(names))
    data = [name for name in names if not _ABOUT_DATA.fullmatch(PurePosixPath(name).name)]
    for name in names:
        yield Input(file, name, named and data == [name], encoding, members[name])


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


def _is_hidden(parts: Sequence[str]) -> bool:
    hidden = any(part.startswith((".", "__MACOSX")) and part != ".." for part in parts)
    return hidden or bool(_LEFT_BY_PROGRAMS.fullmatch(parts[-1]))
