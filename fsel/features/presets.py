"""The built-in sets of templates. Each was chosen on held-out training sentences."""

from fsel.features.templates import patterns

# The word's spelling, which is all there is to go on for a word that training has not seen.
_SPELLING = (
    "form[0]", "trigram[0]",
    "prefix2[0]", "prefix3[0]", "prefix4[0]",
    "suffix1[0]", "suffix2[0]", "suffix3[0]", "suffix4[0]",
)  # fmt: skip
_WORD_PAIRS = ("lower[-1]|lower[0]", "lower[0]|lower[1]")


def _with_words(tag: str) -> tuple[str, ...]:
    """Conjunctions of nearby words with the attribute `tag`."""
    texts = (
        "lower[-1]|{0}[-1]", "lower[0]|{0}[0]", "lower[1]|{0}[1]", "{0}[-1]|{0}[1]",
        "lower[-1]|{0}[0]", "{0}[-1]|lower[0]", "lower[0]|{0}[1]", "{0}[0]|lower[1]",
        "{0}[-1]|lower[0]|{0}[1]", "{0}[-1]|{0}[0]|lower[1]", "lower[-1]|{0}[0]|{0}[1]",
    )  # fmt: skip
    return tuple(text.format(tag) for text in texts)


# Base NPs and the other flat chunks.
CHUNKS = (
    "lower[-2:2]", "tag[-2:2]", "shape[-1:1]", *_SPELLING, *_WORD_PAIRS, *_with_words("tag"),
    "tag[-2]|tag[-1]", "tag[-1]|tag[0]", "tag[0]|tag[1]", "tag[1]|tag[2]",
    "tag[-2]|tag[-1]|tag[0]", "tag[-1]|tag[0]|tag[1]", "tag[0]|tag[1]|tag[2]",
)  # fmt: skip

# Maximal NPs are long, and in a language such as Hungarian the tags' pieces mark their ends.
PHRASES = (
    "lower[-4:4]", "pos[-2:2]", "piece[-5:5]", "shape[-1:1]",
    *_SPELLING, *_WORD_PAIRS, *_with_words("pos"), *patterns(3),
)  # fmt: skip

ENTITIES = (
    "lower[-4:4]", "shape[-2:2]", "tag[-1:1]", "prefix1[0]", *_SPELLING,
    *_WORD_PAIRS, "lower[-1]|lower[1]",
    "shape[-1]|shape[0]", "shape[0]|shape[1]", "shape[-1]|shape[0]|shape[1]",
    "lower[-1]|shape[0]", "shape[0]|lower[1]", "lower[-2]|shape[0]", "lower[-2]|lower[-1]|shape[0]",
)  # fmt: skip

# What the lecture's tagger knows of the word itself.
WORD = (
    "lower[0]",
    "shape[0]",
    *(f"{end}{n}[0]" for end in ("prefix", "suffix") for n in range(1, 5)),
)

TAGS = (
    *WORD, "form[0]", "suffix5[0]", "lower[-2:2]", "shape[-1:1]", "suffix2[-1:1]", "suffix3[-1:1]",
    *_WORD_PAIRS, "lower[-1]|lower[1]", "trigram[0]",
)  # fmt: skip

# What --conjunctions adds.
CONJUNCTIONS = (
    "lower[-2:2]", "shape[-1:1]", "suffix2[0]", "suffix3[0]",
    "lower[-2]|lower[-1]", *_WORD_PAIRS, "lower[1]|lower[2]", *_with_words("tag"),
)  # fmt: skip


def thesis(radius: int, pattern_radius: int) -> list[str]:
    window = [f"{attribute}[{-radius}:{radius}]" for attribute in ("form", "trigram", "piece")]
    return window + patterns(pattern_radius)


def lecture(radius: int) -> list[str]:
    """With the history, these are Ratnaparkhi's."""
    return [f"form[{-radius}:{radius}]", *WORD]
