"""Elision labels from a Hungarian Hunspell dictionary, whose nouns list their odd plurals."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache

from fsel.io.inputs import Input
from fsel.io.line_counts import LineCounts
from fsel.linguistics.compounds import MAX_STEM, last_part
from fsel.runtime.errors import InputError

_VOWEL = re.compile("[aáeéiíoóöőuúüű]")
_CAN_ELIDE = re.compile(r".*[aáeéiíoóöőuúüű].*[aeiouöü][^aáeéiíoóöőuúüű]{1,2}")
# The fields follow a tab, or a space before the likes of `po:`. Any other space is the word's.
_BEFORE_FIELDS = re.compile(rb" (?=\S\S:)")
_PLURAL = re.compile(r".*[^aáeéiíoóöőuúüű][aeoö]k")


def read_nouns(dic: Input, aff: Input, line_counts: LineCounts) -> dict[str, bool]:
    """Each common noun, and whether it elides."""
    fields, words = _entries(dic, aff, line_counts)
    if not fields:
        raise InputError(dic, None, "it marks no nouns (po:noun). Is it Magyar Ispell's hu_HU.dic?")
    elides: dict[str, bool] = {}
    for noun in sorted(fields, key=len):  # heads first
        plurals = [field[3:] for field in fields[noun] if field.startswith("al:")]
        if plurals:
            elides[noun] = any(_loses_a_vowel(noun, plural) for plural in plurals)
        else:
            head = _marked_head(noun, fields[noun])
            head = head if head in elides else last_part(noun, elides, words, sure=4)
            elides[noun] = elides.get(head or "", False)
    return dict(sorted(elides.items()))


def _loses_a_vowel(stem: str, plural: str) -> bool:
    """*bokor*, *bokrok*: the plural adds a vowel, yet has no more of them."""
    same = len(_VOWEL.findall(stem)) == len(_VOWEL.findall(plural))
    return same and bool(_CAN_ELIDE.fullmatch(stem) and _PLURAL.fullmatch(plural))


def _marked_head(noun: str, fields: list[str]) -> str | None:
    """`hy:6` puts the seam after six letters; `hy:a|b` spells it out."""
    for seam in (field[3:] for field in fields if field.startswith("hy:")):
        return (
            noun[int(seam[:3]) :]
            if seam.isdecimal()
            else re.sub("[=.-]", "", seam.rpartition("|")[2])
        )
    return None


def _entries(
    dic: Input, aff: Input, line_counts: LineCounts
) -> tuple[dict[str, list[str]], set[str]]:
    """The nouns' morphological fields, and all words. Flags are raw bytes, and are never decoded."""
    settings = aff.whole().removeprefix(b"\xef\xbb\xbf").splitlines()
    declared = next(iter(_values(settings, b"SET")), b"latin-1")
    aliases = [(n, x[3:]) for n, x in enumerate(settings, 1) if x[:3] in (b"AM ", b"AM\t")][1:]

    def text(source: Input, line: int, data: bytes) -> str:
        try:
            return data.decode(declared.decode("ascii"))
        except (LookupError, ValueError) as error:
            raise InputError(
                source, line, f"this is not in the encoding that {aff} declares."
            ) from error

    meanings = [text(aff, n, alias).split() for n, alias in aliases]
    is_forbidden = _forbidding(settings)
    nouns: dict[str, list[str]] = defaultdict(list)
    words = set()
    for number, line in enumerate(dic.whole().splitlines(), 1):
        entry, _, about = line.partition(b"\t")
        if b" " in entry and (gap := _BEFORE_FIELDS.search(entry)):
            entry, about = line[: gap.start()], line[gap.end() :]
        spelling, _, flags = entry.partition(b"/")
        word, fields = text(dic, number, spelling).strip(), text(dic, number, about).split()
        if len(fields) == 1 and fields[0].isdecimal():
            if not 0 < int(fields[0][:9]) <= len(meanings):
                raise InputError(
                    dic, number, f"{aff} has no AM line {fields[0]}. Do they belong together?"
                )
            fields = meanings[int(fields[0]) - 1]
        if len(word) > MAX_STEM:
            raise InputError(dic, number, f"this word is over the limit of {MAX_STEM} letters.")
        if is_forbidden(flags):
            line_counts.drop("forbidden word")
            continue
        words.add(word)
        if "po:noun" not in fields:
            line_counts.drop("not a common noun")
        elif any(field.startswith("st:") for field in fields):
            line_counts.drop("inflected form")
        elif not (word.isalpha() and word.islower()):
            line_counts.drop("not all small letters")
        else:
            line_counts.kept += 1
            nouns[word] += fields
    return nouns, words


def _values(settings: list[bytes], name: bytes) -> list[bytes]:
    """The value in each of the `.aff` file's lines that start with `name`."""
    lines = (line.split() for line in settings if line.startswith(name))
    return [words[1] if len(words) > 1 else b"" for words in lines if words[0] == name]


def _forbidding(settings: list[bytes]) -> Callable[[bytes], bool]:
    """A test of whether an entry's flags mark it as a misspelling."""
    forbidden = set(_values(settings, b"FORBIDDENWORD"))
    aliases = _values(settings, b"AF")[1:]  # the first line counts the others
    # A flag is a byte, unless FLAG says otherwise. In UTF-8, a character's bytes stay together.
    patterns = {b"long": rb"..", b"num": rb"\d+", b"UTF-8": rb".[\x80-\xbf]*"}
    flag = re.compile(patterns.get(b"".join(_values(settings, b"FLAG")), rb"."))

    @cache
    def is_forbidden(flags: bytes) -> bool:
        flags = flags.strip()
        if flags.isdigit() and 0 < int(flags[:9]) <= len(aliases):
            flags = aliases[int(flags[:9]) - 1]
        return not forbidden.isdisjoint(flag.findall(flags))

    return is_forbidden
