"""The parameters of the commands whose choices come from a registry."""

from collections.abc import Iterator

from fsel.commands.exports import EXPORTS
from fsel.models import registry as classifiers
from fsel.models.registry import CLASSIFIERS, ClassifierOptions
from fsel.runtime.files import PathLike
from fsel.select import registry as selectors
from fsel.select.registry import SELECTORS, SelectorOptions
from fsel.spec.options.base import Listed, option
from fsel.spec.options.learning import (
    Decoding,
    Folds,
    Metric,
    OnDataset,
    Rows,
    Samples,
    Size,
    Sizes,
    Steering,
    Threshold,
)
from fsel.spec.options.shared import OnCluster
from fsel.spec.options.store import DatabaseOptions, DatasetExportOptions

DEFAULT_K = 100  # of `select`


class _MethodsOrAll:
    def __iter__(self) -> Iterator[str]:
        return iter([*SELECTORS, selectors.ALL])


class OneMethod(Size):
    method: str | None = option(
        f"The selection method. By default {selectors.DEFAULT}, or chi2 with --p or --critical. "
        "Without a method or a size, all features are kept.",
        default=None,
        choices=_MethodsOrAll(),
    )


class SeveralMethods(Sizes):
    methods: Listed[str] = option(
        f"The selection methods. By default {','.join(selectors.DEFAULTS)}; with --by attribute, "
        f"{selectors.FOR_ATTRIBUTES}.",
        default=(),
        choices=SELECTORS,
        flags=("--methods", "--method"),
    )


class Fitting(ClassifierOptions, Threshold, Decoding):
    """The options of every classifier."""


class OneModel(Fitting):
    model: str | None = option(
        f"The classifier to fit on the kept features. By default {classifiers.DEFAULT}; for chunks "
        f"and tags {classifiers.CRF}, unless an option of {classifiers.DEFAULT} is given.",
        default=None,
        choices=CLASSIFIERS,
    )


class PrunedModel(OneModel):
    weights: int | None = option(
        "For crf: keep at most this many non-zero weights.", default=None, least=1
    )


class RunOptions(Steering, SelectorOptions, Rows, Metric, OnDataset):
    """What every recorded run takes."""


class SelectOptions(OneMethod, RunOptions):
    method: str | None = option(
        f"The selection method. By default {selectors.DEFAULT}, chi2 with --p or --critical, and "
        f"{selectors.FOR_ATTRIBUTES} with --by attribute.",
        default=None,
        choices=_MethodsOrAll(),
    )
    out: PathLike | None = option(
        "Also write the features' names to this file, one a line.",
        default=None,
        kw_only=False,
        flags=("--out",),
        metavar="FILE",
    )
    resamples: int = option(
        "Select again on this many random halves of the rows, and show how often each feature is chosen.",
        default=0,
        least=0,
        most=1000,
    )
    stand_ins: int = option(
        "For each feature, show up to this many others that occur in much the same rows.",
        default=0,
        least=0,
        most=100,
    )


class EvaluateOptions(OneMethod, RunOptions, Folds, Samples, PrunedModel):
    pass


class SweepOptions(SeveralMethods, RunOptions, Folds, Samples, OneModel, OnCluster):
    weights: Listed[int] = option(
        "For crf: the numbers of non-zero weights to try. A crf is swept over these unless methods, "
        "sizes or --by attribute are given.",
        default=(),
        least=1,
    )
    tolerance: float | None = option(
        "Largest acceptable drop from the best score, in percentage points.",
        default=1.0,
        least=0,
        most=100,
    )
    plot: PathLike | None = option(
        "Draw the scores in this .png, .svg or .pdf file.", default=None, metavar="FILE"
    )


class TuneOptions(SeveralMethods, RunOptions, Folds, OneModel):
    pass


class CompareOptions(OneMethod, RunOptions, Folds, Samples, Fitting):
    models: Listed[str] = option(
        "The classifiers to compare. By default those that suit the dataset.",
        default=(),
        kw_only=False,
        flags=("--models",),
        choices=CLASSIFIERS,
    )


class TrainOptions(OneMethod, RunOptions, PrunedModel):
    out: PathLike = option(
        "The model file to write.", kw_only=False, flags=("--out",), metavar="MODEL"
    )


class ExportOptions(DatasetExportOptions, DatabaseOptions):
    dataset: PathLike | None = option(
        "A dataset's name; or for the formats py and json, a model file. Leave it out to write the "
        "whole store.",
        default=None,
        kw_only=False,
        metavar="NAME",
    )
    out: PathLike = option(
        "The file to write. A dataset's names and labels go into files beside it.", metavar="FILE"
    )
    format: str | None = option(
        "The file's format. By default its name's ending decides.", default=None, choices=EXPORTS
    )
    replace: bool = option(
        "Overwrite a .duckdb file, or a .py or .json file that is no exported model.", default=False
    )
