"""Spelling to phonemes, and phonemes to features."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

from fsel.linguistics.lowercase import lower

_SEAMS = "-‐'’. "  # silent, but no digraph reaches across them


@dataclass(frozen=True)
class Phonology:
    graphemes: dict[str, list[str]]  # to phonemes
    phonemes: dict[str, list[str]]  # to features

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        longest_first = sorted((g for g in self.graphemes if len(g) > 1), key=len, reverse=True)
        return re.compile("|".join([*map(re.escape, longest_first), "."]), re.S)

    def pronounce(self, stem: str) -> list[str] | None:
        """The phonemes of `stem`; None if it has a sign that the tables lack even unaccented."""
        sounds: list[str] = []
        for piece in self._pattern.findall(unicodedata.normalize("NFC", lower(stem))):
            known = self.graphemes.get(piece) or self.graphemes.get(
                unicodedata.normalize("NFD", piece)[0]
            )
            if known is None and piece not in _SEAMS and not unicodedata.combining(piece[0]):
                return None
            sounds += known or ()
        return sounds or None
