"""What is compared in each kind of dataset: a text's n-grams, a sentence's words, a row's cells."""

import numpy as np
import polars as pl
import scipy.sparse as sp

from fsel.evaluate.copies.matches import Items, Matches, matches
from fsel.evaluate.copies.noisy import NO_PAIRS, noisy_pairs, sets_of
from fsel.evaluate.copies.sets import joined
from fsel.features.registry import TASKS, Copies
from fsel.linguistics import grams
from fsel.spec.dataset import Dataset, is_binary, matrix

SPARSE = 0.25  # with a smaller share of its cells filled, a matrix may be one of weighted words


def first_copies(dataset: Dataset, among: np.ndarray) -> np.ndarray:
    """For each row under the mask `among`, the first that it is a copy of; for others, itself.

    The rows outside the mask have no say, and labels make no rows copies. Where rows are tokens,
    whole sentences are compared, and each token gets the first token of the first such sentence.
    """
    firsts, rows = np.arange(len(among)), np.flatnonzero(among)
    task = dataset.recipe.task
    kind = TASKS[task].copies if task in TASKS else Copies.ROWS
    if dataset.recipe.sequence:
        sentences = dataset.instances["sentence"].rle_id().to_numpy()
        firsts = np.searchsorted(sentences, sentences)
        starts, own = np.unique(firsts[rows], return_inverse=True)
        words = dataset.instances["name"].gather(rows).rank("dense").to_numpy()
        found = [matches(Items.of(_words_and_pairs(own, words), np.arange(len(starts))))]
        firsts[rows] = starts[joined(len(starts), found)][own]
    elif kind == Copies.TEXTS:
        found = [matches(Items.of(dataset.x, rows))]
        firsts[rows] = rows[joined(len(rows), found, all_exact=True)]
    elif kind == Copies.ROWS:
        items = Items.of(dataset.x, rows)
        found, noisy = _matching_rows(dataset, items), _noisy_copies(dataset, items)
        firsts[rows] = rows[joined(len(rows), found, further=noisy)]
    return firsts


def _noisy_copies(dataset: Dataset, items: Items) -> np.ndarray:
    """Small tight classes look just like sets of copies. Held out whole, none could be learned."""
    pairs = NO_PAIRS if is_binary(dataset.x) else noisy_pairs(items)
    if not pairs.size or "label" not in dataset.instances:
        return pairs
    rows = dataset.instances.select("label")[items.rows]
    rows = rows.with_columns(set=sets_of(pairs, len(rows)))
    is_class = 2 * pl.len().over("set", "label") > pl.len().over("label")
    return pairs[:, ~rows.select(is_class).to_series().to_numpy()[pairs[0]]]


def _matching_rows(dataset: Dataset, items: Items) -> list[Matches]:
    x, features = dataset.x, dataset.features
    lengths = np.diff(x.indptr)[items.rows]
    by_value = items.with_values()
    # Where each value of a category has a column, the ones imply the zeros.
    if "attribute" in features:
        is_own_attribute = features["name"].eq_missing(features["attribute"])
        return [matches(by_value, zeros_tell=is_own_attribute.to_numpy())]
    found = [matches(by_value, zeros_tell=np.full(x.shape[1], np.ptp(lengths) > 0))]
    # One more word changes all the weights of a row that is scaled to length 1.
    is_sparse = lengths.mean() < SPARSE * np.count_nonzero(items.column_counts)
    if is_sparse and by_value is not items:
        found.append(matches(items))
    return found


def _words_and_pairs(sentences: np.ndarray, words: np.ndarray) -> sp.csr_array:
    """A row for each sentence, and a column for each word and each pair of neighbours.

    `words` are numbered from 1.
    """
    goes_on = np.append(sentences[1:] == sentences[:-1], False)
    following = np.where(goes_on, np.roll(words, -1), 0)
    _, counts, columns = grams.distinct([np.tile(words, 2), np.append(following, 0 * words)])
    (row, column), _, _ = grams.distinct([np.tile(sentences, 2), columns], inverse=False)
    return matrix(np.searchsorted(row, np.arange(sentences[-1] + 2)), column, len(counts))
