"""Fitting a tagger: a CRF; or a token classifier, transitions, and lambda on held-out sentences."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from fsel.evaluate import learners
from fsel.evaluate.examples import Examples
from fsel.evaluate.folds import Fold
from fsel.evaluate.metrics import Scorer
from fsel.evaluate.points import Learner
from fsel.linguistics.chunks import ChunkLabels
from fsel.models.crf.corpus import Corpus, outputs_for
from fsel.models.tagger import Tagger, transitions
from fsel.models.training import Job
from fsel.runtime.errors import FselError
from fsel.spec.recipes import SequenceRecipe

LAMBDAS = (0.3, 0.2, 0.4, 0.1, 0.5, 0.0, 0.7, 1.0)  # ties go to the earlier
TUNING_FOLDS = 8  # lambda is tuned on one of so many parts of the training sentences


def fit(
    examples: Examples, scorer: Scorer, jobs: Sequence[Job[Fold]], learner: Learner
) -> list[Any]:
    """For each job, a model that can `decode` sentences."""
    allowed = np.ones((len(examples.classes) + 1,) * 2, bool)
    if examples.dataset.recipe.has_chunks:
        allowed = ChunkLabels(examples.classes).allowed()
    if not learner.classifier.fits_sentences:
        return _by_token(examples, scorer, jobs, learner, allowed)
    corpus = Corpus(
        examples.data,
        examples.starts(np.ones(len(examples.y), bool)),
        jobs[0].rows.units.ids,
        _history_columns(examples)["index"].to_numpy(),
        outputs_for(examples.classes, examples.dataset.recipe.has_chunks),
        allowed,
        examples.seed,
    )
    return learner.classifier.load()(corpus, jobs, learner.options)


def _by_token(
    examples: Examples,
    scorer: Scorer,
    jobs: Sequence[Job[Fold]],
    learner: Learner,
    allowed: np.ndarray,
) -> list[Tagger]:
    history, weight = _history(examples), _fixed_weight(examples, learner)
    if learner.classifier.transition_weight is not None:
        history = np.full_like(history, -1)
    tuning = []
    if weight is None and all(job.rows.can_split for job in jobs):
        tuning = [replace(j, rows=j.rows.for_tuning(examples.data, TUNING_FOLDS)[0]) for j in jobs]
    every = [*jobs, *tuning]
    taggers = [
        Tagger(
            model,
            transitions(
                examples.y[job.rows.train], examples.starts(job.rows.train), len(examples.classes)
            ),
            allowed,
            LAMBDAS[0] if weight is None else weight,
            history,
            learner.decoding.beam,
        )
        for model, job in zip(learners.fit(examples, every, learner), every, strict=True)
    ]
    for n, job in enumerate(tuning):
        best = _best_weight(examples, scorer, taggers[len(jobs) + n], job.rows)
        taggers[n] = replace(taggers[n], weight=best)
    return taggers[: len(jobs)]


def _fixed_weight(examples: Examples, learner: Learner) -> float | None:
    """The weight of the transitions, or None if it is to be tuned."""
    classifier, given = learner.classifier, learner.decoding.lambda_
    if classifier.transition_weight is not None:
        return classifier.transition_weight if given is None else given
    if not SequenceRecipe.from_json(examples.dataset.recipe).has_history:
        return given
    if not classifier.takes_history(learner.options):
        raise FselError(
            f"History features need a linear model with a score for each label, which this "
            f"{learner.name} is not. Give another --model, or build the dataset without --history."
        )
    return given or 0.0  # the history already is a transition model


def _best_weight(examples: Examples, scorer: Scorer, tagger: Tagger, fold: Fold) -> float:
    scores, starts = tagger.scores(examples.data.x[fold.test]), examples.starts(fold.test)

    def score(weight: float) -> float:
        predicted = replace(tagger, weight=weight).path(scores, starts)
        return float(scorer.value(scorer.tally(fold.test, predicted)[0]))

    return max(LAMBDAS, key=score)


def _history_columns(examples: Examples) -> pl.DataFrame:
    """The `name` and `index` of each column that holds the true labels of earlier tokens."""
    columns = examples.dataset.features.select("name").with_row_index()
    return columns.filter(pl.col.name.str.starts_with("label["))


def _history(examples: Examples) -> np.ndarray:
    """For each two earlier labels, the columns that they switch on."""
    column = dict(_history_columns(examples).select("name", "index").iter_rows())
    if not column:
        return np.full((len(examples.classes) + 1, len(examples.classes) + 1, 2), -1)
    labels = [*(name.replace(" ", "\xa0") for name in examples.classes), "<S>"]
    return np.array(
        [
            [
                (column.get(f"label[-1]={b}", -1), column.get(f"label[-2]|label[-1]={a} {b}", -1))
                for b in labels
            ]
            for a in labels
        ]
    )
