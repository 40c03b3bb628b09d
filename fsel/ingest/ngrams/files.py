"""Sorting out the paths of an ingest: counts, totals, indexes, and lists of addresses."""

import re
from functools import partial
from pathlib import Path
from typing import NamedTuple

from fsel.formats.ngrams.layouts import WEB1T
from fsel.formats.ngrams.parse import DEPENDENCIES
from fsel.formats.ngrams.totals import TOTALS, read_total
from fsel.io.download import retrying
from fsel.io.inputs import Input
from fsel.io.paths import choose, expand
from fsel.runtime.errors import FselError, InputError
from fsel.runtime.progress import log
from fsel.spec.options.base import Paths

LONGEST_LIST = 1 << 20  # bytes in a list of addresses: about ten thousand of them
_ORDER = re.compile(r"googlebooks-.*-([0-5])gram-|([2-5])gm(?:-\d{4}|\.idx)|([1-5])-\d{5}-of-")
_INDEX = re.compile(r"[2-5]gm\.idx")
_TOTAL_OF_LONGER_NGRAMS = re.compile(r"total[_-]?counts[_-][2-5](?!\d)")
_ADDRESS = re.compile(r"https?://\S+", re.I)
_ENDS_IN_A_COUNT = re.compile(r"[,;|]\d+$")


class Files(NamedTuple):
    counts: list[Input]
    totals: list[Input]
    indexes: list[Input]  # Web 1T's, which name the files of one order


def sort_out(paths: Paths, max_order: int) -> Files:
    """The inputs under `paths`, by their roles. What is skipped gets a note."""
    inputs = _with_listed(expand(paths, urls=True))
    web1t = any(WEB1T.fullmatch(each.name) for each in inputs)
    inputs = choose(inputs, lambda x: not web1t or _is_of_web1t(x), "not part of Web 1T's data")
    has_vocab = any(each.name == "vocab" for each in inputs)
    files, skipped = Files([], [], []), dict[str, list[Input]]()
    for each in inputs:
        if why := _why_skipped(each, max_order, has_vocab):
            skipped.setdefault(why, []).append(each)
        elif _INDEX.fullmatch(each.name):
            files.indexes.append(each)
        else:
            (files.totals if TOTALS.fullmatch(each.name) else files.counts).append(each)
    if not (files.counts or files.totals):
        why, (first, *_) = next(iter(skipped.items()), ("an index has no counts", inputs))
        raise InputError(first, None, f"{why}, and there is no other file to read.")
    for why, (first, *others) in skipped.items():
        log.info("Skipped %s%s: %s.", first, f" and {len(others)} more" if others else "", why)
    return files


def named_order(name: str) -> int | None:
    """The order of the n-grams in a file of Google's, by its name."""
    found = _ORDER.match(name)
    return int(found[1] or found[2] or found[3]) if found else None


def total_of(totals: list[Input], years: tuple[int, int]) -> int | None:
    """The number of tokens that the totals files agree on."""
    found = {retrying(partial(read_total, each, years)): each for each in totals}
    if len(found) > 1:
        one, other, *_ = found.values()
        raise FselError(f"{one} and {other} give different totals. Give only one.")
    return next(iter(found), None)


def _why_skipped(source: Input, max_order: int, has_vocab: bool) -> str | None:
    order = named_order(source.name)
    if order == 0:
        return DEPENDENCIES
    if order and order > max_order:
        return "its n-grams are longer than --max-order"
    if _TOTAL_OF_LONGER_NGRAMS.search(source.name):
        return "it counts longer n-grams, while the number of tokens is in totalcounts-1"
    if source.name == "_success":
        return "it only marks the end of a Hadoop or Spark job"
    if source.name.endswith(".idx") and not _INDEX.fullmatch(source.name):
        return "it is an index"
    if source.name == "vocab_cs" and has_vocab:
        return "it repeats vocab"
    return None


def _is_of_web1t(source: Input) -> bool:
    name = source.name
    return bool(WEB1T.fullmatch(name) or TOTALS.fullmatch(name) or name.endswith(".idx"))


def _with_listed(inputs: list[Input]) -> list[Input]:
    """Put the addresses in place of each file that lists them."""
    found = []
    for each in inputs:
        if not (addresses := _addresses(each)):
            found.append(each)
        elif each.named:
            log.info("%s is a list of addresses: reading those %d.", each, len(addresses))
            found += map(Input, addresses)
        elif len(inputs) > 1:
            log.info("Skipped %s, a list of addresses. To read those, give its own path.", each)
        else:
            raise InputError(each, None, "it lists addresses. To read those, give its own path.")
    return list(dict.fromkeys(found))


def _addresses(source: Input) -> list[str]:
    """The lines of a small file that starts with an address and no count; else nothing."""
    if source.member or source.remote or not Path(source.location).is_file():
        return []
    if source.size > LONGEST_LIST:
        return []
    with source.open() as stream:
        head = stream.read(1 << 12).decode("utf-8-sig", "replace").splitlines()
    _, first = next(iter(_without_comments(head)), (0, ""))
    if not _ADDRESS.fullmatch(first) or _ENDS_IN_A_COUNT.search(first):
        return []
    lines = _without_comments(source.lines())
    for number, line in lines:
        if not _ADDRESS.fullmatch(line):
            problem = f"a list of addresses has one http or https address a line: {line!r:.60}"
            raise InputError(source, number, problem)
    return [line for _, line in lines]


def _without_comments(lines: list[str]) -> list[tuple[int, str]]:
    stripped = enumerate(map(str.strip, lines), 1)
    return [(number, line) for number, line in stripped if line and not line.startswith("#")]
