"""Maximal NPs from dependency trees. They are derived by a rule, not annotated."""

from collections.abc import Sequence

from fsel.ingest.corpus import Phrase, maximal_nps

NOTE = "chunks, from dependencies"

# Universal Dependencies' relations and the Szeged dependency treebank's, without subtypes.
_INSIDE = {"det", "amod", "nmod", "nummod", "compound", "flat", "fixed", "name", "att", "ne", "num"}
_NOMINAL = {"NOUN", "PROPN", "PRON"}


def derived_nps(
    tags: Sequence[str | None], heads: Sequence[int], relations: Sequence[str]
) -> list[str | None]:
    """An NP is a noun or pronoun with the unbroken stretch of its attributes' subtrees around it."""
    owners = list(range(len(heads)))  # the highest nominal that each token lies within
    for token in range(len(heads)):
        below, steps = token, 0
        while (above := heads[below]) >= 0 and (steps := steps + 1) <= len(heads):
            relation = relations[below].partition(":")[0].lower()
            attribute = relation in _INSIDE or (relation == "acl" and below < above)
            if attribute and _is_nominal(tags[above]):
                owners[token] = above
            below = above
    phrases = []
    for head, tag in enumerate(tags):
        if owners[head] == head and _is_nominal(tag):
            first = last = head
            while first and owners[first - 1] == head:
                first -= 1
            while last + 1 < len(owners) and owners[last + 1] == head:
                last += 1
            phrases.append(Phrase("NP", first, last, None))
    return maximal_nps(len(heads), phrases)


def _is_nominal(tag: str | None) -> bool:
    """A universal tag, or an MSD code of a noun or pronoun."""
    return tag is not None and (tag in _NOMINAL or (tag[0] in "NP" and not tag[1:2].isupper()))
