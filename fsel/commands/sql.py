"""`sql`: a query's rows, shown or kept."""

lazy import polars as pl

from fsel.runtime.errors import FselError
from fsel.spec.options.store import QueryOptions
from fsel.spec.record import Json
from fsel.sql import identifier
from fsel.store import query
from fsel.store.catalog import Catalog
from fsel.store.manifest import Entry
lazy from fsel.store.saved import save


def rows(store: Catalog, options: QueryOptions) -> list[Json]:
    if (entry := _saved(store, options)) is None:
        return query.rows(store, options.query)
    size = {"rows": entry.pieces["rows"].facts["rows"], "columns": len(entry.params["columns"])}
    return [{"saved": options.save, **size, "inputs": list(entry.inputs)}]


def frame(store: Catalog, options: QueryOptions) -> pl.DataFrame:
    if _saved(store, options) is None:
        return query.sql(store, options.query)
    return query.sql(store, f"from {identifier(str(options.save))}")


def _saved(store: Catalog, options: QueryOptions) -> Entry | None:
    """The new table, if one was asked for."""
    if options.save is None:
        if options.replace:
            raise FselError("--replace needs --save, to name the table.")
        return None
    return save(store, options.query, options.save, options.replace)
