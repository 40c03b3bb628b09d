"""Running text, cut as the corpus that a tagger learnt from was.

Treebanks differ over `Mr.`, `didn't` and `l'eau`, so the words that the tagger knows decide.
"""

import polars as pl

from fsel.linguistics.lowercase import lower_polars
from fsel.linguistics.sentences import NUMBER, sentences
from fsel.linguistics.tokens import Tokeniser
from fsel.linguistics.word_rules import HYPHENATED_WORDS

# Where a word may be cut in two, and which part the tagger must then know.
_CLITICS = {r"(?i)^(.+)(n't)$": 2, r"^(.+)('[^']+)$": 2, r"^([^']+')(.+)$": 1}


def treebank_tokens(text: str, known: pl.Series) -> pl.Series:
    """The tokens of `text`, with an empty one after each sentence."""
    tokeniser = Tokeniser(newlines=2, rule=HYPHENATED_WORDS)
    tokeniser.add(text)
    ids, words = tokeniser.result()
    known = lower_polars(known).unique().implode()
    is_known_short = _is_known_short(words, known)
    found = sentences(ids, words, words.filter(is_known_short))
    is_short = words.is_in(found.abbreviations.implode()) & _has(known, r"^\p{L}+\.$")
    is_ordinal = words.str.contains(NUMBER) & _has(known, r"^\d+\.$")
    types = pl.DataFrame(
        {
            "word": words,
            "parts": _parts(words, known),
            "always": is_known_short | is_short & words.str.contains(".", literal=True),
            "within": is_short | is_ordinal,
        }
    )
    end = pl.DataFrame([("", [""], False, False)], types.schema, orient="row")
    tokens = pl.concat([types, end])[found.ids]  # a break is -1, the last

    # The point of `Corp.` or `U.S.` is always part of it. That of `km.` may be the sentence's own.
    word = pl.col("word")
    goes_on = (word.shift(-2) != "").fill_null(False)
    has_point = (word.shift(-1) == ".").fill_null(False)
    takes_point = has_point & (pl.col("always") | pl.col("within") & goes_on)
    forms = pl.when(takes_point).then(pl.concat_list(word + ".")).otherwise("parts")
    is_taken = takes_point.shift(1, fill_value=False)
    return tokens.select(forms.filter(~is_taken).explode()).to_series()


def _has(known: pl.Series, pattern: str) -> bool:
    return known.explode().str.contains(pattern).any()


def _is_known_short(words: pl.Series, known: pl.Series) -> pl.Series:
    """Whether the tagger knows each word with a point: `Mr.`, but not `no.` if it knows `no`."""
    lower = lower_polars(words)
    is_common = lower.is_in(known) & ((words == lower) | (words == "I"))
    return (lower + ".").is_in(known) & words.str.contains(r"\p{L}$") & ~is_common


def _parts(words: pl.Series, known: pl.Series) -> pl.Series:
    """Each word as a list: of itself, or of its stem and its clitic."""
    word = pl.first()
    ways = [pl.when(lower_polars(words).is_in(known)).then(pl.concat_list(word))]
    for pattern, clitic in _CLITICS.items():
        fits = lower_polars(words.str.extract(pattern, clitic).fill_null("")).is_in(known)
        halves = pl.concat_list(word.str.extract(pattern, 1), word.str.extract(pattern, 2))
        ways.append(pl.when(fits).then(halves))
    return words.to_frame().select(pl.coalesce(*ways, pl.concat_list(word))).to_series()
