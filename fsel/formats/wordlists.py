"""Word lists with parts of speech: Longman's, 4lang, WordNet's indexes, CSV, TSV and JSON."""

import re
from collections import Counter
from collections.abc import Iterator

import polars as pl

from fsel.formats.word_tables import WORD_TABLE, Listing, as_frame, from_json, from_table
from fsel.io.inputs import Input, split_lines
from fsel.io.json_lines import is_json
from fsel.io.layout import NO_OPTIONS, LayoutOptions, find_separator, sample_of
from fsel.io.line_counts import LineCounts
from fsel.io.records import is_binary
from fsel.io.spelling import normalised, usual_spellings, value_counts
from fsel.linguistics.word_classes import BETWEEN_LABELS, classes, meaning_of_d
from fsel.runtime.errors import InputError

_WORDNET_LINE = re.compile(r"(\S+) ([nvar]) \d+ \d+ .*\d{8}\s*")
_OPTIONAL_ENDING = re.compile(r"(\w+)\((\w+)\)")
_NOISE = re.compile(r"\b[SW][123]\b|\[[^\[\]]*+\]")  # Longman's frequency bands, British spellings


def read_lexicon(
    inputs: list[Input], line_counts: LineCounts, options: LayoutOptions = NO_OPTIONS
) -> pl.DataFrame:
    """One row per word and label."""
    pairs = pl.concat(_pairs(each, line_counts, options) for each in inputs)
    pairs = pairs.sort("word")  # several times as fast as by both, and enough if no word repeats
    if (pairs["word"][1:] == pairs["word"][:-1]).any():
        pairs = pairs.sort("word", "label")
        pairs = pairs.filter(pl.any_horizontal(pl.all().ne_missing(pl.all().shift())))
    return pairs


def _pairs(source: Input, line_counts: LineCounts, options: LayoutOptions) -> pl.DataFrame:
    listings = _listings(source, line_counts, options)
    meanings = _meanings(Counter(value_counts(listings["labels"])))
    if not meanings:
        raise InputError(source, None, "no word in it has a label. Write lines like `run verb`.")
    if len(wordless := listings.filter(pl.col.word == "")):
        raise InputError(source, wordless["line"][0], "there is a label but no word.")
    labelled = listings.filter(pl.col.labels.list.len() > 0)
    line_counts.drop("no part of speech", len(listings) - len(labelled))
    line_counts.kept += len(labelled)
    # JSON and Parquet may have loose accents.
    written = labelled.select(normalised(labelled["word"]), "labels").explode("labels")
    meant = pl.DataFrame({"labels": list(meanings), "label": list(meanings.values())})
    return _spelt_out(written.join(meant.explode("label"), "labels").select("word", "label"))


def _spelt_out(pairs: pl.DataFrame) -> pl.DataFrame:
    """With a word such as `backward(s)` as both of its forms."""
    bracketed = pairs["word"].str.ends_with(")")
    if not bracketed.any():
        return pairs
    forms = []
    for word, label in pairs.filter(bracketed).iter_rows():
        optional = _OPTIONAL_ENDING.fullmatch(word)
        own = (optional[1], optional[1] + optional[2]) if optional else (word,)
        forms += [(form, label) for form in own]
    return pairs.filter(~bracketed).vstack(pl.DataFrame(forms, pairs.schema, orient="row"))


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


def _listings(source: Input, line_counts: LineCounts, options: LayoutOptions) -> pl.DataFrame:
    if is_binary(source) or options.separator or options.columns:
        return from_table(source, line_counts, options)
    source = source.in_memory()
    if is_json(source, text := source.text()):
        return as_frame(from_json(source, text))
    sample = sample_of(text)
    if any(_WORDNET_LINE.fullmatch(line) for line in sample[:40]):
        return as_frame(_wordnet(source, split_lines(text), line_counts))
    separator = find_separator(source, sample, WORD_TABLE, options)
    if separator is None or (separator == " " and _is_dictionary(sample)):
        return as_frame(_dictionary(source, split_lines(text), line_counts))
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
