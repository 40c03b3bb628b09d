"""The thesis's chunker: fitted once for each set of features, and decoded in several ways."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from fsel.commands.experiment import Experiment
from fsel.evaluate import folds
from fsel.evaluate.folds import Fold
from fsel.evaluate.intervals import Blocks
from fsel.evaluate.points import Outcome, Point
from fsel.evaluate.pooled import Pooled
from fsel.evaluate.taggers import LAMBDAS, TUNING_FOLDS
from fsel.models.tagger import Tagger
from fsel.reproduce.scores import Score
from fsel.reproduce.settings import FOLDS, all_features


class Fitted(NamedTuple):
    tagger: Tagger
    features: int
    scores: np.ndarray  # of each held-out token's labels


@dataclass(frozen=True)
class Chunkers:
    """The lists have an item for each seed."""

    experiment: Experiment
    folds: Sequence[Fold]
    lambdas: Sequence[float]
    fitted: Sequence[Mapping[Point, Fitted]]

    @classmethod
    def of(cls, experiment: Experiment, seeds: range) -> Chunkers:
        """With none fitted yet. Without a test split, each seed holds out a tenth."""
        examples = experiment.examples
        if examples.training.all():
            wholes = (replace(folds.whole(examples), seed=seed) for seed in seeds)
            held = [whole.split(examples.data, FOLDS, examples.held_out)[0] for whole in wholes]
        else:
            held = folds.outer(examples, FOLDS)[:1] * len(seeds)
        tuning = [
            replace(fold, seed=seed).for_tuning(examples.data, TUNING_FOLDS)[0]
            for fold, seed in zip(held, seeds, strict=True)
        ]
        fitted = _fit(experiment, tuning, [all_features()])
        lambdas = [
            _best_lambda(experiment, fold, own[all_features()])
            for fold, own in zip(tuning, fitted, strict=True)
        ]
        return cls(experiment, held, lambdas, [{} for _ in seeds])

    def with_points(self, points: Sequence[Point]) -> Chunkers:
        new = _fit(self.experiment, self.folds, points)
        return replace(self, fitted=[{**a, **b} for a, b in zip(self.fitted, new, strict=True)])

    def score(
        self,
        point: Point,
        lambda_: float | None = None,
        any_order: bool = False,
        metric: str = "f1",
    ) -> Score:
        """By default with the tuned lambda. With `any_order`, any label may follow any other."""
        scorer, examples = replace(self.experiment.scorer, metric=metric), self.experiment.examples
        by_seed = []
        for fold, tuned, fitted in zip(self.folds, self.lambdas, self.fitted, strict=True):
            tagger, features, scores = fitted[point]
            weight = tuned if lambda_ is None else lambda_
            tagger = replace(tagger, weight=weight, allowed=tagger.allowed | any_order)
            predicted = tagger.path(scores, examples.starts(fold.test))
            outcome = Outcome(None, None, features, [], predicted)
            by_seed.append(Pooled(scorer, point, [fold], [outcome], Blocks.of([fold])))
        return Score.of(by_seed)


def _fit(
    experiment: Experiment, by_seed: Sequence[Fold], points: Sequence[Point]
) -> list[dict[Point, Fitted]]:
    """Seeds that share a fold share its taggers."""
    runner, distinct = experiment.engine.runner, {id(fold): fold for fold in by_seed}
    trials = [t for own in experiment.engine.trials([*distinct.values()], points) for t in own]
    columns = runner.selections.columns([(trial.fold, trial.point) for trial in trials])
    held_out = {key: experiment.examples.data.x[fold.test] for key, fold in distinct.items()}
    by_fold: dict[int, dict[Point, Fitted]] = {key: {} for key in distinct}
    for trial, tagger in zip(trials, runner.fit(trials, columns), strict=True):
        key, features = id(trial.fold), len(tagger.inner.columns)
        by_fold[key][trial.point] = Fitted(tagger, features, tagger.scores(held_out[key]))
    return [by_fold[id(fold)] for fold in by_seed]


def _best_lambda(experiment: Experiment, fold: Fold, fitted: Fitted) -> float:
    """Above 0, so that the transition model is on."""
    scorer, starts = experiment.scorer, experiment.examples.starts(fold.test)

    def score(weight: float) -> float:
        predicted = replace(fitted.tagger, weight=weight).path(fitted.scores, starts)
        return float(scorer.value(scorer.tally(fold.test, predicted)[0]))

    return max(filter(None, LAMBDAS), key=score)
