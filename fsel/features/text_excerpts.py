"""An n-gram in its place in a document, for showing."""

import re
from collections.abc import Iterator, Sequence

import polars as pl

from fsel.features.text_ngrams import CHARS
from fsel.store import datasets
from fsel.store.catalog import Catalog
from fsel.store.manifest import Entry

AROUND = 24  # characters on each side
_SEPARATORS = re.compile(r"[\W_]+")


def excerpts(
    store: Catalog, dataset: Entry, rows: Sequence[str], features: Sequence[str]
) -> list[str | None]:
    """For each training row's name and a feature of it. None if the documents have changed."""
    [(source, version)] = dataset.inputs.items()
    entry = store.manifest().entries.get(source)
    if entry is None or entry.version != version:
        return [None] * len(rows)
    documents = datasets.read_table(store, source, entry, "documents")
    wanted = documents.filter(pl.col.split != "test", pl.col.name.is_in(list(rows)))
    texts: dict[str, list[str]] = {}  # two files' documents can have one name
    for name, text in wanted.select("name", "text").iter_rows():
        texts.setdefault(name, []).append(" ".join(text.split()))
    return [
        next(filter(None, (excerpt(text, feature) for text in texts.get(row, []))), None)
        for row, feature in zip(rows, features, strict=True)
    ]


def excerpt(text: str, feature: str) -> str | None:
    """A place where the n-gram stands as whole words, or else any. Punctuation
    between its words does not count."""
    gram = feature.removeprefix(CHARS).strip().lower()
    places = list(_places(text.lower(), gram)) if len(text.lower()) == len(text) else []
    if not places:
        return None
    whole = (
        (start, end)
        for start, end in places
        if not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum())
    )
    start, end = next(whole, places[0])
    start, end = max(start - AROUND, 0), end + AROUND
    return f"{'…' if start else ''}{text[start:end].strip()}{'…' if end < len(text) else ''}"


def _places(text: str, gram: str) -> Iterator[tuple[int, int]]:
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
