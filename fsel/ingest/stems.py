"""`ingest stems`: labelled stems, grouped by their compound heads."""

from collections import Counter
from typing import Any

import polars as pl

from fsel.formats.stems import (
    is_hunspell,
    read_stems,
)
from fsel.ingest.sources import Target
from fsel.io.line_counts import LineCounts
from fsel.io.paths import Paths, choose, expand
from fsel.linguistics import compounds
from fsel.store.catalog import Catalog


def ingest_stems(
    store: Catalog,
    paths: Paths,
    *,
    name: str = "stems",
    replace: bool = False,
    encoding: str = "utf-8",
) -> dict[str, Any]:
    """Read lines of stem, label and optional group; or `hu_HU.dic`, with its `.aff` beside it."""
    inputs = expand(paths, encoding)
    hunspell = any(map(is_hunspell, inputs))
    inputs = choose(inputs, lambda each: not hunspell or is_hunspell(each), "not Hunspell's")
    line_counts = LineCounts()
    table = read_stems(inputs, line_counts)
    derived = {}
    if (ungrouped := table["group"] == "").any():
        named = dict(zip(map(str.lower, table["stem"]), table["group"], strict=True))
        heads = [named[head] or head for head in compounds.groups(table["stem"].to_list())]
        table = table.with_columns(group=pl.Series(heads).zip_with(ungrouped, table["group"]))
        derived = {"derived": "labels and groups" if hunspell else "groups"}
    facts: dict[str, Any] = {"stems": len(table), "groups": table["group"].n_unique()}
    facts |= {"labels": dict(Counter(table["label"]).most_common()), **derived}
    target, files = Target(name, "stems", replace), [each.fingerprint for each in inputs]
    return target.save(store, "stems", {"stems": table}, files, facts, line_counts)
