"""The parameters of the commands that query a store and look after it."""

from collections.abc import Iterable, Sequence

from fsel.runtime.files import PathLike
from fsel.spec.options.base import Options, option
from fsel.spec.options.shared import stored_as


class StatusOptions(Options):
    verify: bool = option(
        "Also read the large files in full, and compare them with their checksums.",
        default=False,
        kw_only=False,
        flags=("--verify",),
    )


class QueryOptions(Options):
    query: str = option("A query in DuckDB's SQL.", kw_only=False)
    save: str | None = option(
        "Keep the query's rows as a table of the store, which later queries can read by this name.",
        default=None,
        metavar="NAME",
    )
    replace: bool = option("With --save: overwrite a saved table of that name.", default=False)


class SqlFeaturesOptions(Options):
    sql: str = option(
        "A query with the columns instance, label and feature.", kw_only=False, metavar="QUERY"
    )
    name: str = stored_as("sql")


class ShellOptions(Options):
    arguments: Sequence[str] = option(
        "Passed on to duckdb.", default=(), kw_only=False, many=True, metavar="ARGUMENT"
    )


class RemoveOptions(Options):
    name: str | int = option(
        "A source, a dataset, a saved table, or a run's number.", kw_only=False
    )


class CleanOptions(Options):
    unfinished: bool = option(
        "Also delete interrupted ingests, which could otherwise be resumed.",
        default=False,
        kw_only=False,
        flags=("--unfinished",),
    )


class DatasetExportOptions(Options):
    features: PathLike | Iterable[str] | None = option(
        "Write only these features, in this order: a file of names, as `fsel select --out` writes "
        "it, or in Python a list.",
        default=None,
        metavar="FILE",
    )


class DatabaseOptions(Options):
    replace: bool = option("Overwrite a .duckdb file that exists.", default=False)


class DatasetOptions(Options):
    name: str = option("The dataset's name.", kw_only=False)
    ambiguous: bool = option(
        "For a treebank's words: also load those that have several tags, as the last rows.",
        default=False,
        kw_only=False,
    )
