"""Running text to token ids, by one of the rules in `word_rules`."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from fsel.linguistics import grams
from fsel.linguistics.sentences import BREAK, MAYBE
from fsel.linguistics.word_rules import KINDS, RESPELLINGS, WORDS, Rule
from fsel.runtime.jit import allocating, inline

# The part that a character plays in ending a sentence. It plays the first that matches it.
_ROLES = {
    "newline": r"\n",
    "space": KINDS["space"],
    "wide stop": "[。｡！？]",  # needs no space behind it
    "stop": r"[\p{Sentence_Terminal}…]",
    "closer": "[\"'’”»“)\\]」』）]",
    "other": "(?s).",
}
_NEWLINE, _SPACE, _WIDE_STOP, _STOP, _CLOSER, _OTHER = range(len(_ROLES))

_END_OF_TEXT = len(KINDS)  # the kind of a NUL, which no rule takes into a token
_UNSEEN = 255
_STUCK, _START = 0, 1  # states
_LOW = 0xFFFFFFFF
_signed: Any = np.int64


class Tokeniser:
    """Takes text piece by piece, and gives the ids of all its tokens at the end.

    Without `newlines`, it takes only words. With it, it takes punctuation too, and ends a sentence
    at so many line breaks in a row. After a full stop it puts MAYBE, for `sentences` to decide.
    """

    def __init__(self, newlines: int = 0, rule: Rule = WORDS) -> None:
        self.newlines, self.rule, self.count = newlines, rule, 0
        self._places: list[np.ndarray] = []  # of each token's text in the pool
        self._pool = np.empty(0, np.uint32)  # each distinct token's code points, and a 0
        self._slots = np.zeros(1 << 12, np.int64)  # a hash above a place in the pool, or 0
        self._filled, self._types = 1, 0

    def add(self, piece: str) -> None:
        """Add a piece that ends with a text or before white space. A NUL in it ends a text."""
        codes = _codes(piece + "\0")
        characters = _characters(self.rule.as_sklearn)
        characters.learn(np.arange(128) if piece.isascii() else codes)
        if len(self._pool) < (room := self._filled + 2 * len(codes)):
            pool, self._pool = self._pool[: self._filled], np.zeros(room * 3 // 2, np.uint32)
            self._pool[: len(pool)] = pool
        places, self._slots, self._filled, self._types = _scan(
            codes,
            characters.kinds,
            characters.roles,
            *_automaton(self.rule, bool(self.newlines)),
            self.newlines,
            self._pool,
            self._slots,
            self._filled,
            self._types,
        )
        self._places.append(places)
        self.count += len(places)

    def result(
        self, cased: Callable[[pl.Series], pl.Series] | None = None
    ) -> tuple[np.ndarray, pl.Series]:
        """Each token as a place among the distinct ones, or BREAK or MAYBE; and those distinct ones.

        `cased` may put them in lower case.
        """
        pool = self._pool[: self._filled]
        written = pool[1:].tobytes().decode("utf-32-le").split("\0")[:-1]
        tokens = as_written = pl.Series(written, dtype=pl.String)
        if not self.rule.as_sklearn and pool.max(initial=0) > 127:
            tokens = respelt(tokens)
        if cased:
            tokens = cased(tokens)
        ids = np.cumsum(pool == 0, dtype=np.int32) - 1  # by place in the pool
        if not tokens.equals(as_written):  # some may have become one
            tokens, merged = grams.in_name_order(tokens)
            ids = merged[ids[:-1]]
        places = np.concatenate([np.empty(0, np.int32), *self._places])
        return np.append(ids, np.array([MAYBE, BREAK], np.int32))[places], tokens


def joined(texts: Iterable[str]) -> str:
    """Whole texts as one piece, with a NUL to end each. A NUL inside one counts as a space."""
    return "\0".join([*(text.replace("\0", " ") for text in texts), ""])


def code_points(texts: Iterable[str]) -> tuple[np.ndarray, pl.Series]:
    """What `Tokeniser.result` would give for whole texts if each code point were a token."""
    [codes], _, ids = grams.distinct([_codes(joined(texts))])
    points = pl.Series([chr(code) for code in codes[1:]], dtype=pl.String)
    return ids - 1, points  # the first code is NUL, which becomes BREAK


def _codes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def respelt(texts: pl.Series) -> pl.Series:
    """One spelling for what looks the same."""
    for pattern, replacement in RESPELLINGS.items():
        texts = texts.str.replace_all(pattern, replacement)
    return texts.str.normalize("NFC")


class _Characters:
    """The kind and the role of each code point, looked up when it first occurs."""

    def __init__(self, as_sklearn: bool) -> None:
        self.as_sklearn = as_sklearn
        self.kinds = np.full(0x110000, _UNSEEN, np.uint8)
        self.roles = np.full(0x110000, _OTHER, np.uint8)
        self.kinds[0] = _END_OF_TEXT

    def learn(self, codes: np.ndarray) -> None:
        new = np.unique(codes[self.kinds.take(codes) == _UNSEEN])
        if not len(new):
            return
        chars = pl.Series([chr(code) for code in new.tolist()])
        if self.as_sklearn:
            kinds = ["letter" if char.isalnum() or char == "_" else "sign" for char in chars]
            self.kinds[new] = [list(KINDS).index(kind) for kind in kinds]
        else:
            self.roles[new] = _first_match(chars, _ROLES.values())
            self.kinds[new] = _first_match(chars, KINDS.values())


_characters = cache(_Characters)


def _first_match(chars: pl.Series, patterns: Iterable[str]) -> np.ndarray:
    return np.argmax([chars.str.contains(pattern).to_numpy() for pattern in patterns], axis=0)


@cache
def _automaton(rule: Rule, punctuation: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rule in numbers: the next state by state and kind, the states in which a token may end,
    and those whose tokens are kept."""
    states = ["stuck", *rule.steps]
    steps = np.full((len(states), len(KINDS) + 1), _STUCK, np.uint8)
    for state, moves in rule.steps.items():
        for kind, target in moves.items():
            steps[states.index(state), list(KINDS).index(kind)] = states.index(target)
    ends = np.array([state in rule.words + rule.signs for state in states])
    return steps, ends, ends if punctuation else np.array([state in rule.words for state in states])


@allocating
def _scan(
    codes: np.ndarray,
    kinds: np.ndarray,
    roles: np.ndarray,
    steps: np.ndarray,
    ends: np.ndarray,
    kept: np.ndarray,
    newlines: int,
    pool: np.ndarray,
    slots: np.ndarray,
    filled: int,
    types: int,
) -> tuple[np.ndarray, np.ndarray, int, int]:
    """Each token's place in `pool`, to which the new ones are added; and the table's new state."""
    ids = np.empty(2 * len(codes), np.int32)
    n = at = run = 0  # `run` counts the line breaks since the last token
    stop = _OTHER  # the kind of full stop that the last tokens end in, if any
    while at < len(codes) - 1:
        start = at
        at, state, digest = _longest(codes, start, kinds, steps, ends)
        code = codes[np.uint64(start)]
        ended, may_end = code == 0, False
        if newlines:
            role = roles[code]
            run = run + (role == _NEWLINE) if state == _STUCK else 0
            ended |= role == _NEWLINE and run == newlines
            may_end = stop == _STOP and role <= _SPACE
            ended |= stop == _WIDE_STOP and role not in (_WIDE_STOP, _STOP, _CLOSER)
            if role != _CLOSER:
                stop = role
        if ended or may_end:
            ids[n] = BREAK if ended else MAYBE
            n += 1
        if not kept[state]:
            continue
        key = _signed((digest * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(33))
        slot = key & (len(slots) - 1)
        while slots[slot] and not (
            slots[slot] >> 32 == key and _is_at(pool, slots[slot] & _LOW, codes, start, at)
        ):
            slot = (slot + 1) & (len(slots) - 1)
        if not slots[slot]:
            slots[slot] = key << 32 | filled
            for place in range(start, at):
                pool[filled] = codes[place]
                filled += 1
            filled += 1
            types += 1
        ids[n] = slots[slot] & _LOW
        n += 1
        if 2 * types > len(slots):
            slots = _rehashed(slots)
    if stop in (_STOP, _WIDE_STOP):  # the space behind it is in the next piece
        ids[n] = MAYBE if stop == _STOP else BREAK
        n += 1
    return ids[:n], slots, filled, types


@inline
def _longest(
    codes: np.ndarray, start: int, kinds: np.ndarray, steps: np.ndarray, ends: np.ndarray
) -> tuple[int, np.uint8, np.uint64]:
    """Where the token at `start` ends, its last state and its hash. `codes` must end in a NUL."""
    at, state, digest = start, np.uint8(_START), np.uint64(0)
    found = (start + 1, np.uint8(_STUCK), digest)
    while True:
        state = steps[state, kinds[codes[np.uint64(at)]]]
        if state == _STUCK:
            return found
        while True:  # a run of letters stays in one state, so no step need wait for the last
            digest = digest * np.uint64(0x100000001B3) + np.uint64(codes[np.uint64(at)])
            at += 1
            if steps[state, kinds[codes[np.uint64(at)]]] != state:
                break
        if ends[state]:
            found = (at, state, digest)


@inline
def _is_at(pool: np.ndarray, place: int, codes: np.ndarray, start: int, end: int) -> bool:
    for step in range(end - start):
        if pool[np.uint64(place + step)] != codes[np.uint64(start + step)]:
            return False
    return pool[place + end - start] == 0


@allocating
def _rehashed(old: np.ndarray) -> np.ndarray:
    slots = np.zeros(2 * len(old), np.int64)
    for entry in old:
        slot = entry >> 32 & (len(slots) - 1)
        while entry and slots[slot]:
            slot = (slot + 1) & (len(slots) - 1)
        slots[slot] |= entry
    return slots
