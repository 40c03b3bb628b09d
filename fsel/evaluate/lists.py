"""Whether a list of features was made with the labels that it is about to be scored on."""

import json
from collections.abc import Collection

import polars as pl

from fsel.store.catalog import Catalog

ALIKE = 0.5  # the least share of two lists' names that both have, so that an edited list is known


def run_behind(store: Catalog, dataset: str, names: Collection[str]) -> int | None:
    """The latest `select` on this dataset that kept much the same features or attributes."""
    runs, wanted = store.manifest().runs, set(names)
    for number in sorted(runs, key=int, reverse=True):
        if (run := runs[number]).kind == "select" and dataset in run.inputs:
            [file] = store.files(number, run, "runs")
            summary = json.loads(pl.read_parquet(file, glob=False)["summary"][0])
            for key in ("features", "kept_attributes"):
                kept = {each["name"] for each in summary.get(key) or ()}
                if len(kept & wanted) > ALIKE * len(kept | wanted):
                    return int(number)
    return None
