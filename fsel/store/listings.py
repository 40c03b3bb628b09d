"""The views of the manifest itself: what the store holds."""

import json
from collections.abc import Iterator

from fsel.spec.record import Json
from fsel.store.manifest import Entry, Manifest
from fsel.store.schema import LONG, TEXT, Table

_MADE = {"inputs": ("varchar[]", "the sources, datasets and saved tables that it was made from")}
_STALE = {"stale": ("boolean", "true if an input has since been replaced or removed")}
SOURCES = Table(
    "",
    "one row per ingested source",
    {
        "name": (TEXT, "its name in the store"),
        "kind": (TEXT, "the reader that ingested it"),
        "total": (LONG, "tokens in the corpus: N in the ratios"),
        "cutoff": (LONG, "an absent bigram occurs fewer times than this; null if unknown"),
        "sample": ("boolean", "true for a built-in sample"),
        "derived": (TEXT, "what fsel worked out by rule, where the data did not give it"),
        "filter": (TEXT, "the options that left data out or merged it"),
        "whole": ("boolean", "for n-grams: false if ingested with --partial; null if not recorded"),
    },
)
DATASETS = Table(
    "",
    "one row per dataset",
    {
        "name": (TEXT, "its name in the store"),
        "kind": (TEXT, "the task that built it"),
        **_MADE,
        "options": (TEXT, "its recipe, as JSON"),
        "instances": (LONG, "rows of its matrix"),
        "features": (LONG, "columns of its matrix"),
        "cells": (LONG, "non-zero cells of its matrix"),
        **_STALE,
    },
)
SAVED_TABLES = Table(
    "",
    "one row per table that `fsel sql --save` made",
    {
        "name": (TEXT, "its name in the store and in SQL"),
        "query": (TEXT, "the SQL that gave its rows"),
        **_MADE,
        "rows": (LONG, "the number of its rows"),
        **_STALE,
    },
)
LISTINGS = {"sources": SOURCES, "datasets": DATASETS, "saved_tables": SAVED_TABLES}
_ROLES = {"sources": "source", "datasets": "dataset", "saved_tables": "table"}


def rows_of(manifest: Manifest, listing: str) -> Iterator[list[object]]:
    """Each row's values, in the order of the listing's columns."""
    for name, entry in manifest.entries.items():
        if entry.role == _ROLES[listing]:
            known = _described(manifest, name, entry)
            yield [known.get(column) for column in LISTINGS[listing].columns]


def _described(manifest: Manifest, name: str, entry: Entry) -> Json:
    named = {"name": name, "kind": entry.kind}
    if entry.role == "source":
        return {"sample": False, **entry.params, **named}
    return {
        **{key: fact for piece in entry.pieces.values() for key, fact in piece.facts.items()},
        **named,
        "query": entry.params.get("query"),
        "inputs": list(entry.inputs),
        "options": json.dumps(entry.params),
        "stale": bool(manifest.stale_inputs(entry)),
    }
