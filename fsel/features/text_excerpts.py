"""An n-gram in its place in a document, for showing."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
import polars as pl

from fsel.features.contexts import Excerpt, Excerpts
from fsel.features.text_ngrams import CHARS
from fsel.store import datasets
from fsel.store.catalog import Catalog
from fsel.store.manifest import Entry

_SEPARATORS = re.compile(r"[\W_]+")
_GOES_ON = re.compile(r"(?<=\w)'?\w|(?<=\w')\w")  # matches inside a word


def excerpts_of(store: Catalog, dataset: Entry, instances: pl.DataFrame) -> Excerpts:
    """As `contexts.excerpts_of`. There are none if the documents have changed."""
    [(source, version)] = dataset.inputs.items()
    entry = store.manifest().entries.get(source)
    if entry is None or entry.version != version:
        return lambda rows, features, around: [None] * len(rows)
    texts = _texts_of(instances, datasets.read_table(store, source, entry, "documents"))
    return partial(_excerpts, texts, str if dataset.params["keep_case"] else _lower_in_place)


def _excerpts(
    all_texts: pl.Series,
    fold: Callable[[str], str],
    rows: np.ndarray,
    features: Sequence[str | None],
    around: int,
) -> list[Excerpt | None]:
    texts = all_texts.gather(rows).to_list()
    spaced = {text: " ".join(text.split()) for text in set(texts) if text is not None}
    folded = {text: fold(own) for text, own in spaced.items()}
    return [
        None if text is None else _excerpt(spaced[text], folded[text], feature, around)
        for text, feature in zip(texts, features, strict=True)
    ]


def _texts_of(instances: pl.DataFrame, documents: pl.DataFrame) -> pl.Series:
    """Two files' rows can have one name, so the place goes first. It is off where documents
    without a label were left out; then a name must be the only one."""
    documents = documents.sort(pl.col.split == "test", maintain_order=True)
    keys = ["split", "name"]
    if documents.select(keys).equals(instances.select(keys)):
        return documents["text"]
    named = documents.select(*keys, "text").with_row_index("instance").cast({"instance": pl.Int64})
    unique = named.filter(pl.struct(keys).is_unique()).select(*keys, other="text")
    found = instances.select(*keys, pl.col.instance.cast(pl.Int64))
    found = found.join(named, [*keys, "instance"], "left", maintain_order="left")
    found = found.join(unique, keys, "left", maintain_order="left")
    return found.select(pl.coalesce("text", "other")).to_series()


def _lower_in_place(text: str) -> str:
    """Of the same length, which `İ` alone would change."""
    return text.replace("İ", "i").lower()


def _excerpt(text: str, folded: str, feature: str | None, around: int) -> Excerpt | None:
    """Without a feature, the text's start."""
    if feature is None:
        return _cut(text, 0, 0, 4 * around)
    gram = feature.replace("i\u0307", "i")
    if gram.startswith(CHARS):
        start = folded.find(gram := gram.removeprefix(CHARS))
        return _cut(text, start, start + len(gram), around) if start >= 0 else None
    place = _best_place(folded.replace("’", "'"), gram)
    return _cut(text, *place, around) if place else None


def _cut(text: str, start: int, end: int, around: int) -> Excerpt:
    before = f"…{text[start - around : start].lstrip()}" if start > around else text[:start]
    after = f"{text[end : end + around].rstrip()}…" if end + around < len(text) else text[end:]
    return Excerpt(before, text[start:end], after)


def _best_place(text: str, gram: str) -> tuple[int, int] | None:
    """The first where the n-gram stands as whole words, or else the first of all."""
    first = None
    for start, end in _places(text, gram):
        if not (_GOES_ON.match(text, start) or _GOES_ON.match(text, end)):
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
