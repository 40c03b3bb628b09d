"""The groups of parameters that select, evaluate, sweep, tune, compare and train share.

A selector's or classifier's own parameters are in its registry.
"""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from fsel.runtime.errors import FselError
from fsel.runtime.files import PathLike
from fsel.spec.options.base import Listed, Options, option

CV = "cv"  # the value of C that asks for cross-validation
REST = "rest"  # the class of all other rows, as in --classes noun,rest
FEATURE, ATTRIBUTE = "feature", "attribute"  # what k can count
SCHEMES = ("ovr", "ovo", "softmax")
METRICS = ("accuracy", "f1", "micro-f1", "macro-f1", "balanced-accuracy", "auc")


def parse_C(value: object, flag: str = "-C") -> float | str:
    if str(value).lower() == CV:
        return CV
    if not 0 < _number(value) < float("inf"):
        lists = " (one; `sweep` takes lists)" if flag == "-C" else ""
        raise FselError(f"{flag} must be a positive number{lists} or `cv`, not {value}.")
    return _number(value)


def _parse_threshold(value: object) -> float | str:
    if str(value).lower() == CV:
        return CV
    if not 0 < _number(value) < 1:
        raise FselError(f"--threshold must be a probability between 0 and 1, or `cv`, not {value}.")
    return _number(value)


def _path_or_names(value: Any) -> PathLike | tuple[str, ...]:
    """Names are held as a tuple, since an iterator could be read only once."""
    return value if isinstance(value, str | os.PathLike) else tuple(map(str, value))


def _number(value: object) -> float:
    """0 for what is none."""
    try:
        return float(str(value))
    except ValueError:
        return 0.0


class OnDataset(Options):
    dataset: str = option("The name of a dataset, as `fsel status` lists it.", kw_only=False)


class Rows(Options):
    """Which rows and classes take part."""

    classes: Listed[str] = option(
        "Use only these classes, such as noun,verb; or set one against all others, as noun,rest.",
        default=(),
    )
    balanced: bool = option("Sample every class down to the size of the smallest.", default=False)
    max_per_class: int | None = option(
        "Sample at most this many rows of each class.", default=None, least=1
    )
    min_per_class: int = option(
        "Leave out the classes that have fewer rows than this.", default=1, least=1
    )
    seed: int = option("The seed of all sampling and of the folds.", default=0, least=0)

    @property
    def takes_all(self) -> bool:
        return self.only(Rows) == Rows(seed=self.seed)


class Steering(Options):
    """The user's say in which features take part, and what k counts."""

    features: PathLike | Iterable[str] | None = option(
        "Use only these features: a file with one name a line, as `fsel select --out` writes it, or "
        "in Python a list. An attribute's name stands for all its features. A method selects among them.",
        default=None,
        convert=_path_or_names,
        metavar="FILE",
    )
    keep: PathLike | Iterable[str] | None = option(
        "Always use these features, listed as for --features. They count towards --k.",
        default=None,
        convert=_path_or_names,
        metavar="FILE",
    )
    exclude: PathLike | Iterable[str] | None = option(
        "Never use these features, listed as for --features.",
        default=None,
        convert=_path_or_names,
        metavar="FILE",
    )
    by: str = option(
        "What to select and count. An attribute is a whole table column, template or diagnostic word.",
        default=FEATURE,
        choices=(FEATURE, ATTRIBUTE),
    )


class Metric(Options):
    metric: str | None = option(
        "The score to tune and compare by. By default micro-f1 for multi-label data; f1 for chunks "
        "and where one of two classes is rare; otherwise accuracy.",
        default=None,
        choices=METRICS,
    )


class Folds(Options):
    """How rows are held out where the dataset has no test split."""

    folds: int = option("The number of cross-validation folds.", default=10, least=2)


class Samples(Options):
    """Training on small samples, instead of on folds."""

    sample_size: int | None = option(
        "Instead of folds, train on small disjoint samples with this many rows of each class.",
        default=None,
        least=1,
    )
    samples: int = option("With --sample-size: the number of samples.", default=16, least=1)


class Decoding(Options):
    """How a sentence's labels are found from those of its tokens."""

    lambda_: float | None = option(
        "For chunks and tags: the weight of the label transitions. By default it is tuned.",
        default=None,
        least=0,
    )
    beam: int = option(
        "For datasets with history features: the width of the beam search; 0 for an exact search.",
        default=8,
        least=0,
    )


class Threshold(Options):
    threshold: float | str = option(
        "For multi-label data: a row gets the labels whose probability is above this. `cv` tunes "
        "it inside the training rows.",
        default=CV,
        convert=_parse_threshold,
        metavar="P",
    )


class Size(Options):
    """How many features a method keeps. Each method says which of these it takes."""

    k: int | None = option("Keep exactly this many features.", default=None, least=1)
    p: float | None = option(
        "Keep the features whose exact p-value, corrected for the number of labels, is at most this.",
        default=None,
        above=0,
        most=1,
    )
    fdr: float | None = option(
        "Keep as many features as this false-discovery rate allows, such as 0.1. A filter asks "
        "whether a feature is associated with the label; l1, whether it matters given the others that L1 picks.",
        default=None,
        above=0,
        below=1,
        metavar="Q",
    )
    critical: float | None = option(
        "Keep the features whose statistic is at least this.", default=None, least=0
    )
    top: int | None = option(
        "With --rule vote: each model votes for this many features.", default=None, least=1
    )
    C: float | str | None = option(
        "C of the selector's own model: a larger C penalises less. Where C sets the size, `cv` "
        "tunes it.",
        default=None,
        convert=parse_C,
    )

    def named(self) -> Mapping[str, Any]:
        """The fields that are set."""
        return {name: value for name, value in self.as_keywords().items() if value is not None}

    def __str__(self) -> str:
        shown = (
            f"{name}={value:g}" if isinstance(value, float) else f"{name}={value}"
            for name, value in self.named().items()
        )
        return " ".join(shown) or "all"


class Sizes(Options):
    """Several values for each field of `Size`, which checks them."""

    k: Listed[int] = option(
        "The numbers of features to try. By default some that suit the dataset.", default=()
    )
    p: Listed[float] = option("The p-values to try.", default=())
    fdr: Listed[float] = option("The false-discovery rates to try.", default=())
    critical: Listed[float] = option("The critical values of the statistic to try.", default=())
    top: Listed[int] = option(
        "With --rule vote: how many features each model votes for. Each number is tried.",
        default=(),
    )
    C: Listed[float | str] = option(
        "The values of the selector's C to try.", default=(), convert=parse_C, metavar="N,N"
    )
