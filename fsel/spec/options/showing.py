"""The parameters of the commands that apply a model, explain it, or write a report."""

from typing import Any

from fsel.runtime.files import PathLike
from fsel.spec.options.base import Listed, Options, Paths, option
from fsel.spec.options.layout import LayoutOptions
from fsel.spec.options.shared import Encoded
from fsel.spec.options.tables import TextColumn

TABLE_FORMATS = ("csv", "xlsx", "md", "tex")
PLOT_FORMATS = ("png", "svg", "pdf")


def _top(default: int) -> Any:
    return option("How many rows to show.", default=default, least=1)


_REPORT_FILE = (
    "The file to write. Its ending decides: .html for a page; .csv, .xlsx, .md or .tex for the "
    "tables; .png, .svg or .pdf for a plot."
)


class WithModel(Encoded):
    model: PathLike = option("A model file that `fsel train` wrote.", kw_only=False)


class PredictOptions(WithModel, LayoutOptions):
    inputs: Any = option(
        "Files like those that were ingested, or the words, stems or texts themselves. In Python "
        "a string is always a text, and a file is a `Path`.",
        kw_only=False,
        many=True,
        metavar="INPUT",
        reads_stdin=True,
        text_or_path=True,
    )
    labels_only: bool = option(
        "Skip a crf's probabilities, which is faster. In the shell only --json shows them.",
        default=False,
    )


class ScoreFileOptions(LayoutOptions, Encoded):
    file: Paths = option("The file to score.", kw_only=False, reads_stdin=True)
    label: str | None = option(
        "The column of true labels, with or without --model. By default one with a name such as "
        "label; without --model, failing that, the one before the predictions.",
        default=None,
        metavar="COLUMN",
    )
    types: Listed[str] = option("Score only the chunks of these types.", default=())


class ScoreOptions(ScoreFileOptions, TextColumn):
    model: PathLike | None = option(
        "Score this saved model. The file is then labelled input, like what was ingested.",
        default=None,
        metavar="MODEL",
    )


class InDataset(Options):
    dataset: str | None = option(
        "The dataset to look in. If several fit, by default the one with the shortest name.",
        default=None,
    )


class ExplainWordOptions(InDataset):
    word: str = option("Any word of the n-grams.", kw_only=False)
    top: int = _top(5)


class ExplainFeatureOptions(InDataset):
    feature: str = option("A feature's name, as `fsel select` prints it.", kw_only=False)
    top: int = _top(8)


class ExplainPredictionOptions(WithModel, LayoutOptions):
    item: PathLike = option(
        "A word, a stem, a text or a file. In Python a file is a `Path`.",
        kw_only=False,
        metavar="INPUT",
        text_or_path=True,
    )
    row: int = option("Which instance or token of the input to explain.", default=1, least=1)
    top: int = _top(10)


class SeparateFiles(Options):
    formats: Listed[str] = option(
        "Also write each table and plot to a file of its own, in these formats.",
        default=(),
        choices=(*TABLE_FORMATS, *PLOT_FORMATS),
    )


class ReportOptions(SeparateFiles):
    out: PathLike = option(_REPORT_FILE, kw_only=False, flags=("--out",), metavar="FILE")
    runs: Listed[int] = option("The numbers of the runs. By default the last 20.", default=())
    examples: int = option(
        "In an HTML page: how many rows to quote for each feature and each kind of error. "
        "With 0, a report has the names of features and rows, but quotes no text.",
        default=3,
        least=0,
        most=20,
    )


class ReproduceOptions(SeparateFiles):
    chapter: str = option(
        "The experiments to run.",
        default="all",
        kw_only=False,
        choices=("pos", "elision", "chunk", "all"),
    )
    out: PathLike = option(_REPORT_FILE, default="reproduction.html", metavar="FILE")
    seed: int = option("The first seed of the folds and samples.", default=0, least=0)
    repeats: int | None = option(
        "How many seeds each experiment runs on, from --seed up. By default 3, and 2 for elision, "
        "which takes longest.",
        default=None,
        least=1,
    )
