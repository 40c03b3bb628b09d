"""The many ways that word lists write a part of speech."""

import re
import unicodedata

# The first spelling is the label that the store gets.
_SPELLINGS = [
    "noun; n; nouns; subst",
    "verb; v; u; verbs; vb; vt; vi; v.t; v.i; phrasal verb; phr v",
    "adjective; a; s; j; adj; adjectives",
    "adverb; r; adv; adverbs",
    "preposition; p; prep; adp",
    "pronoun; pron",
    "conjunction; c; conj",
    "determiner; det",
    "predeterminer; predet",
    "article; art; definite article; indefinite article",
    "auxiliary; aux; auxiliary verb; auxiliary v",
    "modal; modal verb; modal v",
    "interjection; interj; intj; exclamation; exclam",
    "number; num; numeral; ordinal number",
    "particle; prt",
    "function; g",
]
NAMES = {s: line.partition(";")[0] for line in _SPELLINGS for s in line.split("; ")}

# Longman's codes are written together: `AAv` is an adjective and an adverb.
_CODES = {"Av": "adverb", "Pn": "pronoun", "Pd": "predeterminer"}
_CODE = re.compile("Av|Pn|Pd|[ANVPCDGU]")
BETWEEN_LABELS = re.compile(r"[,;/|]|(?<=\.) ")

FOUR_CLASSES = {"NN": "noun", "VB": "verb", "JJ": "adjective", "RB": "adverb"}  # Penn tags' starts


def classes(label: str, d_means: str) -> list[str] | None:
    """The word classes that one label stands for; None if it is not a known spelling."""
    key = unicodedata.normalize("NFKC", label).strip(" .()").casefold()
    if key in NAMES or key == "d":
        return [NAMES.get(key, d_means)]
    codes = _CODE.findall(label)
    if codes and "".join(codes) == label and len(set(codes)) == len(codes):
        return [_CODES.get(code) or NAMES.get(code.lower(), d_means) for code in codes]
    return None


def meaning_of_d(labels: set[str]) -> str:
    """`D` is a determiner in a list that writes the adverb some other way; else the adverb."""
    other_adverb = any("adverb" in (classes(label, "") or ()) for label in labels)
    return "determiner" if other_adverb else "adverb"


def split_labels(cell: str) -> list[str]:
    """The labels in a cell. Spaces part them only where that gives known ones."""
    labels: list[str] = []
    for piece in BETWEEN_LABELS.split(cell):
        words = piece.split()
        apart = len(words) > 1 and not classes(piece, "?") and all(classes(w, "?") for w in words)
        labels += words if apart else [piece.strip()]
    return [label for label in labels if label not in ("", "#", "-")]


def are_classes(cells: list[str]) -> bool:
    labels = [label for cell in cells for label in split_labels(cell)]
    return bool(labels) and all(classes(label, "?") for label in labels)
