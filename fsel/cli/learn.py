"""The commands that select features and fit models."""

from typing import Annotated, Any

from typer import Argument, Option

from fsel.api import Store
from fsel.cli.base import Columns, DatasetName, Encoding, Label, TextColumn, command, given, group
from fsel.report import text
from fsel.spec.options import Choice, Folds, Learner, Ranking, Rows

app = group("")


def _list(*flags: str, help: str) -> Any:
    return Option(*flags, metavar="A,B,...", help=help)


Methods = Annotated[str | None, _list("--methods", "--method", help="Default: chi2,bd,l1.")]
Counts = Annotated[str | None, _list(help="Feature counts; by default, some that suit.")]
PValues = Annotated[str | None, _list(help="p-values, for chi2 and g2.")]
Criticals = Annotated[str | None, _list(help="Critical values, for filters.")]
ValuesOfC = Annotated[str | None, _list("-C", help="Values of C, for l1.")]


@command(app, text.selected, Choice, Ranking, Rows)
def select(
    store: Store,
    dataset: DatasetName,
    out: Annotated[str | None, Option(metavar="FILE", help="Write the names, one a line.")] = None,
    **options: Any,
) -> Any:
    """Rank features, on all rows but the test split. By default: chi2, and the best 100.

    Example: fsel select pos --method bd --k 200
    """
    return store.select(dataset, out, **options)


@command(app, text.evaluated, Choice, Ranking, Rows, Folds, Learner)
def evaluate(store: Store, dataset: DatasetName, **options: Any) -> Any:
    """Score a classifier on the test split, or by cross-validation. Each fold selects anew.

    Example: fsel evaluate pos --method l1 --k 200 --classes noun,verb
    """
    return store.evaluate(dataset, **options)


@command(app, text.swept, Ranking, Rows, Folds, Learner)
def sweep(
    store: Store,
    dataset: DatasetName,
    methods: Methods = None,
    k: Counts = None,
    p: PValues = None,
    critical: Criticals = None,
    top: Annotated[str | None, _list(help="Votes a model, for bd --rule vote.")] = None,
    C: ValuesOfC = None,
    tolerance: Annotated[float, Option(help="Points that the answer may lose.")] = 1.0,
    plot: Annotated[str | None, Option(metavar="FILE", help="Draw it: .png, .svg or .pdf.")] = None,
    scheduler: Annotated[str | None, Option(help="Address of a Dask scheduler.")] = None,
    **options: Any,
) -> Any:
    """How many features do I need? Score against feature count, on shared folds.

    Example: fsel sweep pos --methods chi2,bd,l1 --k 25,50,100,200 --plot sweep.png
    """
    return store.sweep(**given(locals()))


@command(app, text.tuned, Ranking, Rows, Folds, Learner, without=("sample_size", "samples"))
def tune(
    store: Store,
    dataset: DatasetName,
    methods: Methods = None,
    k: Counts = None,
    p: PValues = None,
    critical: Criticals = None,
    C: ValuesOfC = None,
    **options: Any,
) -> Any:
    """Hold out a quarter, tune each method's size on the rest, and score the quarter once.

    Example: fsel tune elision-short
    """
    return store.tune(**given(locals()))


@command(app, text.compared, Choice, Ranking, Rows, Folds, Learner, without=("model",))
def compare(
    store: Store,
    dataset: DatasetName,
    models: Annotated[str | None, _list(help="The classifiers, as --model names them.")] = None,
    **options: Any,
) -> Any:
    """Score several classifiers on the same folds, by class and against the best.

    Example: fsel compare pos --models logistic,nb-bernoulli,tree --method chi2 --k 200
    """
    return store.compare(dataset, models, **options)


@command(app, text.trained, Choice, Ranking, Rows, Learner)
def train(
    store: Store,
    dataset: DatasetName,
    out: Annotated[str, Option(metavar="MODEL", help="The model file to write.")],
    **options: Any,
) -> Any:
    """Select, fit on all rows but the test split, and save a model of the kept features.

    Example: fsel train pos --method bd --k 200 --out pos.model
    """
    return store.train(dataset, out, **options)


@command(app, text.predicted)
def predict(
    store: Store,
    model: Annotated[str, Argument(metavar="MODEL", help="A file from `fsel train`.")],
    inputs: Annotated[
        list[str] | None,
        Argument(metavar="[INPUT...]", help="Files, or the words, stems or texts. Default: stdin."),
    ] = None,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
) -> Any:
    """Apply a saved model to new input. A chunker or tagger appends a column to it.

    Example: fsel predict pos.model happily table
    """
    return store.predict(model, inputs or ["-"], columns=columns, encoding=encoding)


@command(app, text.scored)
def score(
    store: Store,
    file: Annotated[str, Argument(metavar="[FILE]", help="Default: standard input.")] = "-",
    model: Annotated[
        str | None, Option("--model", metavar="MODEL", help="Score this saved model on FILE.")
    ] = None,
    types: Annotated[str | None, _list(help="Score only chunks of these types.")] = None,
    text: TextColumn = None,
    label: Label = None,
    encoding: Encoding = "utf-8",
) -> Any:
    """Score a file whose last two columns are the true and predicted labels, as conlleval does.

    A header with `gold` and `predicted` picks other columns. With --model, FILE is labelled
    input of the kind that was ingested.

    Example: fsel score tagged.txt --types NP
    """
    return store.score(**given(locals()))
