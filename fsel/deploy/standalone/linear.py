"""From an input's features to its label: weighting, scores and probabilities."""

import math
from collections.abc import Callable, Iterable, Mapping
from itertools import combinations
from operator import mul

from fsel.models.linear import CERTAIN


class LinearClassifier:
    """Applies a model's `data`. `cells_of` gives the value of each feature that an input has."""

    def __init__(self, data: dict, cells_of: Callable[..., Mapping[str, float]]) -> None:
        self.data, self.cells_of = data, cells_of
        self.classes: list[str] = data["classes"]
        self.scheme: str = data["scheme"]

    def predict(self, inputs: Iterable) -> list:
        """The label of each input; or in a multi-label model, the list of its labels."""
        return [self._label(self._scores(each)) for each in _several(inputs)]

    def predict_proba(self, inputs: Iterable) -> list[list[float]]:
        """For each input, the probability of each class, in the order of `classes`."""
        logs = (self._log_proba(self._scores(each)) for each in _several(inputs))
        return [list(map(math.exp, row)) for row in logs]

    def _scores(self, one: object) -> list[float]:
        """A score for each intercept."""
        find, weighting = self.data["features"].get, self.data["weighting"]
        values, weights = [], []
        for name, cell in self.cells_of(one).items():
            if cell and (feature := find(name)):
                values.append(_weighted(cell, feature, weighting))
                weights.append(feature["weights"])
        if not values:
            return self.data["intercepts"]
        if self.data["presence"]:
            values = [float(value != 0) for value in values]
        elif weighting in ("tfidf", "relevance"):
            length = math.hypot(*values) or 1.0
            values = [value / length for value in values]
        columns = zip(self.data["intercepts"], zip(*weights, strict=True), strict=True)
        return [sum(map(mul, values, column)) + intercept for intercept, column in columns]

    def _label(self, scores: list[float]) -> str | list[str]:
        if self.scheme == "binary":
            return self.classes[scores[0] > 0]
        if self.scheme == "multi-label":
            logs, least = self._log_proba(scores), math.log(self.data["threshold"])
            passing = [name for name, log in zip(self.classes, logs, strict=True) if log > least]
            if passing or not self.data["at_least_one"]:
                return passing
            return [self.classes[logs.index(max(logs))]]
        merits: list = self._votes(scores) if self.scheme == "ovo" else scores
        return self.classes[merits.index(max(merits))]

    def _votes(self, scores: list[float]) -> list[tuple[int, float]]:
        """Each class's wins against the others, and its summed margins to break a tie."""
        wins, margins = [0] * len(self.classes), [0.0] * len(self.classes)
        duels = zip(self._pairs(), scores, self.data["intercepts"], strict=True)
        for (first, second), score, intercept in duels:
            wins[second if score > 0 else first] += 1
            if abs(intercept) < CERTAIN:
                margins[first] -= score
                margins[second] += score
        return list(zip(wins, margins, strict=True))

    def _log_proba(self, scores: list[float]) -> list[float]:
        if self.scheme == "binary":
            scores = [-scores[0], scores[0]]
        if self.scheme == "ovo":  # 1 / P(class) is 1 plus the odds of each rival against it
            log_odds = [[0.0] for _ in self.classes]
            for (first, second), score in zip(self._pairs(), scores, strict=True):
                log_odds[first].append(score)
                log_odds[second].append(-score)
            scores = [-_log_sum_exp(each) for each in log_odds]
        elif self.scheme != "softmax":  # the logarithm of the sigmoid
            scores = [min(score, 0) - math.log1p(math.exp(-abs(score))) for score in scores]
        if self.scheme == "multi-label":
            return scores
        total = _log_sum_exp(scores)
        return [score - total for score in scores]

    def _pairs(self) -> Iterable[tuple[int, int]]:
        return combinations(range(len(self.classes)), 2)


def _several(inputs: Iterable) -> Iterable:
    """One text or row on its own counts as a list of one."""
    if hasattr(inputs, "columns"):  # going through it would give its columns
        raise TypeError("Give a list of texts, or of rows as dicts, and not a data frame.")
    return [inputs] if isinstance(inputs, str | Mapping) else inputs


def _weighted(cell: float, feature: dict, weighting: str | None) -> float:
    if weighting is None:
        return cell
    if weighting == "relevance":
        return (1 + math.log(cell)) * feature["factor"]
    if weighting == "tfidf":
        return cell * feature["factor"]
    scaled = (cell - feature["shift"]) * feature["factor"]
    return scaled if weighting == "scale" else float(scaled > 0 or feature["factor"] == 0)


def _log_sum_exp(logs: list[float]) -> float:
    largest = max(logs)
    return largest + math.log(sum(math.exp(log - largest) for log in logs))
