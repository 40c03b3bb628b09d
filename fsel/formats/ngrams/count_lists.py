"""Count lists as people and their tools write them, brought to the scanner's `key TAB count`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal

from fsel.io.cells import Dialect, trimmed
from fsel.io.inputs import Input
from fsel.io.layout import SKIPPED, Expected, LayoutOptions, find_layout
from fsel.io.names import ID_COLUMNS, header_key
from fsel.runtime.errors import InputError

SAMPLE = 300  # lines
COUNT_COLUMNS = {"n", "occurrences"} | {
    kind + name
    for kind in ("", "total", "match", "raw", "word", "ngram")
    for name in ("count", "counts", "freq", "frequency")
}
WORD_COLUMNS = {"ngram", "unigram", "bigram", "trigram", "phrase", "key", "text"} | {
    side + name + ending
    for side in ("", "first", "second", "left", "right", *"12345")
    for name in ("", "w", "word", "token", "term", "gram", "form")
    for ending in ("", "s", *"12345")
    if not (side + name + ending).isdigit() and side + name
}
_NO_WORD_COLUMNS = {*map(header_key, (*ID_COLUMNS, SKIPPED)), "rank", "pos", "tag"}
_SIDES = {"first": "1", "left": "1", "second": "2", "right": "2"}
_YEAR = re.compile(r"(1[4-9]|20)\d\d")
_NUMBER = re.compile(r"-?\d[\d.,]*([eE]\+?\d+)?")


def _has_count(cells: list[str]) -> bool:
    cells = trimmed(cells)
    if len(cells) < 2:
        return False
    leads = cells[0].isdecimal() and not re.match(r"\d{3}\b", cells[1])  # not as in `1,000`
    return leads or bool(_NUMBER.fullmatch(cells[-1]))


COUNT_LIST_COLUMNS = Expected(
    {"word": WORD_COLUMNS, "count": COUNT_COLUMNS},
    headed=False,
    is_data=_has_count,
    ragged=True,
    tokens=True,
)


@dataclass(frozen=True)
class CountList:
    """Where a list has its words and its count."""

    dialect: Dialect = field(default_factory=Dialect)
    skip: int = 0  # title and header lines
    columns: bool = False  # the separator parts the words too
    count_first: bool = False  # as `uniq -c` writes it
    picked: tuple[int, ...] = ()  # the words' columns and then the count's, if there are others
    width: int = 0  # of the header

    def plain(self, source: Input, line: int, chunk: bytes) -> tuple[bytes, str]:
        """`chunk` without CSV quoting and columns, and the separator that it then has."""
        if self.dialect.quoted and b'"' in chunk:
            chunk = _without_needless_quotes(chunk, self.dialect.separator)
        if not self.columns and not (self.dialect.quoted and b'"' in chunk):
            return chunk, self.dialect.separator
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
        separator = self.dialect.separator
        line = line.rstrip(separator + " ").lstrip(" ")
        cells = self.dialect.unquoted(line) if '"' in line else None
        if cells and self.columns:
            return cells
        if cells and cells[0] and cells[0] == cells[0].strip():  # `" a "` is a trigram
            return [separator.join(cells[:-1]), cells[-1]]
        if not self.columns:
            return line.rsplit(separator, 1)
        return self.dialect.split(line) if separator == " " else line.split(separator)


def _without_needless_quotes(chunk: bytes, separator: str) -> bytes:
    """Many tools quote every word. Undoing that at once is far faster than line by line."""
    mark = re.escape(separator).encode()
    plain_cell = rb'"(?<![^%b\r\n]")(?! )([^"%b\r\n]++)(?<! )"(?![^%b\r\n])' % (mark, mark, mark)
    return b"".join(re.split(plain_cell, chunk))  # keeps the group: what is between the quotes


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
    lines = [line for line in lines if line.strip("\t;,| ")]
    return lines[:: max(1, len(lines) // SAMPLE)]


def share(lines: list[str], test: Callable[[str], object]) -> float:
    return sum(bool(test(line)) for line in lines) / max(len(lines), 1)


def find_count_list(source: Input, lines: list[str], options: LayoutOptions) -> CountList:
    """How a list's first lines are written. What could be read in two ways is refused."""
    if not filled(lines):
        return CountList()
    layout = find_layout(source, "\n".join(lines), COUNT_LIST_COLUMNS, options)
    dialect, separator = layout.dialect, layout.dialect.separator
    names = list(map(header_key, layout.header.names))
    is_named = bool(options.columns) or not COUNT_COLUMNS.isdisjoint(names)
    body = [line.strip(" ") for line in filled(lines[layout.skip :])]
    rows = [trimmed(dialect.unquoted(line) or dialect.split(line)) for line in body]
    picked = _picked(source, layout.header.line, names) if is_named else ()
    if is_named:
        count_first = (picked, separator) == ((1, 0), " ")
    else:
        leading = sum(cells[0].isdecimal() for cells in rows if len(cells) > 1)
        trailing = sum(bool(_NUMBER.fullmatch(cells[-1])) for cells in rows if len(cells) > 1)
        count_first = leading > 0.6 * len(rows) and trailing < 0.5 * len(rows)
    if not picked:
        _refuse_ambiguous(
            source, layout.skip + 1, lines[layout.skip :], dialect, count_first, options
        )
    dated = sum(len(cells) > 2 and bool(_YEAR.fullmatch(cells[-2])) for cells in rows)
    if not is_named and separator != " " and dated > 0.75 * len(rows):
        problem = (
            "the column before the count holds either years or each n-gram's last word. To sum "
            f"over the years, give --columns word,{SKIPPED},count; otherwise word,word,count."
        )
        raise InputError(source, layout.skip + 1, problem)
    # As in `of,the,90`. In `1,000,90` alone the comma would be part of a word.
    parted = sum(len(cells) > 2 and " " not in "".join(cells) for cells in rows) > 0.9 * len(rows)
    parted = len(names) > 2 if is_named else parted
    columns = bool(picked) or count_first or (parted and separator not in "\t ")
    return CountList(dialect, layout.skip, columns, count_first, picked, len(names))


def _picked(source: Input, line: int | None, names: list[str]) -> tuple[int, ...]:
    """The places of the words and then the count; nothing if they are all there is, in that order.

    An unknown column could be another word, so it may only trail the count.
    """
    counts = [place for place, name in enumerate(names) if name in COUNT_COLUMNS]
    if len(counts) == len(names) == 2:  # as in `word_count, count`
        return ()
    others = [place for place in range(len(names)) if place not in counts]
    if len(others) > 1:
        others = [place for place in others if names[place] not in _NO_WORD_COLUMNS]
    words = [place for place in others if names[place] in WORD_COLUMNS or len(others) == 1]
    unknown = [place for place in others if place not in words]
    if len(counts) != 1 or not words or (unknown and not words[-1] < counts[0] < unknown[0]):
        problem = (
            f"the columns are {', '.join(names)}. Keep the words and one count, "
            f"or name them with --columns, such as word,{SKIPPED},count."
        )
        raise InputError(source, line, problem)
    if all(_position(names[place]) for place in words):  # as in `w2,w1`
        words.sort(key=lambda place: _position(names[place]))
    return () if words + counts == list(range(len(names))) else (*words, *counts)


def _position(name: str) -> int:
    """Which word of the n-gram a column's name says that it holds; 0 if it does not say."""
    said = re.search(r"[1-5]|^(first|left|second|right)", name)
    return int(_SIDES.get(said[0], said[0])) if said else 0


def _refuse_ambiguous(
    source: Input,
    line: int,
    lines: list[str],
    dialect: Dialect,
    count_first: bool,
    options: LayoutOptions,
) -> None:
    lines = [x.rstrip(dialect.separator + " ") for x in lines[:SAMPLE] if x.strip()]
    if len(lines) < 3:
        return
    grouped = {",": r"\s\d{1,3}(,\d{3})+$|^ *\d{1,3}(,\d{3})+\s", " ": r" \d{1,3}( \d{3})+$"}
    pattern = None if options.separator else grouped.get(dialect.separator)
    if pattern and share(lines, lambda x: re.search(pattern, x[-80:])) > 0.5:
        raise InputError(source, line, "the counts seem to have thousands separators. Remove them.")
    if share(lines, lambda x: re.search(r"\D\xa0\D", x)) > 0.5:
        problem = "the words are joined by no-break spaces. Replace those with plain spaces."
        raise InputError(source, line, problem)
    rows = [dialect.unquoted(x) or dialect.split(x) for x in lines]
    least = 2 if count_first else 3
    if not options.columns and all(len(x) >= least and x[0].isdecimal() for x in rows):
        numbers = [int(cells[0][:18]) for cells in rows]
        if numbers == list(range(numbers[0], numbers[0] + len(numbers))):
            problem = "the first column numbers the rows. Remove it, or say what it is"
            raise InputError(source, line, f"{problem} with --columns, such as rank,word,count.")
