"""What a word is, and what a character is. `docs/words.md` states these rules in prose.

A rule is data. It sorts characters into kinds, and says which kinds may follow in each state.
A token is the longest stretch that leads from `start` to a state in which a token may end.
A character that starts no token is passed over.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

# A character is of the first kind that matches it. WB is the Word_Break property of UAX 29.
KINDS = {
    "space": r"[\s\p{Cc}\u200b]",
    "joiner": r"\u200d",
    "keycap": r"\u20e3",
    "stacker": r"[\u1039\u17d2]",  # Burmese and Khmer: the next consonant is written below
    "mark": r"[\p{WB=Extend}\p{WB=Format}]",
    "letter": r"\p{WB=ALetter}",
    "hebrew": r"\p{WB=Hebrew_Letter}",
    "digit": r"\p{WB=Numeric}",
    "katakana": r"\p{WB=Katakana}",
    "underscore": r"\p{WB=ExtendNumLet}",
    "apostrophe": "'",
    "quote": '"',
    "curly apostrophe": "[‘’＇]",
    "point": r"\p{WB=MidNumLet}",
    "middle dot": r"[\p{WB=MidLetter}--[:﹕：︓]]",
    "comma": r"[\p{WB=MidNum}--[，；]]",
    "hyphen": r"[-\u2010\u2011]",
    "emoji": r"\p{Extended_Pictographic}",
    "flag": r"\p{WB=Regional_Indicator}",
    "vowel before": "[เ-ไເ-ໄ]",  # Thai and Lao vowels that are letters, and not marks
    "vowel after": "[ะาำๅະາຳ]",
    "consonant": r"[\p{L}&&[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]]",
    "single": r"[\p{L}\p{N}]",  # Chinese characters, hiragana, ½
    "sign": "(?s).",
}

# Applied in order to each token, before NFC: what cannot be seen goes, and ’ in a word becomes '.
RESPELLINGS = {
    r"[\u00ad\u061c\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u206f\ufeff]": "",
    "(.)’": "${1}'",
}


@dataclass(frozen=True, eq=False)
class Rule:
    """`steps[state][kind]` is the next state."""

    steps: Mapping[str, Mapping[str, str]]
    words: tuple[str, ...]  # the states in which a word may end
    signs: tuple[str, ...] = ()  # those in which punctuation may end
    # Use Python's `\w` for the kinds (`letter` or `sign`) in place of KINDS, and respell nothing.
    as_sklearn: bool = False


_MARKS = ("mark", "joiner", "keycap", "stacker")


def _to(state: str, *kinds: str) -> dict[str, str]:
    return dict.fromkeys(kinds, state)


def _with_marks(steps: dict[str, dict[str, str]]) -> dict[str, dict[str, str]]:
    """A mark stays with the character before it, and leaves the state as it was (WB4)."""
    return {
        state: moves if state == "start" else _to(state, *_MARKS) | moves
        for state, moves in steps.items()
    }


_APOSTROPHES = ("apostrophe", "curly apostrophe")
_LETTERS = {"letter": "letter", "hebrew": "hebrew"}
_IN_WORD = _LETTERS | {"digit": "digit", "underscore": "underscore"}
_AFTER_LETTER = _IN_WORD | _to("letter, apostrophe", *_APOSTROPHES, "middle dot")

# Most states are named after what was read last. The numbers are those of UAX 29's rules.
_START = {
    **_to("sign", "sign", "hyphen", "quote", "point", "middle dot", "comma", *_APOSTROPHES),
    **_to("cluster", "consonant", "vowel after"),
    "vowel before": "open cluster",
    "letter": "initial",
    "hebrew": "hebrew",
    "digit": "digit",
    "katakana": "katakana",
    "underscore": "line",
    "single": "whole",
    "emoji": "emoji",
    "flag": "half a flag",
}
_IN_EMOJI = {
    "emoji": {"joiner": "emoji, joiner"},
    "emoji, joiner": {"emoji": "emoji"},  # WB3c
    "half a flag": {"flag": "whole"},  # WB15, WB16
    "whole": {},
}
_WORD_ENDS = {
    "letter": _AFTER_LETTER,  # WB5, WB6, WB9
    "initial": _AFTER_LETTER | {"point": "initial, point"},  # U.S.A, but not example.com
    "hebrew": _AFTER_LETTER | {"apostrophe": "hebrew, apostrophe", "quote": "hebrew, quote"},
    "hebrew, apostrophe": _LETTERS,  # WB7a
    "digit": _IN_WORD | _to("digit, point", "point", "comma", *_APOSTROPHES),  # WB8, WB10, WB12
    "katakana": {"katakana": "katakana", "underscore": "underscore"},  # WB13, WB13a
    "underscore": _IN_WORD | {"katakana": "katakana"},  # WB13b
    "cluster": {"vowel after": "cluster", "stacker": "open cluster"},
    "open cluster": {"consonant": "cluster"},
    **_IN_EMOJI,
}
_SIGN_ENDS = {
    "sign": {"keycap": "whole"},
    "line": _IN_WORD | {"katakana": "katakana", "underscore": "line"},  # only underscores so far
}
_UNFINISHED = {
    "letter, apostrophe": _LETTERS,  # WB7
    "initial, point": {"letter": "initial"},
    "hebrew, quote": {"hebrew": "hebrew"},  # WB7b, WB7c
    "digit, point": {"digit": "digit"},  # WB11
}
WORDS = Rule(
    _with_marks({"start": _START, **_WORD_ENDS, **_SIGN_ENDS, **_UNFINISHED}),
    words=tuple(_WORD_ENDS),
    signs=tuple(_SIGN_ENDS),
)

# For taggers, since treebanks keep `well-known`, `10-year`, `U.S.-based` and `1980's` whole.
# `Corp.'s` is one token too, which the tagger may then cut as it cuts `Fox's`.
_AFTER_POINT = _to("word, hyphen", "hyphen") | _to("letter, apostrophe", *_APOSTROPHES)
_JOINED = {
    "letter": _AFTER_LETTER | {"hyphen": "word, hyphen", "point": "word, point"},
    "word, point": _AFTER_POINT,
    "initial, point": _UNFINISHED["initial, point"] | _AFTER_POINT,
    "initial": _WORD_ENDS["initial"] | {"hyphen": "word, hyphen"},
    "hebrew": _WORD_ENDS["hebrew"] | {"hyphen": "word, hyphen"},
    "digit": _WORD_ENDS["digit"] | _to("word, hyphen", "hyphen", *_APOSTROPHES),
    "word, hyphen": _IN_WORD,
}
HYPHENATED_WORDS = replace(WORDS, steps={**WORDS.steps, **_with_marks(_JOINED)})

# A character as a reader sees it: with its marks, or a whole emoji or flag.
_ANY = _to("whole", *KINDS) | {"emoji": "emoji", "flag": "half a flag"}
CHARACTERS = Rule(_with_marks({"start": _ANY, **_IN_EMOJI}), words=tuple(_IN_EMOJI))
# In text that has none of these, each code point is a character.
COMBINING = "|".join(KINDS[kind] for kind in (*_MARKS, "flag"))

SKLEARN_WORDS = Rule(
    {"start": {"letter": "one"}, "one": {"letter": "more"}, "more": {"letter": "more"}},
    words=("more",),
    as_sklearn=True,
)
