"""Which character separates the cells."""

import re
from collections import Counter

from fsel.io.cells import QUOTED_CELL, Dialect
from fsel.io.inputs import Input
from fsel.io.layout.expected import Expected
from fsel.runtime.errors import InputError
from fsel.spec.options.layout import LayoutOptions

MARKS = "\t;,|"
NEARLY = 0.75  # a separator that fits this share of the best one's rows is a rival to it
DECLARATION = re.compile(r'"?sep=(.)"?[;,\t]*', re.I)  # a first line that Excel reads

_QUOTED_STRETCH = re.compile(rf"(?<![^{MARKS} \n]){QUOTED_CELL}(?![^{MARKS} \n])")
_HIDE_SEPARATORS = str.maketrans(dict.fromkeys(f"{MARKS} \n", "/"))

Reading = list[list[str]]  # the rows that one separator cuts in two or more


def find_separator(
    source: Input, sample: list[str], expected: Expected, options: LayoutOptions
) -> str | None:
    """The separator of the lines in `sample`; None if they are a single column."""
    if options.separator:
        return options.separator
    if sample and (declared := DECLARATION.fullmatch(sample[0])):
        return declared[1]
    lines = _without_quoted_separators(sample, expected)
    readings = {mark: _cut(lines, mark, expected) for mark in f"{MARKS} "}
    if not expected.ragged:
        readings = {mark: rows for mark, rows in readings.items() if 2 * len(rows) >= len(lines)}
    # Texts have spaces too, so under a header they count only if they cut the header as well.
    if expected.headed and not options.no_header and not _cut(lines[:1], " ", expected):
        readings.pop(" ", None)
    if len(options.columns) == 1 and not expected.ragged:  # one column of texts
        readings.pop(" ", None)
    scores = _scores(readings, expected)
    if not any(scores.values()):
        return None
    rivals = [mark for mark in scores if scores[mark] >= NEARLY * max(scores.values())]
    # Each rule keeps the rivals that meet it, unless none does.
    rivals = [x for x in rivals if len(readings[x][-1]) == len(options.columns)] or rivals
    rivals = [mark for mark in rivals if mark != " "] or rivals
    rivals = [mark for mark in rivals if expected.named_in(readings[mark][0])] or rivals
    if "\t" in rivals:  # the one mark that values hardly ever hold
        return "\t"
    if ";" in rivals and not any(re.search(r"\D,|,\D", x) for x in lines[len(lines) // 2 :]):
        rivals = [mark for mark in rivals if mark != ","]  # decimal commas
    most = max(scores[mark] for mark in rivals)
    best, *tied = (mark for mark in rivals if scores[mark] == most)
    if tied:
        problem = (
            f"both {best!r} and {tied[0]!r} could separate the cells, giving "
            f"{readings[best][-1]!r:.80} or {readings[tied[0]][-1]!r:.80}. "
            "Choose one with --separator, or add a header."
        )
        raise InputError(source, None, problem)
    return best


def _without_quoted_separators(sample: list[str], expected: Expected) -> list[str]:
    """The filled lines, with each quoted stretch as one word, whatever the separator is."""

    def hidden(text: str) -> str:
        if '"' not in text:
            return text
        text = text.replace('\\"', "'")  # R's quote inside a cell
        return _QUOTED_STRETCH.sub(lambda found: found[0][1:-1].translate(_HIDE_SEPARATORS), text)

    lines = map(hidden, sample) if expected.tokens else hidden("\n".join(sample)).split("\n")
    return [line for line in lines if line.strip(f"{MARKS} ")]


def _cut(lines: list[str], separator: str, expected: Expected) -> Reading:
    lines = [line for line in lines if separator in line]
    if expected.tokens and separator not in "\t ":  # between spaces, the mark is a token
        token = re.compile(rf"(?<=\S) {re.escape(separator)} ")
        lines = [line for line in lines if not token.search(line)]
    return [cells for cells in map(Dialect(separator).split, lines) if len(cells) > 1]


def _scores(readings: dict[str, Reading], expected: Expected) -> dict[str, int]:
    """How many rows each separator fits: rows that the reader knows for data, or of equal width."""
    even = {
        mark: max(Counter(map(len, rows)).values(), default=0) for mark, rows in readings.items()
    }
    if expected.is_data and even:
        known = {mark: sum(map(expected.is_data, rows)) for mark, rows in readings.items()}
        if 2 * max(known.values()) >= max(even.values()):
            return known
    # Uneven rows are the words of texts. One is excused, since R's header is a name short.
    if even.get(" ", 0) < NEARLY * (len(readings.get(" ", ())) - 1):
        even[" "] = 0
    return even
