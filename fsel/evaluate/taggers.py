"""Fitting a tagger: the token classifier, the transitions, and lambda on held-out sentences."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from fsel.evaluate import folds, learners
from fsel.evaluate.examples import Examples
from fsel.evaluate.learners import Job
from fsel.evaluate.metrics import Scorer
from fsel.linguistics.chunks import ChunkLabels, sentence_starts
from fsel.models.counts import class_counts
from fsel.models.linear import LinearModel
from fsel.models.tagger import Tagger, transitions
from fsel.runtime.errors import FselError
from fsel.spec.options import Learner

LAMBDAS = (0.3, 0.2, 0.4, 0.1, 0.5, 0.0, 0.7, 1.0)  # ties go to the earlier
TUNING_FOLDS = 8  # lambda is tuned on one of so many parts of the training sentences


def starts(examples: Examples, rows: np.ndarray) -> np.ndarray:
    return sentence_starts(examples.units(grouped=False)[rows])


def fit(examples: Examples, scorer: Scorer, jobs: Sequence[Job], learner: Learner) -> list[Tagger]:
    history = _history(examples)
    allowed = np.ones((len(examples.classes) + 1,) * 2, bool)
    allowed = ChunkLabels(examples.classes).allowed() if examples.sequence == "chunk" else allowed
    weight = learner.lambda_
    if learner.model == "hmm":
        history, weight = np.full_like(history, -1), 1.0 if weight is None else weight
    elif any(text.startswith("label") for text in examples.dataset.recipe["templates"]):
        if learner.model not in ("logistic", "maxent") or learner.scheme == "ovo":
            raise FselError("History features need --model logistic, maxent or hmm, and no ovo.")
        weight = weight or 0.0  # the history already is a transition model
    can_tune = weight is None and all(starts(examples, rows).sum() > 1 for rows, _ in jobs)
    held = [folds.inner(examples, rows, False, TUNING_FOLDS)[0] for rows, _ in jobs if can_tune]
    every = [
        *jobs,
        *((fold.train, columns) for fold, (_, columns) in zip(held, jobs, strict=False)),
    ]
    models = (
        [_emissions(examples, *job) for job in every]
        if learner.model == "hmm"
        else learners.fit(examples, every, learner)
    )
    taggers = [
        Tagger(
            model,
            transitions(examples.y[rows], starts(examples, rows), len(examples.classes)),
            allowed,
            LAMBDAS[0] if weight is None else weight,
            history,
            learner.beam,
        )
        for model, (rows, _) in zip(models, every, strict=True)
    ]
    for n, fold in enumerate(held):
        taggers[n] = replace(
            taggers[n], weight=_best_weight(examples, scorer, taggers[len(jobs) + n], fold)
        )
    return taggers[: len(jobs)]


def _best_weight(examples: Examples, scorer: Scorer, tagger: Tagger, fold: folds.Fold) -> float:
    scores, first = tagger.scores(examples.data.x[fold.test]), starts(examples, fold.test)

    def score(weight: float) -> float:
        return scorer.score(scorer.tally(fold, replace(tagger, weight=weight).path(scores, first)))

    return max(LAMBDAS, key=score)


def _history(examples: Examples) -> np.ndarray:
    """For each two earlier labels, the columns that they switch on."""
    named = examples.dataset.features.with_row_index().filter(pl.col.name.str.starts_with("label["))
    column = dict(named.select("name", "index").iter_rows())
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


def _emissions(examples: Examples, rows: np.ndarray, columns: np.ndarray | None) -> LinearModel:
    """P(label | word) by counting. With lambda 1 that makes the tagger a bigram HMM.

    An unseen word is taken to be like the words seen once.
    """
    words = np.flatnonzero(examples.dataset.names.str.starts_with("form[0]=").to_numpy())
    words = words if columns is None else np.intersect1d(words, columns)
    [counts] = class_counts(examples.with_columns(words).data, [rows], sums=False)
    by_label, totals = counts[:-1].T, counts[-1]
    unseen = by_label[totals == 1].sum(axis=0) + examples.data.class_sizes(rows) / rows.sum() + 1e-9
    unseen /= unseen.sum()
    weights, intercept = np.log(by_label / unseen + 0.1), np.log(unseen)
    if len(unseen) == 2:
        weights, intercept = np.diff(weights), np.diff(intercept)
    return LinearModel(words, weights, intercept, "softmax", len(unseen), 0.0, 0.0, True)
