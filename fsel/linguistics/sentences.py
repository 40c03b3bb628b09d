"""Which full stops end a sentence. `docs/words.md` states the rule in prose.

It knows no language. Abbreviations are told by their shape, or learned from the text itself, after
Kiss and Strunk's Punkt (2006). All work is on arrays of token ids.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from fsel.linguistics.lowercase import lower_polars
from fsel.runtime.jit import allocating

BREAK = -1  # the id after each sentence, and after each text
MAYBE = -2  # after a stop and a space, where a sentence may end

PASSED_SIGNS = 3  # the most quotes and brackets that are looked past, to find a word
MOSTLY = 0.75  # the least share of an abbreviation's occurrences that have a point
LEAST_SCORE = 0.3  # Punkt's threshold
LONGEST = 6  # letters of an abbreviation that one occurrence can show to be one
NUMBER = r"^(\d+|[IVX]+)$"  # which may be an ordinal, with a point after it
NONE = pl.Series(dtype=pl.String)

_CONSONANT = "[b-df-hj-np-tv-xzбвгджзклмнпрстфхцчшщ]"
_SHAPES = {
    "lower": r"^\p{Ll}",
    "upper": r"^[\p{Lu}\p{Lt}]",
    "letters": r"^[\p{Lu}\p{Ll}\p{M}]+$",
    "number": NUMBER,
    "digit": r"^\d",
    "initials": r"^([\p{Lu}--I]|(\p{L}\.)+\p{L})$",  # I is too often a word
    "no vowel": f"^(?i:{_CONSONANT}){_CONSONANT}*$",
    "title": rf"^\p{{Lu}}{_CONSONANT}*$",  # Mr, J: what mostly stands before a name
    "heading": r"^\p{Lu}\p{Ll}{1,2}$",  # No, Fig: what may stand before a number
    "point": r"^\.$",
    "pause": "^[.,;:]$",
    "quote": r"""^["'`\p{Pi}\p{Pf}\p{Ps}\p{Pe}\p{Pd}¿¡]$""",
}


@dataclass(frozen=True)
class Sentences:
    ids: np.ndarray  # with BREAK after each sentence, and no MAYBE
    abbreviations: pl.Series  # with initials, and those that were known beforehand


@dataclass(frozen=True)
class _Words:
    """A row for each distinct token, and two last ones, which MAYBE and BREAK find as places."""

    spelt: pl.Series
    has: dict[str, np.ndarray]  # for each of _SHAPES, whether the word has it
    counts: np.ndarray
    points: np.ndarray  # its occurrences before a point

    def tally(self, ids: np.ndarray) -> np.ndarray:
        return np.bincount(ids % len(self.spelt), minlength=len(self.spelt))


def sentences(ids: np.ndarray, tokens: pl.Series, abbreviations: pl.Series = NONE) -> Sentences:
    """Decide each MAYBE among `ids`, which are places in `tokens`.

    `abbreviations` are those known beforehand, without their points.
    """
    spelt = pl.concat([tokens, pl.Series(["", ""])])
    has = {name: spelt.str.contains(shape).to_numpy() for name, shape in _SHAPES.items()}
    words = _Words(spelt, has, *_counted(ids, has["point"]))
    is_short = has["initials"] | has["no vowel"] & (words.points >= MOSTLY * words.counts)
    is_short |= spelt.is_in(abbreviations.implode()).to_numpy()

    # From here on, a row for each gap. `before` is the word with the point, or BREAK without one.
    gaps = np.flatnonzero(ids < 0)
    is_open = ids[gaps] == MAYBE
    before = np.where(is_open & has["point"][_at(ids, gaps - 1)], _at(ids, gaps - 2), BREAK)
    after, is_number = _word_from(ids, gaps + 1, has["quote"]), has["number"][before]
    is_plain = ~is_open | has["letters"][before] & ~is_short[before] & ~is_number
    first = _word_from(ids, np.zeros(1, int), has["quote"])
    capitalises = _capitalises(np.append(first, after), np.append(True, is_plain), has)
    goes_on = is_open & (capitalises & has["lower"][after] | has["pause"][after])

    is_likely = _likely_short(words, before[capitalises], before[goes_on & has["lower"][after]])
    is_doubtful = (is_short | is_likely)[before]
    starts = words.tally(np.append(first, after[~is_doubtful & ~goes_on]))
    opens = _openers(words, starts, words.tally(after[is_doubtful]))[after]
    opens &= (starts[after] > 0) | ~has["title"][before]
    # A short word that mostly ends a sentence, as a verb may in Turkish, is no abbreviation.
    is_short |= is_likely & (2 * words.tally(before[opens]) <= words.tally(before))

    writes_ordinals = 2 * goes_on[is_number].sum() > is_number.sum()
    goes_on |= (is_short[before] | is_number & writes_ordinals) & ~opens
    goes_on |= has["heading"][before] & has["digit"][after]
    # A number that is all of its sentence so far numbers an item of a list.
    goes_on |= is_number & (np.diff(gaps, prepend=-1) == 3) & np.append(True, ~goes_on[:-1])
    is_repeated = is_open & (np.diff(gaps, append=-1) == 1)  # an empty line follows the stop
    false_ends = gaps[goes_on & (after >= 0) | is_repeated]
    found = pl.concat([abbreviations, spelt.filter(is_short & (words.points > 0))]).unique()
    return Sentences(np.delete(np.maximum(ids, BREAK), false_ends), found)


@allocating
def _counted(ids: np.ndarray, is_point: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How often each word occurs, and how often before a point."""
    counts, points = np.zeros(len(is_point), np.int32), np.zeros(len(is_point), np.int32)
    for at in range(len(ids)):
        counts[ids[at]] += 1
        if at and is_point[ids[at]]:
            points[ids[at - 1]] += 1
    return counts, points


def _at(ids: np.ndarray, places: np.ndarray) -> np.ndarray:
    """The ids at these places, and BREAK outside the text."""
    found = np.full(len(places), BREAK, ids.dtype)
    inside = (places >= 0) & (places < len(ids))
    found[inside] = ids[places[inside]]
    return found


def _word_from(ids: np.ndarray, places: np.ndarray, is_quote: np.ndarray) -> np.ndarray:
    """The first token from each place on that is no quote, bracket or dash."""
    found = _at(ids, places)
    for step in range(1, PASSED_SIGNS + 1):
        quoted = np.flatnonzero(is_quote[found])
        found[quoted] = _at(ids, places[quoted] + step)
    return found


def _capitalises(
    starts: np.ndarray, is_plain: np.ndarray, has: dict[str, np.ndarray]
) -> np.ndarray:
    """For each gap, whether the last plain start of a sentence before it had a capital.

    `starts` are the first word, and the word after each gap. Where there was no capital, the
    writer uses none, and a word in lower case says nothing.
    """
    tells = (has["lower"] | has["upper"])[starts] & is_plain
    latest = np.maximum.accumulate(np.arange(len(starts)) * tells)
    return ~has["lower"][starts[latest[:-1]]]


def _likely_short(words: _Words, pointed: np.ndarray, continued: np.ndarray) -> np.ndarray:
    """The words that mostly have a point: too often for chance, or once within a sentence."""
    counts, points = words.counts, words.points
    length = words.spelt.str.len_chars().to_numpy().astype(float)
    usual = (points.sum() + 1) / (counts.sum() + 20)  # about 1 in 20 where there is little text
    # The log-likelihood ratio of "nearly always has a point" against "as often as any word".
    ratio = 2 * (points * np.log(0.99 / usual) + (counts - points) * np.log(0.01 / (1 - usual)))
    is_tied = (ratio * np.exp(-length) >= LEAST_SCORE) & (words.tally(pointed) > 1)
    is_inside = (words.tally(continued) > 0) & (length <= LONGEST)
    return words.has["letters"] & (points >= MOSTLY * counts) & (is_tied | is_inside)


def _openers(words: _Words, starts: np.ndarray, doubtful: np.ndarray) -> np.ndarray:
    """The words whose capital shows that a sentence starts: `The` and `However`, but not `Smith`.

    `starts` counts a word after the end of a sentence, and `doubtful` after an abbreviation.
    """
    is_lower, is_upper = words.has["lower"], words.has["upper"] & ~words.has["initials"]
    asked = np.flatnonzero(is_upper & (starts + doubtful > 0))
    in_lower = np.zeros(len(starts), int)
    in_lower[asked] = lower_polars(words.spelt.gather(asked)).replace_strict(
        words.spelt.filter(is_lower), words.counts[is_lower], default=0, return_dtype=pl.Int64
    )
    inside = words.counts - starts - doubtful
    has_evidence = (starts > 1) | (in_lower > 0)
    return is_upper & has_evidence & (starts + in_lower / 4 > inside + (doubtful - 1) / 2)
