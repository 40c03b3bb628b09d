"""Texts to a matrix of word and character n-grams."""

import re
from collections.abc import Callable
from dataclasses import field

import numpy as np
import polars as pl
import scipy.sparse as sp

from fsel.linguistics import grams, tokens, word_rules
from fsel.linguistics.lowercase import dotted_lower_polars, lower, lower_polars
from fsel.spec.dataset import check_size, matrix
from fsel.spec.recipes import Recipe

CHARS = "chars:"  # starts a character n-gram's name; no word has a colon
BATCH = 1000  # texts tokenised at once

Tokens = tuple[np.ndarray, pl.Series]  # ids with a BREAK after each text, and what they stand for


class TextRecipe(Recipe):
    words: list[int]  # the lengths of the n-grams
    chars: list[int]
    cells: str = field(metadata={"key": "values"})
    keep_case: bool
    min_count: int = field()  # these two are always stored
    weighting: str | None = field()
    word_rule: str = "sklearn"  # format 1 had no other, and stored none
    # Whether `İ` becomes `i`. In earlier recipes and scikit-learn's, it keeps its dot.
    plain_i: bool = False


def ngram_matrix(
    texts: list[str], recipe: TextRecipe, wanted: list[str] | None = None
) -> tuple[sp.csr_array, pl.Series]:
    """A row for each text, and the columns' names.

    With `wanted`, n-grams that cannot be among those names are passed over.
    """
    words, characters = _RULES[recipe.word_rule]
    found = []
    if recipe.words:
        parts = None if wanted is None else pl.Series(wanted, dtype=pl.String).str.split(" ")
        found += _ngrams(*_in_name_order(*words(texts, recipe)), recipe.words, "", " ", parts)
    if recipe.chars:
        found += _ngrams(*characters(texts, recipe), recipe.chars, CHARS, "")
    rows, places, lists = zip(*found, strict=True)
    names = pl.concat(lists)
    check_size(sum(map(len, rows)), len(names), "Use shorter n-grams.")
    order = names.arg_sort().to_numpy()
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order))
    starts = np.cumsum([0, *map(len, lists)])
    columns = np.concatenate(
        [ranks[start:][each] for start, each in zip(starts, places, strict=False)]
    )
    (row, column), counts, _ = grams.distinct([np.concatenate(rows), columns], inverse=False)
    indptr = np.searchsorted(row, np.arange(len(texts) + 1))
    values = None if recipe.cells == "binary" else counts.astype(np.float64)
    return matrix(indptr, column, len(names), values), names.gather(order)


def _ngrams(
    ids: np.ndarray,
    vocabulary: pl.Series,
    orders: list[int],
    head: str,
    gap: str,
    wanted: pl.Series | None = None,
) -> list[tuple[np.ndarray, np.ndarray, pl.Series]]:
    """For each order: the row of each occurrence, which n-gram it is, and the n-grams' names."""
    check_size(len(ids) * len(orders), 0, "Use shorter n-grams.")
    rows, found = np.cumsum(ids == tokens.BREAK, dtype=np.int32), []
    for n in orders:
        fits = np.ones(max(len(ids) - n + 1, 0), bool)
        for step in range(n):
            usable = np.append(np.ones(len(vocabulary), bool), False)  # BREAK is -1, the last
            if wanted is not None:
                here = wanted.filter(wanted.list.len() == n).list.get(step)
                usable[:-1] = vocabulary.is_in(here.implode())
            fits &= usable[ids[step : step + len(fits)]]
        starts = np.flatnonzero(fits)
        members, _, inverse = grams.distinct([ids[starts + step] for step in range(n)])
        names = grams.joined([vocabulary] * n, members, gap)
        found.append((rows[starts], inverse, (head + names if head else names).alias("name")))
    return found


def _in_name_order(ids: np.ndarray, vocabulary: pl.Series) -> Tokens:
    """Then each length's n-grams come out sorted, and sorting them all is ten times faster."""
    vocabulary, places = grams.in_name_order(vocabulary)
    return np.append(places, np.int32(tokens.BREAK))[ids], vocabulary


def _words(texts: list[str], recipe: TextRecipe) -> Tokens:
    lowered = lower_polars if recipe.plain_i else dotted_lower_polars
    return _tokenised(texts, word_rules.WORDS).result(None if recipe.keep_case else lowered)


def _characters(texts: list[str], recipe: TextRecipe) -> Tokens:
    """The lower case of a character can depend on its neighbours, so it is taken first."""
    if not all(text.isascii() for text in texts):
        texts = tokens.respelt(pl.Series(texts)).to_list()
    texts = _cased(texts, recipe)
    spaced = [" ".join(text.replace("\0", " ").split()) for text in texts]
    ids, points = tokens.code_points(spaced)  # much faster, and mostly enough
    if points.str.contains(word_rules.COMBINING).any():
        return _tokenised(spaced, word_rules.CHARACTERS).result()
    return ids, points


def _sklearn_words(texts: list[str], recipe: TextRecipe) -> Tokens:
    """scikit-learn takes the lower case of the whole text, which can cut a word in two."""
    texts = _cased(texts, recipe)
    return _tokenised(texts, word_rules.SKLEARN_WORDS).result()


def _sklearn_characters(texts: list[str], recipe: TextRecipe) -> Tokens:
    texts = _cased(texts, recipe)
    spaced = [re.sub(r"\s\s+", " ", text.replace("\0", " ")) for text in texts]
    return tokens.code_points(spaced)


def _cased(texts: list[str], recipe: TextRecipe) -> list[str]:
    return texts if recipe.keep_case else list(map(lower if recipe.plain_i else str.lower, texts))


def _tokenised(texts: list[str], rule: word_rules.Rule) -> tokens.Tokeniser:
    tokeniser = tokens.Tokeniser(rule=rule)
    for start in range(0, len(texts), BATCH):
        tokeniser.add(tokens.joined(texts[start : start + BATCH]))
    return tokeniser


_Cut = Callable[[list[str], TextRecipe], Tokens]
_RULES: dict[str, tuple[_Cut, _Cut]] = {
    "unicode": (_words, _characters),
    "sklearn": (_sklearn_words, _sklearn_characters),
}
