"""A task of the chapter, such as nouns against the rest, and its curves on each seed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fsel.evaluate import folds
from fsel.evaluate.examples import Examples
from fsel.evaluate.points import Point
from fsel.report.plots import Chart
from fsel.reproduce.notebook import Notebook
from fsel.reproduce.pos.datasets import WIDE
from fsel.reproduce.scores import Score, Series, chart, paired_by_name
from fsel.reproduce.settings import FOLDS, all_features
from fsel.spec.options.learning import REST, Samples

CLASSES = ("adverb", "verb", "noun", "adjective")  # in the order of figure 2.5
SIZES = (10, 25, 50, 100, 200, 500)


@dataclass(frozen=True)
class Task:
    classes: tuple[str, ...] = ()  # none for all
    dataset: str = WIDE
    max_per_class: int | None = None
    samples: Samples | None = None  # to train on, instead of folds

    @property
    def name(self) -> str:
        return " against ".join(self.classes)


@dataclass(frozen=True)
class Measured:
    curves: Mapping[str, Series]
    caption: str

    def __getitem__(self, key: str) -> Series:
        return self.curves[key]

    def chart(self, title: str, *keys: str) -> Chart:
        """Of the curves with these keys, or of all."""
        return chart(title, "accuracy", self.curves, self.caption, keys)


def measure(book: Notebook, task: Task, curves: Mapping[str, Sequence[Point]]) -> Measured:
    """A seed draws the words, where only some are used, and deals out the folds or samples.

    The rest is sampled down to the size of the class that it is set against, as in the thesis.
    """
    fulls = {key: all_features(own[0].learner) for key, own in curves.items()}
    points = list(dict.fromkeys([*fulls.values(), *(p for own in curves.values() for p in own)]))
    by_seed = []
    for seed in book.seeds:
        experiment = book.experiment(
            task.dataset,
            classes=task.classes,
            balanced=REST in task.classes,
            max_per_class=task.max_per_class,
            metric="accuracy",
            seed=seed,
        )
        examples = experiment.examples
        outer = folds.outer(examples, FOLDS, task.samples)
        by_seed.append(paired_by_name(examples, experiment.engine.pooled(outer, points)))
    scores = dict(zip(points, map(Score.of, zip(*by_seed, strict=True)), strict=True))
    series = {k: Series({p: scores[p] for p in own}, scores[fulls[k]]) for k, own in curves.items()}
    return Measured(series, f"{_protocol(examples, outer)}; {book.over_seeds}.")


def _protocol(examples: Examples, outer: Sequence[folds.Fold]) -> str:
    if outer[0].protocol == folds.SAMPLES:
        train, test = outer[0].train.sum(), outer[0].test.sum()
        return (
            f"Trained on {len(outer)} disjoint samples of {train // len(examples.classes)} words a "
            f"class, and scored on {test:,} other words"
        )
    sizes = zip(examples.classes, examples.data.class_sizes(examples.training), strict=True)
    words = ", ".join(f"{label} {size:,}" for label, size in sizes)
    return f"{len(outer)}-fold cross-validation on {len(examples.y):,} words ({words})"
