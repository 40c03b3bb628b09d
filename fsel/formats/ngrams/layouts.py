"""Telling the layouts of n-gram files apart, by their names and their first lines."""

import re
from dataclasses import dataclass, field

from fsel.formats.ngrams.count_lists import CountList, filled, find_count_list, share
from fsel.formats.ngrams.scan import BOOKS_V1, BOOKS_V2, BOOKS_V3, COUNT_LIST
from fsel.io.inputs import Input
from fsel.io.layout import NO_OPTIONS, LayoutOptions
from fsel.io.names import header_key
from fsel.runtime.errors import InputError

WEB1T = re.compile(r"vocab|vocab_cs|([2-5])gm-\d{4}")
_BOOKS = {
    BOOKS_V3: re.compile(r"[^\t]+\t\d{3,4},\d+,\d+(\t|\s*$)"),
    BOOKS_V2: re.compile(r"[^\t]+\t[12]\d{3}(\t\d+){2}\s*$"),
    BOOKS_V1: re.compile(r"[^\t]+\t[12]\d{3}(\t\d+){3}\s*$"),
}
_YEAR_AND_COUNTS = re.compile(r"\W[12]\W?\d{3}(E\+03)?(\W+\d+){2}")


@dataclass(frozen=True)
class Layout:
    kind: int = COUNT_LIST
    dialect: CountList = field(default_factory=CountList)
    web1t: bool = False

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


def sniff(source: Input, chunk: bytes, options: LayoutOptions = NO_OPTIONS) -> Layout:
    """The layout that most of the first chunk's lines have."""
    if WEB1T.fullmatch(source.name):
        return Layout(web1t=True)
    lines = [line.decode(errors="replace") for line in chunk[: 1 << 20].splitlines()]
    some = filled(lines)
    for kind, pattern in _BOOKS.items():
        if not options.columns and share(some, pattern.match) >= 0.5:
            return Layout(kind, CountList(skip=int(header_key(lines[0]).startswith("ngramyear"))))
    dialect = find_count_list(source, lines, options)
    body = [] if dialect.picked or options.columns else filled(lines[dialect.skip :])
    if share(body, lambda line: _YEAR_AND_COUNTS.search(line[-80:])) > 0.75:
        problem = (
            "this looks like Google Books, whose fields need tabs, no quotes and plain numbers."
        )
        raise InputError(source, dialect.skip + 1, problem)
    return Layout(dialect=dialect)


ALL_YEARS = (0, 9999)
