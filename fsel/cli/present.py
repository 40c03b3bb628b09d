"""The commands that show and explain results."""

from typing import Annotated, Any

from typer import Argument, Option

from fsel.api import Store
from fsel.cli.base import Encoding, command, given, group
from fsel.report import text

app = group("")
explain = group("Trace a word, a feature or a prediction back to the counts behind it.")

Dataset = Annotated[
    str | None, Option(help="Of several that fit, the shortest name is the default.")
]
Top = Annotated[int, Option(min=1, help="How many rows to show.")]
Out = Annotated[
    str, Option(metavar="FILE", help=".html; tables: .csv .xlsx .md .tex; a plot: .png .svg .pdf")
]
Formats = Annotated[
    str | None, Option(metavar="A,B", help="Also each plot and table apart, as pdf,tex.")
]


@command(app, text.demo)
def demo(store: Store) -> Any:
    """The whole job on the built-in sample: ingest, features, three methods, the top features.

    Example: fsel demo
    """
    return store.demo()


@command(app, text.exported)
def report(
    store: Store,
    out: Out,
    runs: Annotated[
        str | None, Option(metavar="A,B", help="Their numbers. Default: the last 20.")
    ] = None,
    formats: Formats = None,
) -> Any:
    """One self-contained page on recorded runs: curves, top features, confusions and errors.

    Example: fsel report --out report.html
    """
    return store.report(**given(locals()))


@command(app, text.reproduced)
def reproduce(
    store: Store,
    chapter: Annotated[str, Argument(metavar="pos|elision|chunk|all", help="Which experiments.")],
    out: Out = "reproduction.html",
    formats: Formats = None,
) -> Any:
    """Run the thesis's experiments on what the store holds, and set our figures beside its own.

    Example: fsel reproduce pos
    """
    return store.reproduce(**given(locals()))


@command(explain, text.explained)
def word(
    store: Store,
    word: Annotated[str, Argument(metavar="WORD", help="Any word of the n-grams.")],
    dataset: Dataset = None,
    top: Top = 5,
) -> Any:
    """A word's typical, neutral and unlikely neighbours, with their ratios and counts.

    Example: fsel explain word they
    """
    return store.explain_word(**given(locals()))


@command(explain, text.explained)
def feature(
    store: Store,
    feature: Annotated[str, Argument(metavar="NAME", help="As `select` prints it.")],
    dataset: Dataset = None,
    top: Top = 8,
) -> Any:
    """A feature's counts, statistics and latest weights, with instances that have it.

    Example: fsel explain feature left:to:typical --dataset pos
    """
    return store.explain_feature(**given(locals()))


@command(explain, text.explained)
def prediction(
    store: Store,
    model: Annotated[str, Argument(metavar="MODEL", help="A file from `fsel train`.")],
    item: Annotated[str, Argument(metavar="INPUT", help="As for `predict`.")],
    row: Annotated[int, Option(min=1, help="Which instance or token of a file.")] = 1,
    top: Top = 10,
    encoding: Encoding = "utf-8",
) -> Any:
    """The features that decide one prediction, against the runner-up.

    Example: fsel explain prediction pos.model happily
    """
    return store.explain_prediction(**given(locals()))
