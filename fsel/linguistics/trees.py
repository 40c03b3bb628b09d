"""Tokens, the phrases over them, and the maximal NPs among those."""

from collections.abc import Sequence
from typing import NamedTuple


class Token(NamedTuple):
    form: str
    tag: str | None
    lemma: str | None = None
    kr: str | None = None


class Phrase(NamedTuple):
    label: str
    first: int
    last: int
    parent: int | None


def maximal_nps(length: int, phrases: Sequence[Phrase]) -> list[str | None]:
    """Labels for the NPs that have no NP above them. Parents come before their children."""
    labels: list[str | None] = ["O"] * length
    for label, first, last, _ in phrases:
        if label == "NP" and labels[first] == "O":
            inside = last - first - 1
            labels[first : last + 1] = (
                ["B-NP", *["I-NP"] * inside, "E-NP"] if inside >= 0 else ["1-NP"]
            )
    return labels
