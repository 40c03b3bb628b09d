"""The rules for words and characters, against known answers and independent segmenters."""

import random
import re
import unicodedata
from pathlib import Path

import pytest
from uniseg.graphemecluster import grapheme_clusters
from uniseg.wordbreak import words as unicode_words

from fsel.linguistics.tokens import Tokeniser, joined
from fsel.linguistics.word_rules import CHARACTERS, SKLEARN_WORDS, WORDS

FAMILY, FLAG, THUMB, KEYCAP = "👩\u200d👩\u200d👧", "🇭🇺", "👍🏽", "#\ufe0f\u20e3"


def tokens(text, rule=WORDS, punctuation=False):
    tokeniser = Tokeniser(newlines=int(punctuation), rule=rule)
    tokeniser.add(joined([text]))
    ids, distinct = tokeniser.result()
    return distinct.gather(ids[ids >= 0]).to_list()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I don't", "I don't"),
        ("vitamin C, 5 stars!", "vitamin C 5 stars"),
        ("'quoted' dogs' rock'n'roll", "quoted dogs rock'n'roll"),
        ("3.14 or 1,000.5, 2nd", "3.14 or 1,000.5 2nd"),
        ("well-known snake_case ___", "well known snake_case"),
        ("किताब अच्छी है।", "किताब अच्छी है"),
        ("می\u200cخواهم بروم", "می\u200cخواهم بروم"),
        ("ශ්\u200dරී ලංකා", "ශ්\u200dරී ලංකා"),
        ("צה\"ל ג' col·lecció", "צה\"ל ג' col·lecció"),
        ("İstanbul'da", "İstanbul'da"),
        ("很好用，iPhone手机", "很 好 用 iPhone 手 机"),
        ("コーヒーを飲む", "コーヒー を 飲 む"),
        ("좋은 책", "좋은 책"),
        (f"a{FAMILY}b{THUMB}{THUMB}", f"a {FAMILY} b {THUMB} {THUMB}"),
        (f"{FLAG}{FLAG}{KEYCAP}1\ufe0f\u20e3", f"{FLAG} {FLAG} {KEYCAP} 1\ufe0f\u20e3"),
        ("½ m²", "½ m ²"),
        (" \u0301\u200d \u200e", ""),
    ],
)
def test_words(text, expected):
    assert tokens(text) == expected.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("U.S.A. e.g. example.com end.Next", "U.S.A e.g example com end Next"),
        ("note:this", "note this"),
        ("1，2；3", "1 2 3"),
        ("oui\u202f! 1\u202f000", "oui 1 000"),
        ("a\u200d😀", "a\u200d 😀"),
        ("ไม่สามารถเขียน", "ไม่ สา มา ร ถ เขี ย น"),
        ("ເວລາ", "ເວ ລາ"),
        ("ខ្មែរ", "ខ្មែ រ"),
        ("ကမ္ဘာ", "က မ္ဘာ"),
    ],
)
def test_the_differences_from_unicode_that_the_manual_lists(text, expected):
    assert tokens(text) == expected.split()


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("don’t", "don't"),
        ("cafe\u0301", "café"),
        ("\ufeffhy\u00adphen\u200e", "hyphen"),
        (unicodedata.normalize("NFD", "한글"), "한글"),
    ],
)
def test_what_looks_the_same_is_one_word(text, plain):
    assert tokens(text) == [plain]


def span(first, last):
    return [chr(c) for c in range(first, last + 1) if unicodedata.category(chr(c))[0] in "LMN"]


SCRIPTS = {
    "Latin": [*"abcdeXYZ0123İß", *span(0xC0, 0x17F), *span(0x300, 0x30C)],
    "Greek": span(0x386, 0x3CE),
    "Cyrillic": span(0x400, 0x489),
    "Armenian": span(0x531, 0x587),
    "Hebrew": span(0x5B0, 0x5F2),
    "Arabic": span(0x620, 0x6FF),
    "Devanagari": span(0x900, 0x97F),
    "Bengali": span(0x980, 0x9F1),
    "Tamil": span(0xB82, 0xBEF),
    "Ethiopic": span(0x1200, 0x135F),
    "Hangul": span(0xAC00, 0xACFF) + span(0x1100, 0x11FF),
    "Chinese": span(0x4E00, 0x4EFF) + span(0x20000, 0x2000F),
    "Japanese": span(0x3041, 0x30FF) + span(0x4E00, 0x4E3F),
    "Thai": span(0xE01, 0xE59),
    "Lao": span(0xE81, 0xED9),
    "Khmer": span(0x1780, 0x17E9),
    "Burmese": span(0x1000, 0x1049),
}
BETWEEN = [*"     \n.,;'\"’·-_!?()/@。、05a\u00a0\u200b\u200c\u200d\u00ad"]
BETWEEN += [FAMILY, FLAG, FLAG[0], THUMB, "❤\ufe0f"]
# What the manual lists as different is taken out: a point between letters, a joiner between a
# word and an emoji, and the letters that join a cluster in South-East Asian scripts.
DIFFERENT = re.compile(
    r"(?<![\d ])\.(?![\d ])|\u200d(?<!👩.)(?=[👩👍❤])|[เ-ไເ-ໄะาำๅະາຳ\u1039\u17d2]"
)


def generated(letters, seed):
    rng = random.Random(seed)
    pieces = [rng.choice(BETWEEN if rng.random() < 0.3 else letters) for _ in range(3000)]
    text = "".join(pieces)
    while DIFFERENT.search(text):
        text = DIFFERENT.sub("", text)
    return text


def respelt(segment):
    return unicodedata.normalize("NFC", re.sub("(?<=.)’", "'", segment.replace("\u00ad", "")))


def is_word(segment):
    """It has a letter, a digit or an emoji; and it is not a mark that follows a space."""
    return any(c.isalnum() or c in "👩👍❤" + FLAG for c in segment)


@pytest.mark.parametrize("script", SCRIPTS)
def test_words_agree_with_an_independent_segmenter(script):
    text = generated(SCRIPTS[script], script)
    expected = [respelt(segment) for segment in unicode_words(text) if is_word(segment)]
    assert len(expected) > 300
    assert tokens(text) == expected


def test_all_scripts_mixed_and_with_punctuation():
    text = generated([char for letters in SCRIPTS.values() for char in letters[::7]], 0)
    segments = [
        s for s in unicode_words(text) if is_word(s) or unicodedata.category(s[0])[0] == "P"
    ]
    assert tokens(text, punctuation=True) == [respelt(segment) for segment in segments]


def test_characters_are_whole():
    text = f"q\u0303 {FAMILY}{FLAG}{FLAG}{THUMB}{KEYCAP}की好!"
    assert tokens(text, CHARACTERS) == list(grapheme_clusters(text))


@pytest.mark.parametrize("script", SCRIPTS)
def test_the_sklearn_rule_is_its_pattern(script):
    text = generated(SCRIPTS[script], script)
    assert tokens(text, SKLEARN_WORDS) == re.findall(r"(?u)\b\w\w+\b", text)


def test_the_manuals_examples():
    page = (Path(__file__).parents[2] / "docs" / "words.md").read_text(encoding="utf-8")
    examples = re.findall(r"\| `([^`]+)` \| ((?:`[^`]+` )+)\|$", page, re.MULTILINE)
    assert len(examples) > 10
    for text, expected in examples:
        assert tokens(text) == expected.replace("`", "").split()
