"""Maximal NPs from dependency trees. They are derived by a rule, not annotated."""

import numpy as np
import polars as pl

from fsel.linguistics import chunks

NOTE = "chunks, from dependencies"

# Universal Dependencies' relations and the Szeged dependency treebank's, without subtypes.
_INSIDE = {"det", "amod", "nmod", "nummod", "compound", "flat", "fixed", "name", "att", "ne", "num"}
# Those of Stanford's dependencies and of CoNLL's conversions of the Penn Treebank.
_INSIDE |= {"nn", "poss", "possessive", "predet", "prep", "number", "title", "suffix", "posthon"}
_NOMINAL = {"NOUN", "PROPN", "PRON", "NN", "NNS", "NNP", "NNPS", "PRP", "WP"}


def derived_nps(tokens: pl.DataFrame) -> pl.Series:
    """An NP is a noun or pronoun with the unbroken stretch of its attributes' subtrees around it.

    Each of the `tokens` has a `sentence`, a `tag`, a `relation` and a `head`: its place in the
    sentence, or -1 for the root.
    """
    places, heads = np.arange(len(tokens)), tokens["head"].to_numpy()
    starts = chunks.sentence_starts(tokens["sentence"].to_numpy())
    first_of_sentence = np.flatnonzero(starts)[np.cumsum(starts) - 1]
    above = np.where(heads < 0, places, first_of_sentence + heads)
    nominal = tokens["tag"].is_in([x for x in tokens["tag"].unique() if _is_nominal(x)])
    is_nominal = nominal.fill_null(False).to_numpy()
    is_inside = _has_type(tokens["relation"], _INSIDE)
    is_inside |= _has_type(tokens["relation"], {"acl"}) & (places < above)
    is_attribute = is_inside & is_nominal[above] & (above != places)

    # The highest nominal that each token lies within. Each round looks twice as far up the tree.
    owners = np.where(is_attribute, above, -1)
    for _ in range(int(heads.max() + 1).bit_length()):
        owners = np.where(owners[above] >= 0, owners[above], owners)
        above = above[above]
    owners = np.where(owners >= 0, owners, places)

    first = np.flatnonzero(np.diff(owners, prepend=-1))  # of each stretch with one owner
    last, owner = np.append(first[1:], len(places)) - 1, owners[first]
    is_np = (first <= owner) & (owner <= last) & is_nominal[owner]
    found = chunks.Chunks(first[is_np], last[is_np], np.zeros(is_np.sum(), int))
    return chunks.labelled(found, ["NP"], len(places), "BIE1")


def _has_type(relations: pl.Series, types: set[str]) -> np.ndarray:
    wanted = [x for x in relations.drop_nulls().unique() if x.partition(":")[0].lower() in types]
    return relations.is_in(wanted).fill_null(False).to_numpy(writable=True)


def _is_nominal(tag: str | None) -> bool:
    """A universal tag, a Penn tag or an MSD code, of a noun or pronoun."""
    return tag is not None and (tag in _NOMINAL or (tag[0] in "NP" and not tag[1:2].isupper()))
