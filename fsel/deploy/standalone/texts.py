"""From a text to its word and character n-grams."""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache

from fsel.features.text_ngrams import CHARS
from fsel.linguistics.lowercase import DOT, lower  # noqa: F401  (`lower` needs DOT)


class TextCells:
    """Counts a text's n-grams. `kind_of` takes the place of the table of kinds in `settings`."""

    def __init__(self, settings: dict, kind_of: Callable[[str], str] | None = None) -> None:
        self.settings = settings
        self.kind_of = kind_of or kind_finder(settings["kinds"])
        self.respellings = [(re.compile(old), new) for old, new in settings["respellings"]]
        self.capitals = str.maketrans(*settings["capitals"])  # which an older Python lacks

    def __call__(self, text: str) -> Mapping[str, float]:
        if not isinstance(text, str):
            raise TypeError(f"Expected a text, not {text!r:.40} ({type(text).__name__}).")
        text, names = unicodedata.normalize("NFC", text).replace("\0", " "), []
        if lengths := self.settings["words"]:
            names += _ngrams(self.words(text), lengths, " ")
        if lengths := self.settings["chars"]:
            names += [CHARS + name for name in _ngrams(self.characters(text), lengths, "")]
        return dict.fromkeys(names, 1) if self.settings["binary"] else Counter(names)

    def words(self, text: str) -> list[str]:
        if self.settings["word_rule"] == "sklearn":
            return self._cut(self._cased(text), self.settings["word"])
        # No token has a line break, so they can be spelt all at once.
        lines = "\n".join(self._cut(text, self.settings["word"]))
        return self._cased(self._respelt(lines)).split("\n") if lines else []

    def characters(self, text: str) -> list[str]:
        if self.settings["word_rule"] == "sklearn":
            return list(re.sub(r"\s\s+", " ", self._cased(text)))
        text = " ".join(self._cased(self._respelt(text)).split())
        if text.isascii():
            return list(text)
        lines = "\n".join(self._cut(text, self.settings["character"]))
        return self._respelt(lines).split("\n")

    def _cut(self, text: str, rule: dict) -> list[str]:
        """A token is the longest stretch that leads from `start` to a state in which it may end."""
        steps, ends = rule["steps"], rule["ends"]
        kinds = [*map(self.kind_of, text), None]  # no step is taken at the end of the text
        tokens, start = [], 0
        while start < len(text):
            moves, at, end, is_kept = steps["start"], start, start + 1, False
            while state := moves.get(kinds[at]):
                moves, at = steps[state], at + 1
                if state in ends:
                    end, is_kept = at, ends[state]
            if is_kept:
                tokens.append(text[start:end])
            start = end
        return tokens

    def _respelt(self, text: str) -> str:
        """One spelling for what looks the same."""
        if text.isascii():
            return text
        for pattern, replacement in self.respellings:
            text = pattern.sub(replacement, text)
        return unicodedata.normalize("NFC", text)

    def _cased(self, text: str) -> str:
        if self.settings["keep_case"]:
            return text
        text = text if text.isascii() else text.translate(self.capitals)
        return lower(text) if self.settings["plain_i"] else text.lower()


def kind_finder(kinds: dict[str, list[list[int]]]) -> Callable[[str], str]:
    """From each kind's ranges of code points, a function that gives a character's kind."""
    ranges = sorted((first, last, kind) for kind in kinds for first, last in kinds[kind])
    firsts = [first for first, _, _ in ranges]

    @cache
    def kind_of(character: str) -> str:
        place = bisect_right(firsts, ord(character)) - 1
        return ranges[place][2] if place >= 0 and ord(character) <= ranges[place][1] else "sign"

    return kind_of


def _ngrams(tokens: list[str], lengths: list[int], gap: str) -> list[str]:
    names: list[str] = []
    for length in lengths:
        shifted = [tokens[step:] for step in range(length)]
        names += tokens if length == 1 else map(gap.join, zip(*shifted, strict=False))
    return names
