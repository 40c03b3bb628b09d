"""Whether a set of files is whole. A missing file would make its bigrams look rare."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from string import ascii_lowercase, digits

from fsel.ingest.ngrams.files import Files
from fsel.io.download import retrying
from fsel.io.inputs import Input
from fsel.runtime.errors import FselError

IF_PARTIAL = "add --partial to go on without; nothing is then inferred from a bigram's absence"
SHOWN = 5  # missing names

# The files of the English Books, by order. Other languages and orders have fewer, or other ones.
_V1_FILES = {1: 10, 2: 100}
_V2_TAGS = ("adj", "adp", "adv", "conj", "det", "noun", "num", "pron", "prt", "verb")
_V2_FILES = {
    1: [*digits, *ascii_lowercase, "other", "pos", "punctuation"],
    2: [*digits, *(f"_{tag}_" for tag in _V2_TAGS), "other", "punctuation"]
    + [first + second for first in ascii_lowercase for second in "_" + ascii_lowercase],
}

# From a match of one name, and the members that were given: all the members of that set.
Members = Callable[[re.Match[str], list[str]], Iterable[str]]


def _out_of(name: re.Match[str], given: list[str]) -> Iterable[str]:
    """Where the numbers do not show it: padded ones start at 0, and plain ones at 1."""
    size, numbers = int(name["size"]), set(map(int, given))
    width = min(map(len, given))
    first = 1 if 0 not in numbers and (size in numbers or width == 1) else 0
    return (f"{number:0{width}}" for number in range(first, first + size))


def _up_to_last(name: re.Match[str], given: list[str]) -> Iterable[str]:
    return (f"{number:04}" for number in range(max(map(int, given)) + 1))


def _books_v1(name: re.Match[str], given: list[str]) -> Iterable[str]:
    known = _V1_FILES.get(int(name["order"]), 0) if name["corpus"] == "eng-all" else 0
    return map(str, range(max(known, max(map(int, given)) + 1)))


def _books_v2(name: re.Match[str], given: list[str]) -> Iterable[str]:
    return _V2_FILES.get(int(name["order"]), []) if name["corpus"] == "eng-all" else []


# A name is what comes before the `member`, the member, and what comes after it.
_BOOKS = r"googlebooks-(?P<corpus>.+)-(?P<order>[1-5])gram"
_NAMINGS: dict[re.Pattern[str], Members] = {
    # As in 2-00003-of-00589 and part-3-of-7, but not in top-100-of-5000.
    re.compile(r"(.*\D)?(?P<member>\d{2,5})[-_]of[-_](?P<size>0\d{1,4})(?!\d)"): _out_of,
    re.compile(r".*(part|shard)[-_]?(?P<member>\d{1,5})[-_]?of[-_]?(?P<size>\d{1,5})"): _out_of,
    re.compile(r"[2-5]gm-(?P<member>\d{4})"): _up_to_last,
    re.compile(_BOOKS + r"-20090715-(?P<member>\d{1,4})"): _books_v1,
    re.compile(_BOOKS + r"-20120701-(?P<member>\w+)"): _books_v2,
}


def check(files: Files, partial: bool) -> None:
    """Refuse a set with a file twice, or, unless it may be `partial`, with a file missing."""
    sets: dict[tuple[str, str], list[tuple[re.Match[str], Input]]] = defaultdict(list)
    for each in files.counts:
        if name := next(filter(None, (naming.match(each.name) for naming in _NAMINGS)), None):
            before, after = name[0][: name.start("member")], name[0][name.end("member") :]
            sets[before, after].append((name, each))
    missing = [] if partial else _missing_from_indexes(files)
    for (before, after), found in sets.items():
        given = Counter(name["member"] for name, _ in found)
        [(member, most)] = given.most_common(1)
        # Whole sets of the same names, such as a folder for each year, are added up.
        if most > min(given.values()):
            one, other, *_ = (each for name, each in found if name["member"] == member)
            raise FselError(
                f"{one} and {other} are the same file of a set, whose other files are not all "
                "there as often. Give each of them once."
            )
        first_name = found[0][0]
        members = _NAMINGS[first_name.re](first_name, list(given))
        missing += (before + member + after for member in members if member not in given)
    if missing and not partial:
        names = dict.fromkeys(missing)
        more = f" and {len(names) - SHOWN:,} more" if len(names) > SHOWN else ""
        raise FselError(
            f"The set of files is not whole: it lacks {', '.join(islice(names, SHOWN))}{more}. "
            f"Give every file, or {IF_PARTIAL}."
        )


def _missing_from_indexes(files: Files) -> list[str]:
    """An index of Web 1T counts even if it only lies beside the files, as after `2gms/*.gz`."""
    beside = {
        Path(each.location).with_name(f"{each.name[:3]}.idx")
        for each in files.counts
        if re.match(r"[2-5]gm-", each.name) and not each.remote
    }
    indexes = [*files.indexes, *(Input(str(path)) for path in sorted(beside) if path.is_file())]
    given = {each.name for each in files.counts}
    listed = []
    for index in indexes:
        listed += re.findall(rb"(?m)^[2-5]gm-\d{4}", retrying(index.whole))
    return [name for name in map(bytes.decode, listed) if name not in given]
