"""The commands that look into a store and look after it."""

from typing import Annotated, Any

import typer
from typer import Argument, Option

from fsel.api import Store
from fsel.cli.base import command, given, group
from fsel.report import text
from fsel.report.terminal import table

app = group("")


@command(app, text.status)
def status(
    store: Store,
    verify: Annotated[bool, Option("--verify", help="Check every file's checksum.")] = False,
) -> Any:
    """List the store's sources, datasets and runs, and say what is stale.

    Example: fsel status
    """
    return store.status(verify)


@command(app, table)
def sql(store: Store, query: Annotated[str, Argument(metavar="QUERY", help="DuckDB SQL.")]) -> Any:
    """Run SQL over the store's views and macros.

    Example: fsel sql "from bigrams where w1 = 'they' order by count desc limit 5"
    """
    return store.rows(query)


@command(app, str, context_settings={"ignore_unknown_options": True})
def shell(
    store: Store,
    as_json: bool,
    arguments: Annotated[
        list[str] | None, Argument(metavar="[ARGUMENT...]", help="Passed on to duckdb.")
    ] = None,
) -> Any:
    """Open the stock DuckDB shell on the store. It can stay open while fsel writes.

    Example: fsel shell -c "from sources"
    """
    raise typer.Exit(store.shell(["-json"] * as_json + (arguments or [])))


@command(app, text.exported)
def export(
    store: Store,
    out: Annotated[str, Option(metavar="PATH", help="The file; names and labels go beside it.")],
    dataset: Annotated[str | None, Argument(metavar="[DATASET]", help="None for duckdb.")] = None,
    format: Annotated[
        str | None,
        Option(help="npz, svmlight, mtx, parquet, crfsuite or duckdb. Default: by the suffix."),
    ] = None,
    features: Annotated[
        str | None, Option(metavar="FILE", help="Only these columns, as `select --out` lists them.")
    ] = None,
    replace: Annotated[bool, Option("--replace", help="Overwrite a .duckdb file.")] = False,
) -> Any:
    """Write a dataset as a matrix file, or the whole store as one .duckdb file.

    Example: fsel export pos --format npz --out pos.npz
    """
    return store.export(**given(locals()))


@command(app, text.removed)
def remove(
    store: Store,
    name: Annotated[str, Argument(metavar="NAME", help="A source, a dataset or a run's number.")],
) -> Any:
    """Take something out of the store. `fsel clean` then frees its space.

    Example: fsel remove pos-narrow
    """
    return store.remove(name)


@command(app, text.cleaned)
def clean(
    store: Store,
    unfinished: Annotated[
        bool, Option("--unfinished", help="Also give up interrupted ingests that could resume.")
    ] = False,
) -> Any:
    """Delete the files of replaced and removed data.

    Example: fsel clean
    """
    return store.clean(unfinished)
