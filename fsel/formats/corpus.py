"""What every corpus reader fills: sentences of tokens, and the phrases over them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from fsel.io.line_counts import LineCounts
from fsel.linguistics.trees import Phrase, Token, maximal_nps
from fsel.spec.recipes import FileColumn

MAX_DEPTH = 1000  # of a tree
BATCH = 200_000  # tokens held as Python objects


_TOKENS = dict.fromkeys(Token._fields, pl.String)
_PHRASES = {"sentence": pl.Int32, "phrase": pl.Int32, "label": pl.String}
_PHRASES |= dict.fromkeys(("first", "last", "parent"), pl.Int32)


@dataclass
class Corpus:
    """Sentences as they are read. Readers with columns of their own hand over frames instead."""

    line_counts: LineCounts = field(default_factory=LineCounts)
    traces_dropped: int = 0
    markers_dropped: int = 0  # of speakers, disfluencies and the like
    derived: str | None = None  # what was worked out by rule
    layout: list[FileColumn] = field(default_factory=list)  # of the last file of columns
    sentences: int = 0
    _tokens: list[Token] = field(default_factory=list)
    _chunks: list[str | None] = field(default_factory=list)
    _lengths: list[int] = field(default_factory=list)
    _phrases: list[tuple[Any, ...]] = field(default_factory=list)
    _token_frames: list[pl.DataFrame] = field(default_factory=list)
    _phrase_frames: list[pl.DataFrame] = field(default_factory=list)

    def add(self, tokens: Sequence[Token], phrases: Sequence[Phrase] | None = None) -> None:
        """Add a sentence. If it is parsed, its maximal NPs become its chunks."""
        if not tokens:
            return
        self._tokens += tokens
        self._lengths.append(len(tokens))
        self._chunks += (
            [None] * len(tokens) if phrases is None else maximal_nps(len(tokens), phrases)
        )
        self._phrases += [(self.sentences, n, *phrase) for n, phrase in enumerate(phrases or ())]
        self.sentences += 1
        if len(self._tokens) > BATCH:
            self._flush()

    def add_frame(self, tokens: pl.DataFrame) -> None:
        """Add tokens whose `sentence` column counts from 0 without gaps."""
        self._flush()
        if len(tokens):
            self._token_frames.append(tokens.with_columns(pl.col.sentence + self.sentences))
            self.sentences += tokens["sentence"][-1] + 1

    def tokens(self) -> pl.DataFrame:
        self._flush()
        self._token_frames = [pl.concat(self._token_frames, how="diagonal_relaxed")]
        return self._token_frames[0]

    def tables(self, split: str, first_sentence: int) -> dict[str, pl.DataFrame]:
        sentence = (pl.col.sentence + first_sentence).cast(pl.Int32)
        tokens = self.tokens().with_columns(
            sentence,
            position=pl.int_range(pl.len(), dtype=pl.Int32).over("sentence"),
            split=pl.lit(split),
        )
        phrases = pl.concat([pl.DataFrame(schema=_PHRASES), *self._phrase_frames])
        return {"tokens": tokens, "phrases": phrases.with_columns(sentence)}

    def _flush(self) -> None:
        if not self._tokens:
            return
        numbers = pl.int_range(self.sentences - len(self._lengths), self.sentences, eager=True)
        columns = dict(zip(Token._fields, map(list, zip(*self._tokens, strict=True)), strict=True))
        self._token_frames.append(
            pl.DataFrame(columns, _TOKENS).with_columns(
                sentence=pl.select(pl.lit(numbers).repeat_by(pl.Series(self._lengths)))
                .to_series()
                .explode(),
                chunk=pl.Series(self._chunks, dtype=pl.String),
            )
        )
        self._phrase_frames.append(pl.DataFrame(self._phrases, _PHRASES, orient="row"))
        self._tokens, self._chunks, self._lengths, self._phrases = [], [], [], []
