"""What each column of a run's tables means."""

import re
from collections.abc import Iterable

_METRICS = {
    "accuracy": "The percentage of held-out rows that got the right label.",
    "precision": "Of the rows that were given a class, the percentage that have it.",
    "recall": "Of the rows that have a class, the percentage that were given it.",
    "f1": "The harmonic mean of precision and recall. Chunks count only if they are exactly right.",
    "micro-f1": "F from the counts of all classes together.",
    "macro-f1": "The mean of the classes' F, so that a rare class counts as much as a common one.",
    "balanced-accuracy": "The mean of the classes' recall.",
    "auc": "The chance, in percent, that a row of a class is ranked above a row of another.",
}
_MEANINGS = _METRICS | {
    "model": "The classifier.",
    "method": 'How the features were selected. "all" keeps all that --min-count and any lists allow.',
    "size": "What the method was asked for: k is a number to keep.",
    "features": "How many features there are; over folds, the mean.",
    "attributes": "How many whole table columns, templates or diagnostic words were kept.",
    "weights": "How many of the model's weights are not zero.",
    "95% interval": "Where the score on new rows of this kind lies, with 95% confidence.",
    "sd": "The standard deviation of the score across the folds.",
    "loss": "Points below the best score in this table.",
    "at most": "The largest loss that the data leaves open, with 90% confidence.",
    "stable": "The share of their features that two folds have in common.",
    "refit C": "The classifier's C. A larger one fits the training rows more closely.",
    "note": "Marks the smallest set within the tolerance, and whether the data confirms that.",
    "methods": "The first method's score minus the second's, on the same rows.",
    "difference [95%]": "That difference in points, with its 95% interval.",
    "against best [95%]": "This score minus the best, on the same rows, with its 95% interval.",
    "p": "The chance of so large a difference if there were none in truth.",
    "held out": "The score on rows that took no part in tuning.",
    "class": "The label. (micro) pools all classes' counts, and (macro) averages their scores.",
    "support": "How many held-out rows have the class.",
    "found": "How many were given it.",
    "rank": "Its place in the method's order.",
    "score": "The method's own measure of merit. Larger is better.",
    "feature": "The feature's name.",
    "attribute": "A table column, template or diagnostic word, with all its features.",
    "speaks": "The class that the feature says most about, and whether it is for or against it.",
    "rows": "How many rows this is true of; for a feature, training rows that have it.",
    "effect [95%]": "The feature's own log odds ratio with that class. The interval allows for the selection.",
    "example": "A training row that bears the feature out.",
    "chosen": "In what share of random halves of the rows it was chosen again.",
    "stand-ins": "Features that were not kept and go with this one, with their correlations.",
    "equal to": "Features that equal this one on every training row.",
    "loss [95%]": "Points that the other attributes lose without it, on folds of the rows that chose them.",
    "chosen in folds": "How many folds selected the feature.",
    "mean rank": "Its mean place in those folds.",
    "weight": "Its largest weight in the model, averaged over the folds.",
    "true": "The class that the rows have.",
    "predicted": "The class that they were given.",
    "for example": "The names of some of those rows.",
}


def legend(headings: Iterable[str]) -> dict[str, str]:
    """For those that have a meaning here."""
    return {heading: text for heading in headings if (text := _meaning(heading))}


def _meaning(heading: str) -> str | None:
    if found := re.fullmatch("grouped:? (.*)", heading):
        plain = _meaning(found[1])
        return plain and f"{plain} Here whole groups are held out."
    if heading.endswith(" dev") and heading.removesuffix(" dev") in _METRICS:
        return "The score in tuning, at the best size. Choosing that size flatters it a little."
    return _MEANINGS.get(heading)
