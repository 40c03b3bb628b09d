"""The classifiers, each with its own options.

A classifier's code is a function `fit(training, jobs, options)` that returns a fitted classifier
for each job: see `training.py`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import Any

from fsel.spec.options.base import Options, option
from fsel.spec.options.learning import SCHEMES, parse_C
from fsel.spec.registry import Component, Registry

DEFAULT, CRF = "logistic", "crf"
MOST_CRF_LABELS = (
    200  # with more it is not the default for sentences: its time goes by their square
)
UNREGULARISED_C = 1e4  # separable data has no optimum without some penalty


class Sees(Enum):
    """What a method looks at in a cell. That decides how the cells are weighted for it."""

    VALUES = auto()
    PRESENCE = auto()  # only whether the cell is zero
    ORDER = auto()  # only how it compares with the others of its column, which needs no scaling


@dataclass(frozen=True, eq=False, repr=False)
class Classifier(Component):
    sees: Sees = Sees.VALUES
    saved_as: tuple[str, ...] = ()  # classes of its code's module that a model file may name
    # Given its options, whether its model can take the labels before a token as features.
    takes_history: Callable[[Any], bool] = lambda options: False
    # For a model of whole sentences, which reads no such features: the transitions' weight.
    transition_weight: float | None = None
    # Whether it is fitted to whole sentences. Its code is then as in crf/fit.py.
    fits_sentences: bool = False
    # Given its options, whether it fits all labels of multi-label data at once.
    takes_label_sets: Callable[[Any], bool] = lambda options: False
    # Given the rows' mean squared length, the C from which tuning starts.
    usual_C: Callable[[float], float] = lambda length: 20 / length


class ClassWeights(Options):
    class_weight: float = option(
        "Give rare classes more weight: 0 for none, 1 to balance them fully.", default=0.0, least=0
    )


class Penalised(ClassWeights):
    refit_C: float | str | None = option(
        "C of the classifier: a larger C fits the training rows more closely. `cv` tunes it inside "
        "the training rows. That is the default, except for chunks and tags, where it is 1.",
        default=None,
        convert=partial(parse_C, flag="--refit-C"),
        metavar="C",
    )

    @property
    def chosen_C(self) -> float | str | None:
        """None where the other options leave C without effect."""
        return self.refit_C


class MaxentOptions(Penalised):
    regularisation: str = option(
        "What keeps logistic and maxent from overfitting: the L2 penalty, averaging of several "
        "models, both or neither.",
        default="l2",
        choices=("l2", "none", "averaging", "both"),
    )

    @property
    def chosen_C(self) -> float | str | None:
        return self.refit_C if self.regularisation in ("l2", "both") else None

    @property
    def is_plain(self) -> bool:
        """Whether every label's model is one fit, on rows that all weigh the same."""
        return not self.class_weight and self.regularisation in ("l2", "none")


class LogisticOptions(MaxentOptions):
    scheme: str = option(
        "How logistic handles more than two classes: one against the rest, one against one, or "
        "all at once.",
        default="ovr",
        choices=SCHEMES,
    )


class BayesOptions(ClassWeights):
    alpha: float = option(
        "For Naive Bayes: the number added to every count; 0 for no smoothing.",
        default=1.0,
        least=0,
    )


class NeighboursOptions(Options):
    neighbours: int = option("For knn: the number of neighbours that vote.", default=5, least=1)


class TreeOptions(ClassWeights):
    min_leaf: int = option(
        "For tree: split a node only if two branches get at least this many rows.",
        default=1,
        least=1,
    )
    prune: float = option(
        "For tree: the share of the training rows to hold out and prune on, such as 0.25.",
        default=0.0,
        least=0,
        below=1,
    )


class CrfOptions(Options):
    dropout: float = option(
        "For crf: the chance that training hides a feature of a token, which keeps the model from "
        "leaning on a few.",
        default=0.3,
        least=0,
        below=1,
    )
    epochs: int | None = option(
        "For crf: the number of passes over the sentences. By default it stops when held-out "
        "training sentences gain no more.",
        default=None,
        least=1,
    )


class ClassifierOptions(LogisticOptions, BayesOptions, NeighboursOptions, TreeOptions, CrfOptions):
    """The options above, as type checkers see them. Any other classifier's join at run time."""


CLASSIFIERS = Registry(
    "classifier",
    Classifier(
        "logistic",
        "logistic regression",
        "fsel.models.regression:fit_logistic",
        LogisticOptions,
        takes_history=lambda options: options.scheme != "ovo",
        takes_label_sets=lambda options: options.is_plain,
    ),
    Classifier(
        "maxent",
        "maximum entropy (softmax regression)",
        "fsel.models.regression:fit_maxent",
        MaxentOptions,
        takes_history=lambda options: True,
        takes_label_sets=lambda options: options.is_plain,
    ),
    Classifier(
        "nb-bernoulli",
        "Bernoulli Naive Bayes",
        "fsel.models.bayes:fit_bernoulli",
        BayesOptions,
        sees=Sees.PRESENCE,
        saved_as=("Bayes",),
    ),
    Classifier(
        "nb-multinomial",
        "multinomial Naive Bayes",
        "fsel.models.bayes:fit_multinomial",
        BayesOptions,
    ),
    Classifier(
        "tree",
        "decision tree",
        "fsel.models.growing:fit",
        TreeOptions,
        sees=Sees.ORDER,
    ),
    Classifier(
        "svm",
        "linear support vector machine",
        "fsel.models.svm:fit_linear",
        Penalised,
        usual_C=lambda length: 1 / length,
    ),
    Classifier(
        "svm-rbf",
        "support vector machine with an RBF kernel",
        "fsel.models.svm:fit_rbf",
        Penalised,
        saved_as=("Kernel",),
        usual_C=lambda length: 1.0,  # its kernel has no scale
    ),
    Classifier(
        "knn",
        "k nearest neighbours",
        "fsel.models.neighbours:fit",
        NeighboursOptions,
        saved_as=("Neighbours",),
    ),
    Classifier("rocchio", "nearest class mean", "fsel.models.rocchio:fit"),
    Classifier("perceptron", "perceptron", "fsel.models.perceptron:fit", ClassWeights),
    Classifier("hmm", "bigram hidden Markov model", "fsel.models.hmm:fit", transition_weight=1.0),
    Classifier(
        CRF,
        "linear-chain conditional random field",
        "fsel.models.crf.fit:fit",
        CrfOptions,
        transition_weight=1.0,
        fits_sentences=True,
    ),
)

# What `compare` runs unless it is told otherwise.
COMPARED = ("logistic", "nb-bernoulli", "svm", "rocchio", "knn", "perceptron", "tree")
COMPARED_ON_SENTENCES = (CRF, "logistic", "maxent", "hmm")
