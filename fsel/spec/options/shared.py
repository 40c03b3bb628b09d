"""The parameters that commands of several subjects take."""

from typing import Any

from fsel.spec.options.base import Options, Paths, option

SPLITS = ("train", "dev", "test")


def stored_as(default: str | None, otherwise: str = "") -> Any:
    """The parameter `name`, whose default differs from command to command."""
    return option(f"The name to store it under. {otherwise}".strip(), default=default)


def source_of(what: str) -> Any:
    """A parameter that names a source, which a store with only one such source can do without."""
    text = f"The name of the {what} to use, if the store has several."
    return option(text, default=None, metavar="SOURCE")


def paths_to(what: str, **declared: Any) -> Any:
    return option(what, kw_only=False, many=True, metavar="PATH", **declared)


class Encoded(Options):
    encoding: str = option("The files' encoding, such as latin-1 or iso-8859-2.", default="utf-8")


class Replacing(Options):
    replace: bool = option(
        "Replace the data that other files gave under this name, instead of refusing.",
        default=False,
    )


class FromFiles(Replacing):
    paths: Paths = option("Files, folders or archives.", kw_only=False, many=True, metavar="PATH")


class SplitFiles(FromFiles):
    split: str | None = option(
        "Put all rows in this split. By default a split column, or the names of folders or files, "
        "give the splits; and without those, all rows are for training.",
        default=None,
        choices=SPLITS,
    )


class OnCluster(Options):
    scheduler: str | None = option(
        "Run on a Dask cluster: the address of its scheduler.", default=None, metavar="ADDRESS"
    )
