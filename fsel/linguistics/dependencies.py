"""Maximal NPs from dependency trees. They are derived by a rule, not annotated."""

from collections.abc import Sequence
from functools import lru_cache

from fsel.linguistics.trees import Phrase, maximal_nps

NOTE = "chunks, from dependencies"

# Universal Dependencies' relations and the Szeged dependency treebank's, without subtypes.
_INSIDE = {"det", "amod", "nmod", "nummod", "compound", "flat", "fixed", "name", "att", "ne", "num"}
# Those of Stanford's dependencies and of CoNLL's conversions of the Penn Treebank.
_INSIDE |= {"nn", "poss", "possessive", "predet", "prep", "number", "title", "suffix", "posthon"}
_NOMINAL = {"NOUN", "PROPN", "PRON", "NN", "NNS", "NNP", "NNPS", "PRP", "WP"}


def derived_nps(
    tags: Sequence[str | None], heads: Sequence[int], relations: Sequence[str]
) -> list[str | None]:
    """An NP is a noun or pronoun with the unbroken stretch of its attributes' subtrees around it."""
    nominal = list(map(_is_nominal, tags))
    owners: list[int | None] = [None] * len(heads)  # the highest nominal that each lies within
    for token in range(len(heads)):
        path, above = [], token
        while above >= 0 and owners[above] is None:
            owners[above] = above  # so that a cycle ends
            path.append(above)
            above = heads[above]
        for below in reversed(path):
            if above >= 0 and owners[above] != above:
                owners[below] = owners[above]
            elif above >= 0 and nominal[above] and _is_attribute(relations[below], below < above):
                owners[below] = above
            above = below
    phrases = []
    for head, owner in enumerate(owners):
        if owner == head and nominal[head]:
            first = last = head
            while first and owners[first - 1] == head:
                first -= 1
            while last + 1 < len(owners) and owners[last + 1] == head:
                last += 1
            phrases.append(Phrase("NP", first, last, None))
    return maximal_nps(len(heads), phrases)


@lru_cache(maxsize=4096)
def _is_attribute(relation: str, precedes: bool) -> bool:
    relation = relation.partition(":")[0].lower()
    return relation in _INSIDE or (relation == "acl" and precedes)


@lru_cache(maxsize=4096)
def _is_nominal(tag: str | None) -> bool:
    """A universal tag, a Penn tag or an MSD code, of a noun or pronoun."""
    return tag is not None and (tag in _NOMINAL or (tag[0] in "NP" and not tag[1:2].isupper()))
