"""A rule of `word_rules` as a regular expression, for RE2, which lacks Unicode's word properties."""

import re
import sys
from collections.abc import Mapping

import numpy as np
import polars as pl

from fsel.linguistics.word_rules import KINDS, Rule

Edges = dict[tuple[str, str], str]  # from a state to a state: the pattern of what is read
Atoms = Mapping[frozenset[str], str]
EVERY_CODE = range(sys.maxunicode + 1)
_END = "end"
_SURROGATES = range(0xD800, 0xE000)


def code_points_by_kind(among: range = EVERY_CODE) -> dict[str, np.ndarray]:
    """Each of these code points, under the first kind that matches it."""
    codes = np.arange(among.start, among.stop, dtype=np.uint32)
    codes = codes[(codes < _SURROGATES.start) | (codes >= _SURROGATES.stop)]
    chars = pl.Series(list(codes.tobytes().decode("utf-32-le")))
    found = {}
    for kind, pattern in KINDS.items():
        matches = chars.str.contains(pattern)
        found[kind], codes = codes[matches.to_numpy()], codes[~matches.to_numpy()]
        chars = chars.filter(~matches)
    return found


def ranges_of(codes: np.ndarray) -> list[list[int]]:
    """The first and the last of each run of consecutive code points."""
    codes = np.sort(codes)
    runs = np.split(codes, np.flatnonzero(np.diff(codes) != 1) + 1)
    return [[int(run[0]), int(run[-1])] for run in runs]


def with_backslashes(replacement: str) -> str:
    """A respelling's replacement, from Polars's syntax to that of RE2 and Python."""
    return re.sub(r"\$\{(\d)\}", r"\\\1", replacement)


def character_class(codes: np.ndarray) -> str:
    """The pattern for any one of these code points."""
    ranges = ("-".join(map(_escaped, sorted(set(ends)))) for ends in ranges_of(codes))
    return f"[{''.join(ranges)}]"


def steps_of(rule: Rule) -> dict[tuple[str, str], frozenset[str]]:
    """For each pair of states, the kinds that lead from the first to the second."""
    return {
        (state, target): frozenset(kind for kind in moves if moves[kind] == target)
        for state, moves in rule.steps.items()
        for target in moves.values()
    }


def word_pattern(rule: Rule, atoms: Atoms) -> str:
    """The pattern of a word. `atoms` has one for each step's kinds, or the step is never taken.

    The states are eliminated one by one, always the one that leaves the shortest pattern.
    """
    edges = {pair: atoms[kinds] for pair, kinds in steps_of(rule).items() if kinds in atoms}
    edges |= {(state, _END): "" for state in rule.words}
    states = [state for state in rule.steps if state != "start"]
    while states:
        state = min(states, key=lambda each: sum(map(len, _without(edges, each).values())))
        states.remove(state)
        edges = _without(edges, state)
    return edges["start", _END]


def _without(edges: Edges, state: str) -> Edges:
    """The same paths, with those through `state` as edges of their own."""
    kept = {pair: pattern for pair, pattern in edges.items() if state not in pair}
    loop = f"(?:{edges[state, state]})*" if (state, state) in edges else ""
    ins = {old: pattern for (old, new), pattern in edges.items() if new == state != old}
    outs = {new: pattern for (old, new), pattern in edges.items() if old == state != new}
    for old, entering in ins.items():
        for new, leaving in outs.items():
            through = entering + loop + leaving
            # RE2 takes the first alternative that fits. Where both fit, this one is the longer.
            kept[old, new] = f"(?:{through}|{kept[old, new]})" if (old, new) in kept else through
    return kept


def _escaped(code: int) -> str:
    return chr(code) if code < 128 and chr(code).isalnum() else rf"\x{{{code:x}}}"
