"""What a chunker or tagger is given, as one token a line: running text and trees become that."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import polars as pl

from fsel.formats.corpus import Corpus
from fsel.io.inputs import Input
from fsel.io.items import arguments
from fsel.io.paths import is_frame
from fsel.linguistics import chunks
from fsel.linguistics.tagsets import are_tags
from fsel.runtime.errors import FselError, InputError
from fsel.runtime.progress import log
from fsel.spec.arguments import TextOrPath
from fsel.spec.options.layout import LayoutOptions
lazy from fsel.formats import ptb, szeged
lazy from fsel.linguistics.treebank_tokens import treebank_tokens

SAMPLE = 200  # lines
_TABS = LayoutOptions(separator="tab")
_FORMS_ALONE = LayoutOptions(separator="tab", no_header=True, columns="form")
# How a treebank's file starts: a banner or rule, a tree, or words with their tags after a slash.
_TREEBANK = re.compile(r"\*x\*|={5}|(\(\s*)*\([^\s()]+\s+\(|(\[ )?\S+/[A-Z]+\$? (\S+/\S+|\])")


def token_lines(
    inputs: Any,
    encoding: str,
    layout: LayoutOptions,
    with_chunks: bool,
    known: Callable[[], pl.Series],
) -> Iterator[tuple[Input, LayoutOptions]]:
    """Each argument as an input of columns, with what is known of its layout.

    `known` gives the words that the model knows, by which running text is cut.
    """
    if is_frame(inputs) or not (sources := list(arguments(inputs, encoding, folders=True))):
        raise FselError("Give sentences, or files of running text, trees or one token a line.")
    for source in sources:
        if isinstance(source, str):
            if isinstance(source, TextOrPath) and re.fullmatch(r"\S*\w[./]\w+", source):
                raise InputError(source, None, "there is no such file or folder. Check the path.")
            yield Input("the text", data=_running(source, known()).encode()), _FORMS_ALONE
        elif source.name.endswith(".xml"):
            yield _holding(source, _parsed(source, with_chunks)), _TABS
        else:
            held = _holding(source, text := source.text())  # a pipe can be read only once
            held = replace(held, is_tidy=not text.startswith("\ufeff"))
            lines = [line.strip() for line in text[:100_000].split("\n")[:SAMPLE] if line.strip()]
            if layout.overrules or not lines:
                yield held, layout
            elif _TREEBANK.match("\n".join(lines)):
                yield _holding(source, _parsed(held, with_chunks)), _TABS
            elif _is_running(lines):
                log.info("Reading %s as running text. If it has columns, give --columns.", source)
                yield _holding(source, _running(text, known())), _FORMS_ALONE
            else:
                yield held, layout


def _holding(source: Input, text: str) -> Input:
    return replace(source, data=text.encode(), encoding="utf-8")


def _is_running(lines: list[str]) -> bool:
    """Most lines have several words, and no tags or labels; and they end or vary as prose does."""
    rows = [line.split() for line in lines if "\t" not in line and not line.startswith("#")]
    wordy = [row for row in rows if len(row) > 3 and not chunks.parse(row[-1])]
    if len(wordy) <= len(lines) / 2:
        return False
    if any(are_tags(pl.Series([row[c] for row in wordy])) for c in (1, 2, -1)):
        return False
    stops = sum(row[-1].rstrip("\"'”’").endswith((".", "!", "?")) for row in wordy)
    same_width = max(Counter(map(len, wordy)).values())
    return stops > len(wordy) / 2 or same_width < max(0.9 * len(wordy), 2)


def _running(text: str, known: pl.Series) -> str:
    return treebank_tokens(text, known).str.join("\n")[0].strip("\n")


def _parsed(source: Input, with_chunks: bool) -> str:
    is_szeged = source.name.endswith(".xml") or b"##" in (source.data or b"")[:1000]
    (szeged if is_szeged else ptb).read(source, corpus := Corpus())
    if not corpus.sentences:
        return ""
    tokens = corpus.tables("test", 0)["tokens"]
    names = ["form", "lemma", "tag", "chunk"] if with_chunks else ["form", "lemma", "tag"]
    names = [name for name in names if tokens[name].null_count() < len(tokens)]
    line = pl.concat_str(pl.col(names).fill_null("_"), separator="\t")
    sentences = tokens.group_by("sentence", maintain_order=True).agg(text=line.str.join("\n"))
    return "\t".join(names) + "\n" + sentences["text"].str.join("\n\n")[0]
