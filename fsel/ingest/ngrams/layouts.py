"""Telling the layouts of n-gram files apart, by their names and their first lines."""

import csv
import re
from dataclasses import dataclass

from fsel.errors import InputError
from fsel.ingest.inputs import Input
from fsel.ingest.ngrams.scan import BOOKS_V1, BOOKS_V2, BOOKS_V3, COUNT_LIST
from fsel.ingest.sheets import header_key, unquote

WEB1T = re.compile(r"vocab|vocab_cs|([2-5])gm-\d{4}")
TOTALS = re.compile(r"total|.*total[_-]?counts.*|totals?\.\w+")

_BOOKS = {
    BOOKS_V3: re.compile(r"[^\t]+\t\d{3,4},\d+,\d+(\t|\s*$)"),
    BOOKS_V2: re.compile(r"[^\t]+\t[12]\d{3}(\t\d+){2}\s*$"),
    BOOKS_V1: re.compile(r"[^\t]+\t[12]\d{3}(\t\d+){3}\s*$"),
}
_YEAR_AND_COUNTS = re.compile(r"\W[12]\W?\d{3}(E\+03)?(\W+\d+){2}")
_SEPARATORS = "\t;,| "
_COUNT_NAMES = re.compile(r"(total|match|raw|word|ngram)?(counts?|freq|frequency)|n|occurrences")
_WORD_NAMES = re.compile(
    r"(first|second|left|right)?(w|word|token|term|gram|form)?s?[1-5]?"
    r"|(n|uni|bi|tri|[1-5])gram|phrase|key|text"
)
_HEAD = 20  # lines that may hold titles and a header


@dataclass(frozen=True)
class Layout:
    kind: int = COUNT_LIST
    separator: str = "\t"
    skip: int = 0  # title and header lines
    web1t: bool = False
    columns: bool = False  # a comma or semicolon parts the words too
    quoted: bool = False

    @property
    def published(self) -> bool:
        """Google's files hold one order each, and each n-gram in one place."""
        return self.web1t or self.kind != COUNT_LIST

    @property
    def tags(self) -> bool:
        return not self.web1t and self.kind != BOOKS_V1

    def cutoff(self, order: int) -> int | None:
        if not self.published:
            return None
        return 200 if self.web1t and order == 1 else 40

    def plain(self, chunk: bytes) -> tuple[bytes, str]:
        """`chunk` without CSV quoting and columns, and the separator that it then has."""
        if not self.columns and not (self.quoted and b'"' in chunk):
            return chunk, self.separator
        lines = (self._tabbed(line.decode()) for line in chunk.splitlines())
        return "".join(f"{line}\n" for line in lines).encode(), "\t"

    def _tabbed(self, line: str) -> str:
        line = line.rstrip(self.separator + " ")
        if self.columns and self.quoted and '"' in line:
            return "\t".join(next(csv.reader([line], delimiter=self.separator), []))
        cells = line.split(self.separator) if self.columns else line.rsplit(self.separator, 1)
        return "\t".join(_unquoted(cell.strip(" ")) if self.quoted else cell for cell in cells)


def sniff(source: Input, chunk: bytes) -> Layout:
    """The layout that most of the first chunk's lines have."""
    if WEB1T.fullmatch(source.name):
        return Layout(web1t=True)
    lines = [line.decode(errors="replace") for line in chunk[: 1 << 20].splitlines()]
    filled = [line for line in lines if line.strip(_SEPARATORS)]
    some = filled[:: max(1, len(filled) // 300)]
    for kind, pattern in _BOOKS.items():
        if sum(bool(pattern.match(line)) for line in some) >= max(1, len(some) / 2):
            return Layout(kind, skip=int(header_key(lines[0]).startswith("ngramyear")))
    separator = _separator(some)
    skip, names = _header(source, lines, separator)
    body = [line.rstrip(separator + " ") for line in lines[skip:] if line.strip(_SEPARATORS)]
    some = body[:: max(1, len(body) // 300)]
    _refuse_ambiguous(source, skip + 1, body[:300], separator)
    if sum(bool(_YEAR_AND_COUNTS.search(line[-80:])) for line in some) > 0.75 * len(some):
        problem = "this looks like Google Books, whose fields need tabs and plain numbers."
        raise InputError(source, skip + 1, problem)
    if _ends_in_a_total(body, separator):
        last = max(n for n, line in enumerate(lines, 1) if line.strip(_SEPARATORS))
        raise InputError(source, last, "this row is the total of the others. Remove it.")
    keys = [line.rpartition(separator)[0] for line in some]
    parted = sum(separator in key and " " not in key and key == unquote(key) for key in keys)
    parted += sum(f'"{separator}"' in key for key in keys)
    columns = len(names) > 2 if names else parted > 0.9 * len(keys)
    return Layout(
        separator=separator,
        skip=skip,
        columns=columns and separator not in "\t ",
        quoted=_is_quoted(body, separator, columns),
    )


def _separator(lines: list[str]) -> str:
    if sum("\t" in line.strip() for line in lines) >= len(lines) / 2:
        return "\t"

    def before_a_count(separator: str) -> int:
        cut = [line.rstrip(separator + " ").rpartition(separator) for line in lines]
        return sum(
            bool(key) and (separator == " " or key[-1] != " " or key[0] == " " or key[-2:] == "  ")
            and bool(re.fullmatch(r'"?-?\d[\d.]*"?', count.strip()))
            for key, _, count in cut
        )  # fmt: skip

    if sum(";" in line for line in lines) > 0.9 * len(lines):
        return ";"  # even where the counts are `1,234`, which is then reported as such
    marks = _SEPARATORS[1:]
    return max(marks, key=lambda s: (before_a_count(s), sum(s in line for line in lines)))


def _header(source: Input, lines: list[str], separator: str) -> tuple[int, list[str]]:
    """How many lines come before the data, and the columns' names."""
    for number, line in enumerate(lines[:_HEAD], 1):
        cells = [unquote(cell.strip()) for cell in line.split(separator) if cell.strip()]
        names = [header_key(cell) for cell in cells]
        counted = [bool(_COUNT_NAMES.fullmatch(name)) for name in names]
        if len(names) > 1 and any(counted) and not any(name.isdigit() for name in names):
            if counted[-1] and all(_WORD_NAMES.fullmatch(name) for name in names[:-1]):
                return number, names
            if counted[-1] and len(names) == 2 and separator != " ":
                return number, names
            if separator != " ":
                problem = f"the columns are {', '.join(cells)}. Keep the words, then the count."
                raise InputError(source, number, problem)
        if len(cells) > 1 and cells[-1].isdigit() and separator in "\t;":
            break  # data
    notes = 0
    while notes < len(lines) - 1 and re.fullmatch(r"(# \w+ \D.*\D|sep=.)", lines[notes]):
        notes += 1
    return notes, []


def _refuse_ambiguous(source: Input, line: int, lines: list[str], separator: str) -> None:
    if len(lines) < 3:
        return
    grouped = {",": r"\s\d{1,3}(,\d{3})+$", " ": r" \d{1,3}( \d{3})+$"}.get(separator)
    if grouped and sum(bool(re.search(grouped, x[-40:])) for x in lines) > len(lines) / 2:
        raise InputError(source, line, "the counts seem to have thousands separators. Remove them.")
    cells = [x.split(separator) for x in lines]
    firsts = [unquote(x[0].strip()) for x in cells]
    if all(len(x) > 2 for x in cells) and all(x.isdecimal() and len(x) < 10 for x in firsts):
        numbers = [int(x) for x in firsts]
        if numbers == list(range(numbers[0], numbers[0] + len(numbers))):
            raise InputError(source, line, "the first column numbers the rows. Remove it.")


def _ends_in_a_total(lines: list[str], separator: str) -> bool:
    if len(lines) < 3 or not re.match(r'"?(grand total|total|sum)\b', lines[-1], re.I):
        return False
    *counts, total = (line.rpartition(separator)[2].strip('" ')[:18] for line in lines)
    return all(map(str.isdecimal, counts)) and str(sum(map(int, counts))) == total


def _is_quoted(lines: list[str], separator: str, columns: bool) -> bool:
    """Whether quotes are CSV quoting. In most n-gram files they are words like any other."""
    marked = [line for line in lines if '"' in line][:1000]
    if not marked:
        return separator in ",;"
    if columns and separator not in "\t ":
        return all(line.count('"') % 2 == 0 for line in marked)
    keys = [line.rpartition(separator)[0].strip(" ") for line in marked]
    if not all('"' not in key or _unquoted(key) != key for key in keys):
        return False
    return separator in ",;" or len(marked) == len(lines[:1000]) or any('"""' in k for k in keys)


def _unquoted(cell: str) -> str:
    inner = unquote(cell)
    return inner if inner and inner == inner.strip() else cell  # `" a "` is a trigram


def read_total(source: Input, years: tuple[int, int]) -> int:
    """The token total in Web 1T's `total`, or in a Books totals file for these years."""
    text = source.text()
    if re.fullmatch(r"\s*\d{1,18}\s*", text):
        return int(text)
    total = 0
    for number, line in enumerate(text.split("\n"), 1):
        if number == 1 and re.search("[A-Za-z]", line):  # v1's header
            continue
        groups = [x.split(",") for x in line.split()] if "," in line else [line.split()]
        for fields in filter(None, groups):
            if len(fields) != 4 or not all(re.fullmatch(r"\d{1,17}", x) for x in fields):
                problem = "a totals file has one number, or groups of year,matches,pages,volumes."
                raise InputError(source, number, problem)
            total += int(fields[1]) * (years[0] <= int(fields[0]) <= years[1])
    if not total:
        raise InputError(source, None, "it has no tokens in these years. Check --years.")
    return total
