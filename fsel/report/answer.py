"""A sweep's answer in words."""

from fsel.select.registry import ALL
from fsel.spec.results.runs import Answer, Setting, Swept

_HELD_OUT = ("test", "dev")


def sentences(run: Swept, answer: Answer) -> list[str]:
    """The verdict, then the figures behind it. The `train` command comes last."""
    points = f"{answer.tolerance:g} {'point' if answer.tolerance == 1 else 'points'}"
    if answer.best is None:
        return [f"Answer: {_set(answer, answer.k)}. fsel 0.2.0 did not test that it is enough."]
    own, within = _set(answer, answer.k), f"within {points} of the best"
    if answer.method == ALL:
        verdict = f"Answer: keep {own}. No smaller set was found to stay {within}."
    elif answer.confirmed:
        verdict = f"Answer: {own} stay {within}, with 90% confidence."
    elif run.protocol in _HELD_OUT:
        verdict = (
            f"Not confirmed: the {run.protocol} split does not show that the set below stays "
            f"{within}.\nAnswer, as a best estimate: {own}."
        )
    else:
        verdict = (
            f"Not confirmed: these {answer.held_out:,} rows do not show that any smaller set stays "
            f"{within}.\nAnswer, as a best estimate: {own}."
        )
    against = f"against {answer.best.score:.2f} for {_set(answer.best, answer.best.k)}"
    if (answer.best.method, answer.best.size) == (answer.method, answer.size):
        against = "the best of all that were tried"
    figures = (
        f"Their {run.metric} is {answer.score:.2f}, {against}. The loss is {answer.loss:.2f}, and "
        f"up to {answer.loss_bound:.2f} cannot be ruled out."
    )
    lines = [*verdict.split("\n"), figures, _aside(run, answer)]
    return [*filter(None, lines), f"To train that model: {answer.command}"]


def _set(setting: Setting, k: int) -> str:
    if setting.method == ALL:
        return f"all {k:,} features"
    size = "" if setting.size == f"k={k}" else f" at {setting.size}"
    return f"{k:,} {'feature' if k == 1 else 'features'} by {setting.method}{size}"


def _aside(run: Swept, answer: Answer) -> str | None:
    """Why the table may show a smaller set within the tolerance."""
    if run.protocol in _HELD_OUT:
        return f"The set was chosen on the training rows, so that the {run.protocol} split could check it."
    smaller = [
        point
        for point in run.curve
        if point.features < answer.features and (point.loss or 0) <= answer.tolerance
    ]
    if not smaller:
        return None
    point = min(smaller, key=lambda point: (point.features, point.loss))
    return (
        f"Even {_set(point, round(point.features))} may do, but their loss of {point.loss:.2f} "
        f"could be as much as {point.loss_bound:.2f}."
    )
