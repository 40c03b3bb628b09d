"""The commands that show and explain results."""

from typing import Any

from fsel.api import Store
from fsel.cli.base import command, group
from fsel.report import text

app = group("")


@command(app, text.demo)
def demo(store: Store) -> Any:
    """The whole job on the built-in sample: ingest, features, three methods, the top features.

    Example: fsel demo
    """
    return store.demo()
