"""Running text, cut as the corpus that a tagger learnt from was.

Treebanks differ over `Mr.`, `didn't` and `l'eau`, so the words that the tagger knows decide.
"""

import polars as pl

from fsel.linguistics.lowercase import lower_polars
from fsel.linguistics.tokens import Tokeniser
from fsel.linguistics.word_rules import HYPHENATED_WORDS

# Where a word may be cut in two, and which part the tagger must then know.
_CLITICS = {r"(?i)^(.+)(n't)$": 2, r"^(.+)('[^']+)$": 2, r"^([^']+')(.+)$": 1}


def treebank_tokens(text: str, known: pl.Series) -> pl.Series:
    """The tokens of `text`, with an empty one after each sentence."""
    tokeniser = Tokeniser(newlines=2, rule=HYPHENATED_WORDS)
    tokeniser.add(text)
    ids, words = tokeniser.result()
    words = words.append(pl.Series([""]))  # a break is -1, the last
    known = lower_polars(known).unique().implode()
    types = pl.DataFrame({"parts": _parts(words, known), "short": _may_be_short(words, known)})
    tokens = types.with_columns(word=words)[ids]

    word = pl.col("word")
    takes_stop = pl.col("short") & (word.shift(-1) == ".").fill_null(False)
    is_taken = takes_stop.shift(1, fill_value=False)
    is_false_break = takes_stop.shift(2, fill_value=False) & (word == "")
    forms = pl.when(takes_stop).then(pl.concat_list(word + ".")).otherwise("parts")
    return tokens.select(forms.filter(~is_taken & ~is_false_break).explode()).to_series()


def _may_be_short(words: pl.Series, known: pl.Series) -> pl.Series:
    """Whether a stop after each word would be part of it: that of `Mr.` is, that of `no.` is not."""
    lower = lower_polars(words)
    is_common = lower.is_in(known) & ((words == lower) | (words == "I"))
    is_known = (lower + ".").is_in(known) & words.str.contains(r"\p{L}$")
    keeps_stops = known.explode().str.contains(r"^\p{L}+\.$").any()
    are_initials = words.str.contains(r"^(\p{Lu}\.)*\p{Lu}$") & keeps_stops
    return (is_known | are_initials) & ~is_common


def _parts(words: pl.Series, known: pl.Series) -> pl.Series:
    """Each word as a list: of itself, or of its stem and its clitic."""
    word = pl.first()
    ways = [pl.when(lower_polars(words).is_in(known)).then(pl.concat_list(word))]
    for pattern, clitic in _CLITICS.items():
        fits = lower_polars(words.str.extract(pattern, clitic).fill_null("")).is_in(known)
        halves = pl.concat_list(word.str.extract(pattern, 1), word.str.extract(pattern, 2))
        ways.append(pl.when(fits).then(halves))
    return words.to_frame().select(pl.coalesce(*ways, pl.concat_list(word))).to_series()
