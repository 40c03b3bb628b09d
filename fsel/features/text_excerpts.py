"""An n-gram in its place in a document, for showing."""

import re
from collections.abc import Iterator, Sequence

import polars as pl

from fsel.features.contexts import Excerpt
from fsel.features.text_ngrams import CHARS
from fsel.linguistics.lowercase import lower
from fsel.store import datasets
from fsel.store.catalog import Catalog
from fsel.store.manifest import Entry

_SEPARATORS = re.compile(r"[\W_]+")


def excerpts(
    store: Catalog,
    dataset: Entry,
    rows: pl.DataFrame,
    features: Sequence[str | None],
    around: int,
) -> list[Excerpt | None]:
    """As `contexts.excerpts`, for these instances. All are None if the documents have changed."""
    [(source, version)] = dataset.inputs.items()
    entry = store.manifest().entries.get(source)
    if entry is None or entry.version != version:
        return [None] * len(rows)
    documents = datasets.read_table(store, source, entry, "documents")
    wanted = documents.join(rows, ["split", "name"], "semi").select("split", "name", "text")
    texts: dict[tuple[str, str], list[tuple[str, str]]] = {}  # two files' rows can have one name
    for split, name, written in wanted.iter_rows():
        text = " ".join(written.split())
        texts.setdefault((split, name), []).append((text, lower(text)))
    return [
        _excerpt(texts.get(row, []), feature, around)
        for row, feature in zip(rows.select("split", "name").iter_rows(), features, strict=True)
    ]


def _excerpt(texts: list[tuple[str, str]], feature: str | None, around: int) -> Excerpt | None:
    """`texts` are those of one name, each with its lower case. Without a feature: its start."""
    if feature is None:
        return _cut(texts[0][0], 0, 0, 4 * around) if len(texts) == 1 else None
    gram = lower(feature.removeprefix(CHARS).strip())
    for text, lowered in texts:
        if len(lowered) == len(text) and (place := _best_place(lowered, gram)):
            return _cut(text, *place, around)
    return None


def _cut(text: str, start: int, end: int, around: int) -> Excerpt:
    before = f"…{text[start - around : start].lstrip()}" if start > around else text[:start]
    after = f"{text[end : end + around].rstrip()}…" if end + around < len(text) else text[end:]
    return Excerpt(before, text[start:end], after)


def _best_place(text: str, gram: str) -> tuple[int, int] | None:
    """The first where the n-gram stands as whole words, or else the first of all."""
    first = None
    for start, end in _places(text, gram):
        if not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
            return start, end
        first = first or (start, end)
    return first


def _places(text: str, gram: str) -> Iterator[tuple[int, int]]:
    """Punctuation between the n-gram's words does not count."""
    first, *others = gram.split(" ")
    start = text.find(first)
    while start >= 0:
        end = start + len(first)
        for word in others:
            if not text.startswith(word, end) and (gap := _SEPARATORS.match(text, end)):
                end = gap.end()
            if not text.startswith(word, end):
                break
            end += len(word)
        else:
            yield start, end
        start = text.find(first, start + 1)
