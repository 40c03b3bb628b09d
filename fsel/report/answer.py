"""A sweep's answer in words."""

from fsel.runtime.wording import so_many
from fsel.select.registry import ALL
from fsel.spec.results.runs import Answer, Rival, Setting, Swept

_HELD_OUT = ("test", "dev")


def sentences(run: Swept, answer: Answer) -> list[str]:
    """The verdict, then the figures behind it. The `train` command comes last."""
    return [*verdict(run, answer), *details(run, answer)]


def details(run: Swept, answer: Answer) -> list[str]:
    if answer.best is None:
        return []
    lines = [_figures(run, answer, answer.best), _aside(run, answer)]
    return [*filter(None, lines), f"To train that model: {answer.command}"]


def verdict(run: Swept, answer: Answer) -> list[str]:
    if answer.best is None:  # recorded by 0.2.0
        return [
            f"Answer, as an estimate: {_set(run, answer, answer.k)}. On {answer.held_out:,} rows that "
            f"took no part in that choice, {run.metric} is {answer.score:.2f}, against "
            f"{answer.full_score:.2f} with all features."
        ]
    own, within = (
        _set(run, answer, answer.k),
        f"within {so_many(answer.tolerance, 'point')} of the best",
    )
    if answer.confirmed and answer.method == ALL:
        return [f"Answer: keep {own}. No smaller set was shown to stay {within}."]
    if answer.confirmed:
        return [f"Answer: {own}, {within} with 90% confidence."]
    if run.protocol in _HELD_OUT:
        return [
            f"Not confirmed: the {run.protocol} split does not show that the answer stays {within}.",
            f"Answer, as the training rows' best estimate: {own}.",
        ]
    return [
        f"Not confirmed: the data does not show that any selection stays {within}.",
        f"Answer, as a best estimate: {own}.",
    ]


def _figures(run: Swept, answer: Answer, best: Rival) -> str:
    scores = f"That scores {run.metric} {answer.score:.2f}"
    if answer.loss:
        scores += f", {answer.loss:.2f} below {_set(run, best, best.k)}."
    else:
        scores += ", and nothing that was tried scores more."
    if not answer.loss_bound:
        return scores
    return f"{scores} A loss of up to {answer.loss_bound:.2f} cannot be ruled out."


def _set(run: Swept, setting: Setting, k: int) -> str:
    unit = run.full.unit
    if setting.method == ALL:
        return f"all {k:,} {unit}s" if k > 1 else f"the only {unit}"
    size = "" if setting.size in (f"k={k}", f"weights={k}") else f" at {setting.size}"
    return f"{so_many(k, unit)} by {setting.method}{size}"


def _aside(run: Swept, answer: Answer) -> str | None:
    """Why the table may show a smaller set within the tolerance."""
    if run.protocol in _HELD_OUT:
        return f"The set was chosen on the training rows, so that the {run.protocol} split could check it."
    smaller = [
        point
        for point in run.curve
        if point.count < answer.count and (point.loss or 0) <= answer.tolerance
    ]
    if not smaller:
        return None
    point = min(smaller, key=lambda point: (point.count, point.loss))
    return (
        f"Even {_set(run, point, round(point.count))} may do, but the loss of {point.loss:.2f} "
        f"could be as much as {point.loss_bound:.2f}."
    )
