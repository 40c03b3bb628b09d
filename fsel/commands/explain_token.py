"""`explain prediction` for a chunker or tagger: the label that a token got, in its sentence.

One label can seldom change alone. So the rival is the best labelling of the whole sentence that
gives the token another label, and the margin is split among all that differs between the two.
"""

from typing import Any

import numpy as np
import polars as pl
import scipy.sparse as sp

from fsel.commands.margins import additions, check_row, direction
from fsel.features import tagging
from fsel.features.task import NewInput
from fsel.models.file import Model
from fsel.models.registry import CLASSIFIERS
from fsel.runtime.wording import so_many
from fsel.spec.recipes import SequenceRecipe
from fsel.spec.results.showing import PredictionExplanation

CONTEXT = 5  # tokens shown on each side of those whose labels differ
_BANNED = -1e9  # added to a label's score
_ROUNDING = 1e-3


def explain_token(
    model: Model[SequenceRecipe], new: NewInput, row: int, top: int
) -> PredictionExplanation:
    _, tokens = next(tagging.read_tokens(model, new))
    check_row(row, len(tokens))
    in_sentence = tokens["sentence"] == tokens["sentence"][row - 1]
    tokens, at = tokens.filter(in_sentence), int(in_sentence.head(row - 1).sum())
    tagger, x = model.classifier, tagging.cells_of(model, tokens)
    written = np.array(tagging.written_labels(model))
    scores, starts = tagger.scores(x), np.arange(len(tokens)) == 0
    given = tagger.path(scores, starts)
    banned = scores.copy()
    banned[at, np.flatnonzero(written == written[given[at]])] += _BANNED
    other = tagger.path(banned, starts)
    name, label, rival = tokens["form"][at], str(written[given[at]]), str(written[other[at]])
    if label == rival or not tagger.allowed[_steps(tagger, other)].all():
        summary = f"{name[:60]!r}: {label}, the only label that the model allows there."
        return PredictionExplanation(
            summary=summary, label=label, runner_up=label, margin=0.0, intercept=0.0, features=[]
        )

    by_token = tagger.token_scores(scores, given) - tagger.token_scores(scores, other)
    moves = tagger.moves[_steps(tagger, given)].sum() - tagger.moves[_steps(tagger, other)].sum()
    weights, bias, of_history = _weights(model, at, given, other)
    features = additions(model.names, _cells(x, at), weights)
    # After pruning, a feature has weights for only a few labels.
    features = features.filter(pl.col.weight != 0)
    parts = {
        f"its {so_many(len(features), 'feature')}": float(features["adds"].sum()),
        "the intercept": bias,
        "the transitions": float(moves + of_history),
        "the other tokens": float(by_token.sum() - by_token[at]),
    }
    margin = float(by_token.sum() + moves)
    rescaling = margin - sum(parts.values())
    parts["turning scores into probabilities"] = rescaling if abs(rescaling) > _ROUNDING else 0.0
    chances = tagging.tagged(model, tokens).get_column("probability", default=None)
    chance = None if chances is None else chances[at]
    shares = ", ".join(f"{value:.2f} from {part}" for part, value in parts.items() if value)
    return PredictionExplanation(
        summary=(
            f"{name[:60]!r}: {label}{'' if chance is None else f' ({chance:.3f})'}. The sentence "
            f"scores {margin:.2f} more than its best labelling with {rival} there{shares and ': '}{shares}."
        ),
        label=label,
        runner_up=rival,
        margin=margin,
        intercept=bias,
        transitions=parts["the transitions"],
        other_tokens=parts["the other tokens"],
        rescaling=parts["turning scores into probabilities"],
        probability=chance,
        sentence=_in_context(tokens["form"], at, written, given, other, by_token).to_dicts(),
        features=features.head(top).to_dicts(),
    )


def _steps(tagger: Any, path: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The transitions of a path, from the sentence's boundary and back to it."""
    closed = np.pad(path, 1, constant_values=len(tagger.allowed) - 1)
    return closed[:-1], closed[1:]


def _cells(x: sp.csr_array, row: int) -> np.ndarray:
    return x[[row]].toarray()[0].astype(float)


def _weights(
    model: Model[SequenceRecipe], at: int, given: np.ndarray, other: np.ndarray
) -> tuple[np.ndarray, float, float]:
    """For the token's label over its rival: the weights, the intercept, and the history's part."""
    tagger, label, rival = model.classifier, given[at], other[at]
    if CLASSIFIERS[model.about.model].fits_sentences:
        weights = np.zeros(len(model.names))
        weights[tagger.columns] = tagger.by_label[:, label] - tagger.by_label[:, rival]
        return weights, 0.0, 0.0
    weights, bias = direction(model, tagger.inner, model.classes[label], model.classes[rival])
    if not tagger.has_history:
        return weights, bias, 0.0
    return (
        weights,
        bias,
        tagger.history_gains(given)[at, label] - tagger.history_gains(other)[at, rival],
    )


def _in_context(
    forms: pl.Series,
    at: int,
    written: np.ndarray,
    given: np.ndarray,
    other: np.ndarray,
    by_token: np.ndarray,
) -> pl.DataFrame:
    """The two labellings side by side, around the tokens where they differ."""
    differs = np.flatnonzero(given != other)
    table = pl.DataFrame(
        {
            "token": forms,
            "label": written[given],
            "runner_up": np.where(written[given] != written[other], written[other], ""),
            "adds": np.where(by_token != 0, by_token, np.nan),
            "explained": np.where(np.arange(len(forms)) == at, "<", ""),
        },
        nan_to_null=True,
    )
    return table[max(differs[0] - CONTEXT, 0) : differs[-1] + CONTEXT + 1]
