"""Count lists as people and their tools write them, brought to the scanner's `key TAB count`."""

import csv
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from fsel.io.inputs import Input
from fsel.io.sheets import ID_COLUMNS, header_key, trimmed, unquote
from fsel.runtime.errors import InputError

SEPARATORS = "\t;,| "
HEAD, SAMPLE = 20, 300  # lines that may hold titles and a header; lines that decide the rest
_COUNT_NAME = re.compile(r"(total|match|raw|word|ngram)?(counts?|freq|frequency)|n|occurrences")
_WORD_NAME = re.compile(
    r"(first|second|left|right)?(w|word|token|term|gram|form)?s?[1-5]?"
    r"|(n|uni|bi|tri|[1-5])gram|phrase|key|text"
)
_NO_WORD_NAMES = {*map(header_key, ID_COLUMNS), "rank", "pos", "tag"}
_LEADING_COUNT = re.compile(r'\s*"?\d+"?([\t;,| ])(?!\d{3}\b)\S')
_TRAILING_COUNT = re.compile(r'[\t;,| ]"?\d+"?[\t;,| ]*$')


@dataclass(frozen=True)
class Dialect:
    separator: str = "\t"
    skip: int = 0  # title and header lines
    columns: bool = False  # the separator parts the words too
    quoted: bool = False
    count_first: bool = False  # as `uniq -c` writes it
    picked: tuple[int, ...] = ()  # the words' columns and then the count's, if there are others
    width: int = 0  # of the header

    def plain(self, source: Input, line: int, chunk: bytes) -> tuple[bytes, str]:
        """`chunk` without CSV quoting and columns, and the separator that it then has."""
        if not self.columns and not (self.quoted and b'"' in chunk):
            return chunk, self.separator
        rows = [self._cells(text.decode()) for text in chunk.splitlines()]
        if self.count_first:
            rows = [cells[1:] + cells[:1] for cells in rows]
        elif self.picked:
            for number, cells in enumerate(rows, line):
                if len(cells) > self.width:
                    problem = f"{len(cells)} cells where the header has {self.width}."
                    raise InputError(source, number, problem)
            rows = [[cells[c] for c in self.picked if c < len(cells)] for cells in rows]
        return "".join("\t".join(cells) + "\n" for cells in rows).encode(), "\t"

    def _cells(self, line: str) -> list[str]:
        line = line.rstrip(self.separator + " ").lstrip(" ")
        if self.columns and self.quoted and '"' in line:
            return next(csv.reader([line], delimiter=self.separator), [])
        cells = line.split(self.separator) if self.columns else line.rsplit(self.separator, 1)
        return [_unquoted(cell.strip(" ")) for cell in cells] if self.quoted else cells


def whole_counts(chunk: bytes, separator: str) -> bytes:
    """Counts such as pandas's `12.0` and R's `1e+05` in digits. `1.000` could be a thousand."""

    def digits(found: re.Match[bytes]) -> bytes:
        count = Decimal(found[0].decode())
        return b"%d" % int(count) if count == int(count) else found[0]

    mark = re.escape(separator).encode()
    spelt = rb"(?<=%b)\d{1,17}(\.00?|(\.\d{1,17})?[eE]\+?\d\d?)(?=[ %b]*(?:[\r\n]|\Z))"
    return re.sub(spelt % (mark, mark), digits, chunk)


def filled(lines: list[str]) -> list[str]:
    """A sample of the lines that have something in them, spread over all."""
    lines = [line for line in lines if line.strip(SEPARATORS)]
    return lines[:: max(1, len(lines) // SAMPLE)]


def share(lines: list[str], test: Callable[[str], object]) -> float:
    return sum(bool(test(line)) for line in lines) / max(len(lines), 1)


def find_dialect(source: Input, lines: list[str]) -> Dialect:
    """How a list's first lines are written. What could be read in two ways is refused."""
    leading = _after_leading_counts(filled(lines))
    separator = leading or _separator(filled(lines))
    skip, names = _header(lines, separator)
    body = [line.rstrip(separator + " ") for line in lines[skip:] if line.strip(SEPARATORS)]
    picked = _picked(source, skip, names)
    count_first = bool(leading) and (not names or (picked, separator) == ((1, 0), " "))
    if not picked:
        _refuse_ambiguous(source, skip + 1, body[:SAMPLE], separator, count_first)
    parted = len(names) > 2 if names else _words_are_columns(filled(body), separator)
    columns = bool(picked) or count_first or (parted and separator not in "\t ")
    quoted = _is_quoted(body, separator, columns)
    return Dialect(separator, skip, columns, quoted, count_first, picked, len(names))


def _after_leading_counts(lines: list[str]) -> str | None:
    """The separator after the counts, if those come first."""
    marks = Counter(found[1] for line in lines if (found := _LEADING_COUNT.match(line)))
    if marks.total() > 0.6 * len(lines) and share(lines, _TRAILING_COUNT.search) < 0.5:
        return marks.most_common(1)[0][0]
    return None


def _separator(lines: list[str]) -> str:
    def before_a_count(separator: str) -> int:
        cut = [line.rstrip(separator + " ").rpartition(separator) for line in lines]
        return sum(
            bool(key) and (separator == " " or key[-1] != " " or key[0] == " " or key[-2:] == "  ")
            and bool(re.fullmatch(r'"?-?\d[\d.]*([eE]\+?\d+)?"?', count.strip()))
            for key, _, count in cut
        )  # fmt: skip

    if not lines or share(lines, lambda line: "\t" in line.strip()) >= 0.5:
        return "\t"
    for mark in ";,":
        if any(_COUNT_NAME.fullmatch(header_key(cell)) for cell in lines[0].split(mark)[1:-1]):
            return mark  # the count is not last
    if share(lines, lambda line: ";" in line) > 0.9:
        return ";"  # even where the counts are `1,234`, which is then reported as such
    return max(SEPARATORS[1:], key=lambda s: (before_a_count(s), sum(s in x for x in lines)))


def _header(lines: list[str], separator: str) -> tuple[int, list[str]]:
    """How many lines come before the data, and the columns' names."""
    for number, line in enumerate(lines[:HEAD], 1):
        cells = line.split() if separator == " " else line.split(separator)
        names = trimmed([header_key(unquote(cell.strip())) for cell in cells])
        counted = [name for name in names if _COUNT_NAME.fullmatch(name)]
        worded = all(
            _WORD_NAME.fullmatch(name) for name in set(names) - {*counted, *_NO_WORD_NAMES}
        )
        numbers = any(name.isdigit() for name in names)
        if len(names) > 1 and counted and not numbers and (worded or separator != " "):
            return number, names
        if len(names) > 1 and names[-1].isdigit() and separator in "\t;":
            break  # data
    notes = 0
    while notes < len(lines) - 1 and re.fullmatch(r"(# \w+ \D.*\D|sep=.)", lines[notes]):
        notes += 1
    return notes, []


def _picked(source: Input, line: int, names: list[str]) -> tuple[int, ...]:
    """The places of the words and then the count; nothing if they are all there is, in that order.

    An unknown column could be another word, so it may only trail the count.
    """
    if not names:
        return ()
    count, *more = (c for c, name in enumerate(names) if _COUNT_NAME.fullmatch(name))
    others = [c for c, name in enumerate(names) if c != count and name not in _NO_WORD_NAMES]
    others = [1 - count] if len(names) == 2 else others
    words = [c for c in others if _WORD_NAME.fullmatch(names[c]) or len(others) == 1]
    if len(names) == 2 and more:  # as in `word_count, count`
        return ()
    if more or not words or any(c not in words and not words[-1] < count < c for c in others):
        problem = f"the columns are {', '.join(names)}. Keep the words and one count."
        raise InputError(source, line, problem)
    return () if [*words, count] == list(range(len(names))) else (*words, count)


def _refuse_ambiguous(
    source: Input, line: int, lines: list[str], separator: str, count_first: bool
) -> None:
    if len(lines) < 3:
        return
    grouped = {",": r"\s\d{1,3}(,\d{3})+$", " ": r" \d{1,3}( \d{3})+$"}.get(separator)
    if grouped and share(lines, lambda x: re.search(grouped, x[-40:])) > 0.5:
        raise InputError(source, line, "the counts seem to have thousands separators. Remove them.")
    if share(lines, lambda x: re.search(r"\D\xa0\D", x)) > 0.5:
        problem = "the words are joined by no-break spaces. Replace those with plain spaces."
        raise InputError(source, line, problem)
    cells = [x.lstrip(" ").split(separator) for x in lines]
    firsts = [unquote(x[0].strip()) for x in cells]
    if all(len(x) > 2 - count_first for x in cells) and all(map(str.isdecimal, firsts)):
        numbers = [int(x[:18]) for x in firsts]
        if numbers == list(range(numbers[0], numbers[0] + len(numbers))):
            raise InputError(source, line, "the first column numbers the rows. Remove it.")


def _words_are_columns(lines: list[str], separator: str) -> bool:
    """As in `of,the,90`. In `1,000,90` alone the comma would be part of a word."""

    def parted(line: str) -> bool:
        key = line.rpartition(separator)[0]
        bare = separator in key and " " not in key and key == unquote(key)
        return bare or f'"{separator}"' in key

    return share(lines, parted) > 0.9


def _is_quoted(lines: list[str], separator: str, columns: bool) -> bool:
    """Whether quotes are CSV quoting. In most n-gram files they are words like any other."""
    marked = [line for line in lines if '"' in line][:1000]
    if not marked:
        return separator in ",;"
    if columns and separator not in "\t ":
        return all(line.count('"') % 2 == 0 for line in marked)
    keys = [line.rpartition(separator)[0].strip(" ") for line in marked]
    cells = [cell for line in marked for cell in line.split(separator)] if columns else keys
    if not all('"' not in cell or _unquoted(cell) != cell for cell in cells):
        return False
    return separator in ",;" or len(marked) == len(lines[:1000]) or any('"""' in c for c in cells)


def _unquoted(cell: str) -> str:
    inner = unquote(cell)
    return inner if inner and inner == inner.strip() else cell  # `" a "` is a trigram
