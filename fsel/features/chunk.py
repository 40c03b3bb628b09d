"""Chunking: each token's label from the forms, trigrams and tags around it."""

from typing import Any

import numpy as np
import polars as pl

from fsel.features import sequences, templates
from fsel.linguistics import chunks, grams
from fsel.runtime.errors import FselError, check_choice
from fsel.runtime.files import PathLike
from fsel.spec.options import listed
from fsel.store import datasets
from fsel.store.catalog import Catalog
from fsel.store.manifest import Entry

DEFAULTS = {
    "radius": 5,
    "pattern_radius": 3,
    "min_count": 1,
    "conjunctions": False,
    "history": False,
    "templates": [],
}
CONJUNCTIONS = (
    "lower[-2:2]", "shape[-1:1]", "suffix2[0]", "suffix3[0]",
    "lower[-2]|lower[-1]", "lower[-1]|lower[0]", "lower[0]|lower[1]", "lower[1]|lower[2]",
    "lower[-1]|tag[-1]", "lower[0]|tag[0]", "lower[1]|tag[1]", "tag[-1]|tag[1]",
    "lower[-1]|tag[0]", "tag[-1]|lower[0]", "lower[0]|tag[1]", "tag[0]|lower[1]",
    "tag[-1]|lower[0]|tag[1]", "tag[-1]|tag[0]|lower[1]", "lower[-1]|tag[0]|tag[1]",
)  # fmt: skip


def features_chunk(
    store: Catalog,
    *,
    name: str = "chunk",
    corpus: str | None = None,
    types: object = None,
    scheme: int = 5,
    config: PathLike | None = None,
    radius: int | None = None,
    pattern_radius: int | None = None,
    min_count: int | None = None,
    conjunctions: bool | None = None,
    history: bool | None = None,
    template: list[str] | None = None,
) -> dict[str, Any]:
    """Build a chunking dataset: of NPs by default, or of the `types` listed, or of `all`."""
    check_choice("--scheme", scheme, (5, 8))
    given: dict[str, Any] = {
        "radius": radius,
        "pattern_radius": pattern_radius,
        "min_count": min_count,
    }
    given |= {"conjunctions": conjunctions, "history": history, "templates": template or None}
    corpus, entry, tokens = sequences.read_corpus(store, name, corpus)
    sequences.require(tokens, "chunk", corpus, "a chunk label")
    # Maximal NPs are long. For flat chunks the far words only add noise.
    maximal = entry.parts("phrases") or entry.params["derived"] or "kr" in tokens
    chosen = templates.settings(DEFAULTS | ({} if maximal else {"radius": 2}), config, given)
    reach = f"[{-chosen['radius']}:{chosen['radius']}]"
    usual = [f"{a}{reach}" for a in ("form", "trigram", "piece")] + templates.patterns(
        chosen["pattern_radius"]
    )
    texts = [*(chosen["templates"] or usual), *CONJUNCTIONS * chosen["conjunctions"]]
    texts += templates.HISTORY * chosen["history"]

    labels, codes = grams.in_name_order(tokens["chunk"])
    source = chunks.ChunkLabels(labels.to_list(), merge_np_kinds=scheme == 5)
    found = source.chunks(codes, chunks.sentence_starts(tokens["sentence"].to_numpy()))
    found = found.among(_kinds(source.kinds, listed(types, "--types", str), corpus))
    kinds, from_trees = source.kinds, scheme == 8 and not set(source.kinds) & set(chunks.NP_KINDS)
    if from_trees:
        found = found._replace(kind=_nested(store, corpus, entry, tokens, found))
        kinds = list(chunks.NP_KINDS)
    tokens = tokens.with_columns(label=chunks.labelled(found, kinds, len(tokens), "BIE1"))
    recipe = {
        "task": "chunk",
        "sequence": "chunk",
        "templates": texts,
        "min_count": chosen["min_count"],
    }
    # Predictions are written as the corpus writes its own labels.
    recipe |= {"letters": chunks.letters(labels.to_list()), "merge_np_kinds": from_trees}
    return sequences.save(store, name, (corpus, entry), tokens, recipe)


def _kinds(kinds: list[str], types: list[str], corpus: str) -> list[int]:
    names = ["NP" if kind in chunks.NP_KINDS else kind.upper() for kind in kinds]
    wanted = [name.upper() for name in types] or ["NP" if "NP" in names else "ALL"]
    if not kinds or set(wanted) - {*names, "ALL"}:
        raise FselError(
            f"The chunks of {corpus!r} are: {', '.join(kinds) or 'none'}. Check --types."
        )
    return [n for n, name in enumerate(names) if name in wanted or "ALL" in wanted]


def _nested(
    store: Catalog, corpus: str, entry: Entry, tokens: pl.DataFrame, found: chunks.Chunks
) -> np.ndarray:
    """1 for each maximal NP of several tokens that has another NP inside it, else 0."""
    if not entry.parts("phrases"):
        raise FselError(
            f"--scheme 8 needs trees or HunTag's own labels, and {corpus!r} has neither."
        )
    nps = datasets.read_table(store, corpus, entry, "phrases").filter(label="NP")
    starting = nps.group_by("sentence", position="first").len()
    starts = tokens.join(starting, ["sentence", "position"], "left", maintain_order="left")["len"]
    so_far = np.append(0, starts.fill_null(0).cum_sum().to_numpy())
    inside = so_far[found.last + 1] - so_far[found.first]
    return ((inside > 1) & (found.last > found.first)).astype(int)
