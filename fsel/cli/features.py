"""`fsel features ...`"""

from typing import Annotated, Any

from typer import Option

from fsel.api import Store
from fsel.cli.base import MaybeName, command, given, group
from fsel.report import text

app = group("Build a dataset (instances, features, cells) from what is in the store.")


@command(app, text.built)
def pos(
    store: Store,
    name: MaybeName = None,
    ngrams: Annotated[str | None, Option(metavar="SOURCE", help="The n-grams.")] = None,
    labels: Annotated[
        str | None, Option(metavar="SOURCE", help="A word list, a treebank or tagged n-grams.")
    ] = None,
    narrow: Annotated[bool, Option("--narrow", help="Drop the typical band.")] = False,
    drop_band: Annotated[str | None, Option(help="Drop typical, neutral or unlikely.")] = None,
    four_classes: Annotated[
        bool,
        Option("--four-classes", help="Only noun, verb, adjective, adverb; merge tags to them."),
    ] = False,
    diagnostics: Annotated[int, Option(help="How many frequent words serve as context.")] = 350,
    vocabulary: Annotated[int, Option(help="Classify only words among the top so many.")] = 100_000,
) -> Any:
    """Word classes from bigram ratios with frequent words.

    Example: fsel features pos --narrow
    """
    return store.features_pos(**given(locals()))
