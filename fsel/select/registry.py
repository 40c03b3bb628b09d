"""The selection methods, each with its own options and sizes.

A method's code is a function `select(data, requests, options)` that returns a selection for each
request and size: see `base.py`.
"""

from collections.abc import Collection
from dataclasses import dataclass

from fsel.models.registry import Sees
from fsel.runtime.errors import FselError
from fsel.runtime.wording import flag_of
from fsel.spec.options.base import Options, option
from fsel.spec.options.learning import CV, SCHEMES, Size, Sizes
from fsel.spec.registry import Component, Registry

ALL = "all"  # stands for a method where every feature is kept
DEFAULT = "l1"  # of `select`
DEFAULTS = ("l1", "bd")  # of `sweep` and `tune`
FOR_ATTRIBUTES = "stepwise"  # the default of them all under --by attribute
BY_MERIT = (*DEFAULTS, "chi2")  # between them they take every kind of size


@dataclass(frozen=True, eq=False, repr=False)
class Selector(Component):
    sizes: tuple[str, ...] = ("k",)  # the fields of `Size` that can each set how many it keeps
    settings: tuple[str, ...] = ()  # and those that it takes beside one of these
    default_size: Size | None = None
    tuned_over: Sizes | None = None  # what `tune` tries, if not numbers of features
    sees: Sees = Sees.VALUES
    takes_attributes: bool = False  # whether its code heeds a request's attributes
    attribute_score: str | None = None  # its column in the view `attribute_scores`

    def size(self, given: Size, default_k: int | None = None) -> Size:
        """`given`, if it sets this method's size in just one way; or else the default."""
        deciding = [name for name in given.named() if name not in self.settings]
        if not deciding and (default := self.default_size or (default_k and Size(k=default_k))):
            return Size(**given.named(), **default.named())
        if len(deciding) != 1 or deciding[0] not in self.sizes:
            foreign = [flag_of(name) for name in deciding if name not in self.sizes]
            mistake = f"{foreign[0]} is not for {self.name}. " if foreign else ""
            raise FselError(
                f"{mistake}Say how many features {self.name} keeps with one of {self.size_flags}."
            )
        if given.C == CV and "C" not in self.sizes:
            raise FselError(f"-C does not set the size of {self.name}, so give it a number.")
        return given

    @property
    def size_flags(self) -> str:
        return " or ".join(map(flag_of, self.sizes))


class Ranking(Options):
    """How the weights of several binary models become one ranking."""

    rule: str = option(
        "How brain damage combines a feature's weights in several binary models.",
        default="max",
        choices=("max", "average", "min", "balanced", "vote"),
    )
    votes: int = option("With --rule vote: how many models must agree.", default=2, least=1)
    rank_scheme: str = option(
        "The models whose weights brain damage and L1 go by, with more than two classes.",
        default="ovr",
        choices=SCHEMES,
    )


class SelectorOptions(Ranking):
    """The options above, as type checkers see them. Any other method's join at run time."""


SELECTORS = Registry(
    "method",
    Selector(
        "chi2",
        "chi-square",
        "fsel.select.filters:CHI2",
        sizes=("k", "p", "fdr", "critical"),
        sees=Sees.PRESENCE,
    ),
    Selector(
        "g2",
        "G²",
        "fsel.select.filters:G2",
        sizes=("k", "p", "fdr", "critical"),
        sees=Sees.PRESENCE,
    ),
    Selector(
        "gain",
        "information gain",
        "fsel.select.filters:GAIN",
        sizes=("k", "fdr", "critical"),
        sees=Sees.PRESENCE,
        attribute_score="gain",
    ),
    Selector(
        "chi2-sklearn",
        "scikit-learn's chi-square",
        "fsel.select.filters:CHI2_SKLEARN",
        sizes=("k", "critical"),
    ),
    Selector(
        "bd",
        "brain damage",
        "fsel.select.brain_damage:select",
        Ranking,
        sizes=("k", "top"),
        settings=("C",),
    ),
    Selector(
        "l1",
        "L1",
        "fsel.select.l1:select",
        Ranking,
        sizes=("k", "C", "fdr"),
        default_size=Size(C=1.0),
        tuned_over=Sizes(C=(1.0, 4.0, 16.0)),
    ),
    Selector("stepwise", "stepwise", "fsel.select.stepwise:select", takes_attributes=True),
)


def method_for(sizes: Collection[str]) -> str:
    """The best method that takes one of these fields of `Size`."""
    return next(name for name in BY_MERIT if set(sizes) & set(SELECTORS[name].sizes))
