"""How good the default answer is: its scores beside scikit-learn's, and whether its claims hold."""

from benchmarks.quality import claims, discoveries, keywords, scores, stepwise, word_classes

HEADERS = (
    scores.HEADER,
    scores.METHODS_HEADER,
    claims.HEADER,
    claims.METRICS_HEADER,
    discoveries.HEADER,
    keywords.HEADER,
    keywords.POWER_HEADER,
    discoveries.TIMES_HEADER,
    stepwise.HEADER,
    stepwise.ABESS_HEADER,
    stepwise.TIMES_HEADER,
    stepwise.ATTRIBUTES_HEADER,
    word_classes.BOOKS_HEADER,
    word_classes.HUNGARIAN_HEADER,
)
