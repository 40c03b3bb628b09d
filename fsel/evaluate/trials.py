"""Running trials: select, fit and predict. Nothing fitted ever sees a fold's held-out rows.

As many trials as the budget allows go to the solver together, which is where the speed comes from.
Their models predict, and are let go before the next are fitted.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from fsel.evaluate import learners, taggers
from fsel.evaluate.examples import Examples
from fsel.evaluate.folds import INNER
from fsel.evaluate.metrics import Scorer
from fsel.evaluate.points import Outcome, Trial
from fsel.evaluate.selections import Selections
from fsel.evaluate.weights import heaviest
from fsel.models.classifier import Thresholded
from fsel.models.training import Job
from fsel.runtime.memory import hand_back
from fsel.runtime.parallel import map_jobs
from fsel.runtime.progress import progress

FOLDS_PER_BLOCK = 2  # on a cluster
MODEL_BYTES = 300 << 20  # of the weights that are held at once, unless the solver needs more
FULL_SOLVER = 48  # binary models; with fewer at a time the solver's lanes are partly idle


@dataclass(frozen=True)
class Runner:
    examples: Examples
    scorer: Scorer
    selections: Selections
    scheduler: str | None = None  # of a Dask cluster

    def run(self, trials: Sequence[Trial], title: str) -> list[Outcome]:
        """An outcome for each trial."""
        by_fold = _places_by_fold(trials)
        if self.scheduler:
            batches = _batches(by_fold, math.ceil(len(by_fold) / FOLDS_PER_BLOCK))
            alone = Runner(self.examples, self.scorer, Selections(self.examples))
            jobs = [([trials[n] for n in batch], title) for batch in batches]
            done = map_jobs(alone.run, jobs, title, self.scheduler)
        else:
            batches, done = _batches(by_fold, self._how_many_batches(len(by_fold))), []
            # Each fold has a step for each method's selection, and one for its models.
            selections = {(id(t.fold), t.point.method) for t in trials if t.point.method}
            with progress(title, len(selections) + len(by_fold)) as advance:
                for batch in batches:
                    done.append(self._run_together([trials[n] for n in batch], advance))
                    if len(batches) > 1:
                        hand_back()
        outcomes = dict(zip(chain(*batches), chain(*done), strict=True))
        return [outcomes[n] for n in range(len(trials))]

    def fit(self, trials: Sequence[Trial], columns: Sequence[np.ndarray | None]) -> list[Any]:
        """For trials of one learner, with their columns: classifiers or, for sentences, taggers."""
        jobs = [
            Job(trial.fold, own, trial.C, trial.point.weights)
            for trial, own in zip(trials, columns, strict=True)
        ]
        learner = trials[0].point.learner
        with progress("Fitting", 1):
            if self.examples.sequence:
                return taggers.fit(self.examples, self.scorer, jobs, learner)
            models = learners.fit(self.examples, jobs, learner)
        return [
            Thresholded(model, trial.cut) if trial.cut else model
            for trial, model in zip(trials, models, strict=True)
        ]

    @property
    def _outputs(self) -> int:
        data = self.examples.data
        return data.n_classes if data.multi_label or data.n_classes > 2 else 1

    def _how_many_batches(self, folds: int) -> int:
        """In how many batches the folds' weights for all features fit in memory."""
        if self.examples.dataset.recipe.weighting:  # each fold then selects by itself anyway
            return 1
        size = 8 * self._outputs * self.examples.data.x.shape[1]
        return math.ceil(folds / max(MODEL_BYTES // size, math.ceil(FULL_SOLVER / self._outputs)))

    def _run_together(
        self, trials: Sequence[Trial], advance: Callable[[float], None]
    ) -> list[Outcome]:
        """The models on all features come first: they are the largest, and selection may use them."""
        outcomes: dict[int, Outcome] = {}
        folds = len(_places_by_fold(trials))
        for selects in (False, True):
            own = {
                n: trial for n, trial in enumerate(trials) if bool(trial.point.method) == selects
            }
            pairs = [(trial.fold, trial.point) for trial in own.values()]
            columns = self.selections.columns(pairs, advance)
            if selects:
                self.examples.data.full_models.clear()
            width = self.examples.data.x.shape[1]
            widths = {n: width if c is None else len(c) for n, c in zip(own, columns, strict=True)}
            for batch in self._within_budget(own, widths):
                found = self._outcomes([own[n] for n in batch])
                outcomes.update(zip(batch, found, strict=True))
                advance(folds * len(batch) / len(trials))
        return [outcomes[n] for n in range(len(trials))]

    def _within_budget(
        self, trials: dict[int, Trial], widths: dict[int, int]
    ) -> Iterator[list[int]]:
        """Batches of one learner's trials, whose weights fit in memory together."""
        for learner in dict.fromkeys(trial.point.learner for trial in trials.values()):
            batch: list[int] = []
            size = 0
            own = [n for n, trial in trials.items() if trial.point.learner == learner]
            if learner.classifier.fits_sentences:  # its models are sparse, and share their fits
                yield own
                continue
            for n in sorted(own, key=widths.__getitem__):
                size += (weights := 8 * self._outputs * widths[n])
                if size > MODEL_BYTES and len(batch) * self._outputs >= FULL_SOLVER:
                    yield batch
                    batch, size = [], weights
                batch.append(n)
            yield batch

    def _outcomes(self, trials: Sequence[Trial]) -> list[Outcome]:
        examples, pairs = self.examples, [(trial.fold, trial.point) for trial in trials]
        kept, columns = self.selections.of(pairs), self.selections.columns(pairs)
        models, scope, width = self.fit(trials, columns), examples.scope, examples.data.x.shape[1]

        def held_out(places: list[int]) -> list[Outcome]:
            fold, outcomes = trials[places[0]].fold, []
            x = examples.data.x[fold.test]
            starts = examples.starts(fold.test) if examples.sequence else None
            for n in places:
                model, trial = models[n], trials[n]
                predicted = model.predict(x) if starts is None else model.decode(x, starts)
                weights = [] if fold.protocol == INNER else heaviest(model, examples.classes)
                to_be_cut = examples.data.multi_label and not trial.cut
                log_proba = None
                if to_be_cut or self.scorer.needs_probabilities:
                    log_proba = model.log_proba(x).astype(np.float32)
                padded = examples.padded(predicted)
                features = width if (own := columns[n]) is None else len(own)
                attributes = None if scope.attributes is None else scope.count(own, width)
                outcome = Outcome(
                    trial.C, kept[n], features, weights, padded, log_proba, attributes
                )
                if trial.point.learner.classifier.fits_sentences:
                    used = len(model.columns) if trial.point.counts_weights else features
                    outcome = replace(outcome, features=used, n_weights=model.size)
                outcomes.append(outcome)
            return outcomes

        by_fold = _places_by_fold(trials)
        done = map_jobs(held_out, [(places,) for places in by_fold], "Predicting")
        outcomes = dict(zip(chain(*by_fold), chain(*done), strict=True))
        return [outcomes[n] for n in range(len(trials))]


def _places_by_fold(trials: Sequence[Trial]) -> list[list[int]]:
    places: dict[int, list[int]] = {}
    for n, trial in enumerate(trials):
        places.setdefault(id(trial.fold), []).append(n)
    return list(places.values())


def _batches(by_fold: list[list[int]], count: int) -> list[list[int]]:
    """The places of the trials, in `count` batches of whole folds."""
    parts = np.array_split(np.arange(len(by_fold)), count) if by_fold else []
    return [[n for fold in part for n in by_fold[fold]] for part in parts]
