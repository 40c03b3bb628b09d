"""Word lists with parts of speech: Longman's, 4lang, WordNet's indexes, CSV, TSV and JSON."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Any

import polars as pl

from fsel.errors import InputError
from fsel.ingest import sample, sheets
from fsel.ingest.inputs import Input
from fsel.ingest.json_lines import is_json, json_text, json_values
from fsel.ingest.paths import Paths, choose, expand
from fsel.ingest.sources import Tally, Target
from fsel.ingest.spelling import usual_spellings
from fsel.ingest.word_classes import NAMES, classes, meaning_of_d
from fsel.progress import log
from fsel.store.catalog import Catalog

WORD_COLUMNS = ("word", "form", "headword", "token", "lemma", "entry", "term", "english", "words")
LABEL_COLUMNS = ("pos", "label", "part of speech", "class", "word class", "tag", "category",
                 "labels", "tags", "parts of speech", "pos tag", "upos", "type")  # fmt: skip

Listing = tuple[int, str, list[str]]  # line, word, labels as written

_WORDNET_FILE = re.compile(r"index\.(noun|verb|adj|adv)")
_WORDNET_LINE = re.compile(r"(\S+) ([nvar]) \d+ \d+ .*\d{8}\s*")
_NOISE = re.compile(r"\b[SW][123]\b|\[[^\[\]]*+\]")  # Longman's frequency bands, British spellings
_BETWEEN_LABELS = re.compile(r"[,;/|]|(?<=\.) ")


def ingest_ldv(
    store: Catalog,
    paths: Paths = (),
    *,
    name: str = "ldv",
    replace: bool = False,
    encoding: str = "utf-8",
) -> dict[str, Any]:
    """Read word lists into the `lexicon` view; with no path, the built-in sample."""
    if not paths:
        log.info(sample.LEXICON_NOTE)
    inputs, tally = expand(paths or sample.lexicon_file(), encoding), Tally()
    inputs = _without_wordnet_data(inputs)
    lexicon = read_lexicon(inputs, tally)
    facts = {
        "words": lexicon["word"].n_unique(),
        "with_one_label": int(lexicon["word"].is_unique().sum()),
        "labels": dict(Counter(lexicon["label"]).most_common()),
    }
    files = [each.fingerprint for each in inputs]
    target = Target(name, "ldv", replace, sample=not paths)
    return target.save(store, "words", {"lexicon": lexicon}, files, facts, tally)


def _without_wordnet_data(inputs: list[Input]) -> list[Input]:
    indexes = [each for each in inputs if _WORDNET_FILE.fullmatch(each.name)] or inputs
    return choose(inputs, set(indexes).__contains__, "of WordNet, the four index files are read")


def read_lexicon(inputs: list[Input], tally: Tally) -> pl.DataFrame:
    """One row per word and label."""
    pairs = {pair for each in inputs for pair in _pairs(each, tally)}
    return pl.DataFrame(list(pairs), schema=["word", "label"], orient="row").sort("word", "label")


def _pairs(source: Input, tally: Tally) -> Iterator[tuple[str, str]]:
    listings = list(_listings(source, tally))
    meanings = _meanings(Counter(label for _, _, labels in listings for label in labels))
    if not meanings:
        raise InputError(source, None, "no word in it has a label. Write lines like `run verb`.")
    for line, word, labels in listings:
        if not word:
            raise InputError(source, line, "there is a label but no word.")
        if not labels:
            tally.drop("no part of speech")
            continue
        tally.kept += 1
        optional = word[-1] == ")" and re.fullmatch(r"(\w+)\((\w+)\)", word)  # backward(s)
        for form in (optional[1], optional[1] + optional[2]) if optional else (word,):
            for label in labels:
                for meaning in meanings[label]:
                    yield form, meaning


def _meanings(written: Counter[str]) -> dict[str, list[str]]:
    """Word classes under one name each; a list with a tag set of its own keeps its labels."""
    d_means = meaning_of_d(set(written))
    known = {label: found for label in written if (found := classes(label, d_means))}
    if sum(written[label] for label in known) < 0.8 * written.total():
        known = {
            label: found for label, found in known.items() if len(label) > 2 and len(found) < 2
        }
    others = usual_spellings({x: n for x, n in written.items() if x not in known}, "the label")
    return known | {label: [usual] for label, usual in others.items()}


def _listings(source: Input, tally: Tally) -> Iterator[Listing]:
    lines = source.lines()
    if is_json(source, lines):
        return _json(source, lines)
    if any(_WORDNET_LINE.fullmatch(line) for line in lines[:40]):
        return _wordnet(source, lines, tally)
    head = [line for line in lines[: 2 * sheets.SAMPLE] if line.strip()]
    separator = sheets.find_separator(lines)
    # `wrong A,D` has a comma too, but after its first label, not before it.
    delimited = sum(
        separator in line and (separator == "\t" or not _prose(line.partition(separator)[0])[1])
        for line in head
    )
    worded = sum(bool(_prose(line)[1]) for line in head)
    if delimited > len(head) / 2 or (delimited > len(head) / 20 and delimited >= worded):
        return _table(source, lines, tally)
    return _dictionary(source, lines, tally)


def _labels(cell: str) -> list[str]:
    """The labels in a cell. Spaces part them only where that gives known ones."""
    labels: list[str] = []
    for piece in _BETWEEN_LABELS.split(cell):
        words = piece.split()
        apart = len(words) > 1 and not classes(piece, "?") and all(classes(w, "?") for w in words)
        labels += words if apart else [piece.strip()]
    return [label for label in labels if label not in ("", "#", "-")]


def _table(source: Input, lines: list[str], tally: Tally) -> Iterator[Listing]:
    rows = sheets.split_rows(source, lines, tally)
    if (place := sheets.find_header(rows, WORD_COLUMNS, LABEL_COLUMNS)) is not None:
        sheet = sheets.Sheet(source, rows[place:])
        word, label = (sheet.require(None, names) for names in (WORD_COLUMNS, LABEL_COLUMNS))
        tally.drop("title", place)
        tally.drop("header")
        rows, spills = sheet.rows[1:], label == len(sheets.trimmed(sheet.header)) - 1
    else:
        word, label = _guess_columns(source, rows)
        spills = True
        if len(rows) > 1 and _is_header(rows, label):
            tally.drop("header")
            rows = rows[1:]
    # `run,noun,verb` has two labels, but `runs,verb,run` has a lemma.
    further = (cell for _, cells in rows for cell in cells[label + 1 :] if cell)
    end = None if spills and word < label and all(_are_classes([c]) for c in further) else label + 1
    labels = cache(_labels)
    for line, cells in rows:
        written = [x for cell in cells[label:end] for x in labels(cell)]
        yield line, "".join(cells[word : word + 1]), written


def _guess_columns(source: Input, rows: list[sheets.Row]) -> tuple[int, int]:
    """Without a header: the labels are the column with most word classes, the words the first."""
    sampled = [sheets.trimmed(cells) for _, cells in rows[: sheets.SAMPLE]]
    width = max(map(len, sampled))
    if width == 9 and all(cells[4].isdigit() for cells in sampled if len(cells) == 9):
        return 0, 6  # 4lang, whose sixth column has letters that could pass for word classes
    hits = [sum(_are_classes(cells[c : c + 1]) for cells in sampled) for c in range(width)]
    if width > 1 and max(hits) >= sum(len(cells) > 1 for cells in sampled) / 2:
        label = max([*range(1, width), 0], key=lambda c: hits[c])
        wordy = [
            c
            for c in range(width)
            if c != label and not all(x.isdigit() for cells in sampled for x in cells[c : c + 1])
        ]
        if wordy:
            return wordy[0], label
    if width == 2 and not all(cells[1].isdigit() for cells in sampled if len(cells) > 1):
        return 0, 1
    raise InputError(
        source, rows[0][0], "no column holds parts of speech. Add a header: word, pos."
    )


def _are_classes(cells: list[str]) -> bool:
    labels = [label for cell in cells for label in _labels(cell)]
    return bool(labels) and all(classes(label, "?") for label in labels)


def _is_header(rows: list[sheets.Row], label: int) -> bool:
    """A first row whose label is no word class, above rows whose labels all are."""
    first, *others = (cells[label : label + 1] for _, cells in rows[: sheets.SAMPLE])
    return any(first) and not _are_classes(first) and all(_are_classes(c) for c in others if any(c))


def _prose(line: str) -> tuple[str, list[str]]:
    """`all right adj, adv S1` as the word and its labels. The first label decides where it ends."""
    words = _NOISE.sub("", line).replace(",", ", ").split()
    for start in range(1, min(len(words), 8)):
        labels = [x.strip() for x in _BETWEEN_LABELS.split(" ".join(words[start:])) if x.strip()]
        if labels and classes(labels[0], "?"):
            return " ".join(words[:start]), labels
    return " ".join(words).rstrip(" ,"), []


def _dictionary(source: Input, lines: list[str], tally: Tally) -> Iterator[Listing]:
    """Lines of a word and then its labels, as dictionaries print them."""
    numbered = [(n, line) for n, line in enumerate(lines, 1) if line.strip(" \t,;")]
    tally.drop("empty", len(lines) - len(numbered))
    listings = [(n, *_prose(line)) for n, line in numbered]
    pairs = [(n, fields) for n, line in numbered if len(fields := line.split()) == 2]
    own_tags = len(pairs) == len(numbered) > 2 * sum(bool(labels) for _, _, labels in listings)
    if own_tags and not any(label.isdigit() for _, (_, label) in pairs):  # dog NN
        yield from ((n, word, _labels(label)) for n, (word, label) in pairs)
        return
    for line, word, labels in listings:
        if unknown := [label for label in labels if not classes(label, "?")]:
            problem = f"{unknown[0]!r} is not a part of speech. For labels of your own, use tabs."
            raise InputError(source, line, problem)
        yield line, word, labels


def _wordnet(source: Input, lines: list[str], tally: Tally) -> Iterator[Listing]:
    for number, line in enumerate(lines, 1):
        if line.startswith("  ") or not line.strip():
            tally.drop("licence" if line.strip() else "empty")
        elif entry := _WORDNET_LINE.fullmatch(line):
            yield number, entry[1], [entry[2]]
        else:
            raise InputError(source, number, "this is not a line of a WordNet index.")


def _json(source: Input, lines: list[str]) -> Iterator[Listing]:
    for line, value in json_values(source, lines):
        for word, labels in _json_entries(value):
            labels = labels if isinstance(labels, list) else [labels or ""]
            if not all(isinstance(text, str) for text in (word, *labels)):
                problem = 'expected {"run": ["noun", "verb"]} or {"word": "run", "pos": "verb"}.'
                raise InputError(source, line, problem)
            word, *labels = map(json_text, (word, *labels))
            yield line, word, [x for label in labels for x in _labels(label)]


def _json_entries(value: Any, depth: int = 0) -> Iterator[tuple[Any, Any]]:
    if isinstance(value, list) and len(value) == 2 and isinstance(value[0], str):
        yield value[0], value[1]
    elif isinstance(value, list) and depth < 2:
        for item in value:
            yield from _json_entries(item, depth + 1)
    elif isinstance(value, dict):
        keys = {sheets.header_key(key): key for key in value}
        word, label = (
            next((keys[k] for k in map(sheets.header_key, names) if k in keys), None)
            for names in (WORD_COLUMNS, LABEL_COLUMNS)
        )
        inner = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        if len(inner) == 1 and depth == 0:  # {"words": [{...}, ...]}
            yield from _json_entries(inner[0], 1)
        elif (
            word
            and label
            and len(value) < 20
            and not _are_classes([str(value[word])] * (not depth))
        ):
            yield value[word], value[label]
        elif all(k.casefold() in NAMES and isinstance(v, list) for k, v in value.items()):
            yield from ((word, label) for label, words in value.items() for word in words)
        else:
            yield from value.items()
    else:
        yield None, None
