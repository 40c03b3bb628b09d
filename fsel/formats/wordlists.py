"""Word lists with parts of speech: Longman's, 4lang, WordNet's indexes, CSV, TSV and JSON."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

import polars as pl

from fsel.formats.word_tables import WORD_TABLE, Listing, from_json, from_table
from fsel.io.inputs import Input, split_lines
from fsel.io.json_lines import is_json
from fsel.io.layout import NO_OPTIONS, LayoutOptions, find_separator, sample_of
from fsel.io.line_counts import LineCounts
from fsel.io.records import is_binary
from fsel.io.spelling import usual_spellings
from fsel.linguistics.word_classes import BETWEEN_LABELS, classes, meaning_of_d
from fsel.runtime.errors import InputError

_WORDNET_LINE = re.compile(r"(\S+) ([nvar]) \d+ \d+ .*\d{8}\s*")
_NOISE = re.compile(r"\b[SW][123]\b|\[[^\[\]]*+\]")  # Longman's frequency bands, British spellings


def read_lexicon(
    inputs: list[Input], line_counts: LineCounts, options: LayoutOptions = NO_OPTIONS
) -> pl.DataFrame:
    """One row per word and label."""
    pairs = {pair for each in inputs for pair in _pairs(each, line_counts, options)}
    return pl.DataFrame(list(pairs), schema=["word", "label"], orient="row").sort("word", "label")


def _pairs(
    source: Input, line_counts: LineCounts, options: LayoutOptions
) -> Iterator[tuple[str, str]]:
    listings = list(_listings(source, line_counts, options))
    meanings = _meanings(Counter(label for _, _, labels in listings for label in labels))
    if not meanings:
        raise InputError(source, None, "no word in it has a label. Write lines like `run verb`.")
    for line, word, labels in listings:
        if not word:
            raise InputError(source, line, "there is a label but no word.")
        if not labels:
            line_counts.drop("no part of speech")
            continue
        line_counts.kept += 1
        word = unicodedata.normalize("NFC", word)  # JSON and Parquet may have loose accents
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


def _listings(source: Input, line_counts: LineCounts, options: LayoutOptions) -> Iterator[Listing]:
    if is_binary(source) or options.separator or options.columns:
        return from_table(source, line_counts, options)
    source = source.in_memory()
    if is_json(source, text := source.text()):
        return from_json(source, text)
    sample = sample_of(text)
    if any(_WORDNET_LINE.fullmatch(line) for line in sample[:40]):
        return _wordnet(source, split_lines(text), line_counts)
    separator = find_separator(source, sample, WORD_TABLE, options)
    if separator is None or (separator == " " and _is_dictionary(sample)):
        return _dictionary(source, split_lines(text), line_counts)
    return from_table(source, line_counts, options)


def _is_dictionary(sample: list[str]) -> bool:
    """Spaces also part a word from labels of its own, as in `dog NN`, and make R's tables."""
    lines = [line for line in sample if line.strip()]
    is_pairs = all(len(line.split()) == 2 for line in lines)
    has_own_tags = is_pairs and len(lines) > 2 * sum(bool(_prose(line)[1]) for line in lines)
    return not has_own_tags and not all(line.startswith('"') for line in lines)


def _prose(line: str) -> tuple[str, list[str]]:
    """`all right adj, adv S1` as the word and its labels. The first label decides where it ends."""
    words = _NOISE.sub("", line).replace(",", ", ").split()
    for start in range(1, min(len(words), 8)):
        labels = [x.strip() for x in BETWEEN_LABELS.split(" ".join(words[start:])) if x.strip()]
        if labels and classes(labels[0], "?"):
            return " ".join(words[:start]), labels
    return " ".join(words).rstrip(" ,"), []


def _dictionary(source: Input, lines: list[str], line_counts: LineCounts) -> Iterator[Listing]:
    """Lines of a word and then its labels, as dictionaries print them."""
    numbered = [(n, line) for n, line in enumerate(lines, 1) if line.strip(" \t,;")]
    line_counts.drop("empty", len(lines) - len(numbered))
    for line, written in numbered:
        word, labels = _prose(written)
        if unknown := [label for label in labels if not classes(label, "?")]:
            problem = f"{unknown[0]!r} is not a part of speech. For labels of your own, use tabs."
            raise InputError(source, line, problem)
        yield line, word, labels


def _wordnet(source: Input, lines: list[str], line_counts: LineCounts) -> Iterator[Listing]:
    for number, line in enumerate(lines, 1):
        if line.startswith("  ") or not line.strip():
            line_counts.drop("licence" if line.strip() else "empty")
        elif entry := _WORDNET_LINE.fullmatch(line):
            yield number, entry[1], [entry[2]]
        else:
            raise InputError(source, number, "this is not a line of a WordNet index.")
