"""A file's lines, held so that work on a line's text is done once however often it occurs."""

from dataclasses import dataclass

import polars as pl

from fsel.io.inputs import Input
from fsel.linguistics.grams import coded


@dataclass(frozen=True)
class Lines:
    every: pl.Series
    texts: pl.Series  # the distinct ones, named `text`
    text_ids: pl.Series  # each line's place among them

    @classmethod
    def of(cls, source: Input, given: list[str] | None = None) -> Lines:
        """The `given` lines, or else `source.lines()` without a Python string for each."""
        every = _cut(source.utf8()) if given is None else pl.Series(given, dtype=pl.String)
        texts, ids = coded(every)
        return cls(every, texts.alias("text"), pl.Series(ids))

    def contain(self, pattern: str) -> pl.Series:
        return self.texts.str.contains(pattern).gather(self.text_ids)


def _cut(text: bytes) -> pl.Series:
    """As a table of one column, which Polars reads on all cores. A text has no zero byte."""
    return pl.read_csv(
        b"text\n" + text,
        separator="\0",
        quote_char=None,
        infer_schema=False,
        empty_string_is_null=False,
    ).to_series()
