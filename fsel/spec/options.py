"""The options of select, evaluate, sweep, compare and train, stated once.

A field is a keyword of the Python API and, with `-` for `_`, a flag of the command line.
"""

import csv
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any, TypeVar

from fsel.runtime.errors import FselError, check_choice

T = TypeVar("T")

SIZES_OF = {  # the selection methods, and what can set each one's size
    "chi2": ("k", "p", "critical"),
    "g2": ("k", "p", "critical"),
    "gain": ("k", "critical"),
    "chi2-sklearn": ("k", "critical"),
    "bd": ("k", "top"),
    "l1": ("k", "C"),
}
METHODS = tuple(SIZES_OF)
MEASURES = ("accuracy", "precision", "recall", "f1")
RULES = ("max", "average", "min", "balanced", "vote")
SCHEMES = ("ovr", "ovo", "softmax")
REGULARISATIONS = ("l2", "none", "averaging", "both")
MODELS = ("logistic", "maxent", "nb-bernoulli", "nb-multinomial", "tree", "svm", "svm-rbf",
          "knn", "rocchio", "perceptron", "hmm")  # fmt: skip
ALL = "all"  # the method that keeps every feature
CV = "cv"  # the value of C that asks for cross-validation


def option(
    default: Any, text: str, choices: tuple[str, ...] = (), least: float | None = None
) -> Any:
    text += f" One of: {', '.join(choices)}." if choices else ""
    return field(default=default, metadata={"help": text, "choices": choices, "least": least})


def flag(name: str) -> str:
    return "-C" if name == "C" else "--" + name.rstrip("_").replace("_", "-")


@dataclass(frozen=True)
class Options:
    def __post_init__(self) -> None:
        for each in fields(self):
            value, least = getattr(self, each.name), each.metadata["least"]
            if value is not None and each.metadata["choices"]:
                check_choice(flag(each.name), value, each.metadata["choices"])
            if value is None or least is None:
                continue
            whole = each.type in (int, int | None)
            if not isinstance(value, Integral if whole else Real):
                raise FselError(
                    f"{flag(each.name)} takes a {'whole ' * whole}number, not {value!r}."
                )
            if not least <= float(value) < float("inf"):
                raise FselError(f"{flag(each.name)} must be at least {least:g}, not {value}.")


@dataclass(frozen=True)
class Rows(Options):
    """Which rows and classes take part."""

    classes: str | None = option(
        None, "Only these classes, as noun,verb; or one against the others, as noun,rest."
    )
    balanced: bool = option(False, "Sample every class down to the size of the smallest.")
    max_per_class: int | None = option(None, "Sample at most this many rows a class.", least=1)
    min_per_class: int = option(1, "Leave out the classes that have fewer rows.", least=1)
    seed: int = option(0, "Seed of all sampling and of the folds.", least=0)


@dataclass(frozen=True)
class Folds(Options):
    """How rows are held out, where the dataset has no test split."""

    folds: int = option(10, "Number of cross-validation folds.", least=2)
    sample_size: int | None = option(
        None, "Data-starved: train on disjoint samples of this many rows a class.", least=1
    )
    samples: int = option(16, "Number of such samples.", least=1)
    metric: str | None = option(
        None, "The score to tune and compare by; by default f1 where a class is rare.",
        ("accuracy", "f1"),
    )  # fmt: skip


@dataclass(frozen=True)
class Ranking(Options):
    """How brain damage and L1 turn several binary models into one ranking."""

    rule: str = option("max", "How bd combines the binary models' weights.", RULES)
    votes: int = option(2, "For --rule vote: the models that must agree.", least=1)
    rank_scheme: str = option("ovr", "The models that bd and l1 rank by.", SCHEMES)


@dataclass(frozen=True)
class Learner(Options):
    """The classifier that is fitted on the kept features."""

    model: str = option("logistic", "The classifier.", MODELS)
    refit_C: float = option(1.0, "C of the classifier: larger fits more closely.", least=1e-9)
    scheme: str = option("ovr", "How logistic handles more than two classes.", SCHEMES)
    regularisation: str = option("l2", "Penalty and parameter averaging.", REGULARISATIONS)
    class_weight: float = option(
        0.0,
        "Weigh a row by its class's size to the power of minus this; 1 evens them out.",
        least=0,
    )
    alpha: float = option(1.0, "For nb-...: added to every count; 0 for none.", least=0)
    neighbours: int = option(5, "For knn: how many vote.", least=1)
    min_leaf: int = option(1, "For tree: split only into two or more branches this big.", least=1)
    prune: float = option(0.0, "For tree: the share of rows held out to prune on.", least=0)
    lambda_: float | None = option(
        None, "For sequences: weight of the transition model; tuned by default.", least=0
    )
    beam: int = option(8, "For history features: beam width; 0 is exact Viterbi.", least=0)


MODELS_OF = {  # the options that only some classifiers take
    "refit_C": ("logistic", "maxent", "svm", "svm-rbf"),
    "scheme": ("logistic",),
    "regularisation": ("logistic", "maxent"),
    "class_weight": tuple(m for m in MODELS if m not in ("knn", "rocchio", "hmm")),
    "alpha": ("nb-bernoulli", "nb-multinomial"),
    "neighbours": ("knn",),
    "min_leaf": ("tree",),
    "prune": ("tree",),
}


@dataclass(frozen=True)
class Size:
    """How many features a method keeps: at most one of the fields, but bd takes C with k or top."""

    k: int | None = None
    p: float | None = None
    critical: float | None = None
    top: int | None = None
    C: float | str | None = None

    def __str__(self) -> str:
        given = ((each.name, getattr(self, each.name)) for each in fields(self))
        shown = (
            f"{n}={v:g}" if isinstance(v, float) else f"{n}={v}" for n, v in given if v is not None
        )
        return " ".join(shown) or ALL


@dataclass(frozen=True)
class Choice(Options):
    """One method and one size."""

    method: str | None = option(None, "The selection method.", (*METHODS, ALL))
    k: int | None = option(None, "Keep exactly this many features.", least=1)
    p: float | None = option(None, "chi2, g2: keep features with at most this p-value.", least=0)
    critical: float | None = option(None, "Filters: keep statistics of this or more.", least=0)
    top: int | None = option(None, "bd --rule vote: each model votes for this many.", least=1)
    C: str | None = option(None, "C of the selector (l1, bd); `cv` tunes it for l1.")

    def resolved(self, default_k: int | None = None) -> tuple[str, Size]:
        """The method and its size, checked against each other."""
        sizes = {
            n: v for n in ("k", "p", "critical", "top", "C") if (v := getattr(self, n)) is not None
        }
        if self.method in (None, ALL):
            if sizes:
                raise FselError(
                    f"{flag(next(iter(sizes)))} needs a --method: {', '.join(METHODS)}."
                )
            return ALL, Size()
        method = str(self.method)
        if "C" in sizes:
            sizes["C"] = parse_C(sizes["C"])
        deciding = [n for n in sizes if (method, n) != ("bd", "C")]
        allowed = " or ".join(map(flag, SIZES_OF[method]))
        if not deciding and method == "l1":
            sizes["C"] = 1.0
        elif not deciding and default_k:
            sizes["k"] = default_k
        elif len(deciding) != 1 or deciding[0] not in SIZES_OF[method]:
            other = [flag(name) for name in deciding if name not in SIZES_OF[method]]
            advice = f"{other[0]} is not for {method}. " if other else ""
            raise FselError(f"{advice}Say how many features {method} keeps with one of {allowed}.")
        if sizes.get("C") == CV and method != "l1":
            raise FselError("-C cv is for --method l1. Give bd a number.")
        if not 0 < sizes.get("p", 1) <= 1:
            raise FselError(f"--p is a probability above 0, not {self.p}.")
        return method, Size(**sizes)


def parse_C(value: object) -> float | str:
    if str(value).lower() == CV:
        return CV
    number, *more = listed(value, "-C", float) or [0.0]
    if more or not 0 < number < float("inf"):
        raise FselError(
            f"-C must be a positive number (one; `sweep` takes lists) or `cv`, not {value}."
        )
    return number


def listed(value: object, name: str, convert: Callable[[Any], T], unique: bool = True) -> list[T]:
    """A list from `a,b,c` (CSV quoting allowed), from a Python iterable or from one value."""
    if value is None:
        return []
    if isinstance(value, str):
        items: Iterable[Any] = [x.strip() for x in next(csv.reader([value]), []) if x.strip()]
    else:
        items = value if isinstance(value, Iterable) else [value]
    try:
        converted = list(map(convert, items))
        return list(dict.fromkeys(converted)) if unique else converted
    except FselError:
        raise
    except ValueError as error:
        kind = "whole numbers" if convert is int else "numbers"
        raise FselError(f"{name} takes {kind}, parted by commas, not {value!r}.") from error


def take(group: type[T], given: dict[str, Any]) -> T:
    """Move `group`'s keywords out of `given`, into an instance of it."""
    return group(**{f.name: given.pop(f.name) for f in fields(group) if f.name in given})  # type: ignore[arg-type]


def refuse_rest(given: dict[str, Any]) -> None:
    if given:
        raise FselError(f"Unknown option: {', '.join(given)}. See docs/commands.md.")


SPLITS = ("train", "dev", "test")
