"""A run's result as table rows and sentences, for the terminal and for reports alike."""

from collections.abc import Mapping, Sequence

from fsel.select.registry import ALL
from fsel.spec.results.runs import (
    BestSize,
    Compared,
    Evaluated,
    PointScore,
    Run,
    ScoredRun,
    Swept,
    Tuned,
)
from fsel.spec.results.scores import MEASURES, Details, Difference

Row = Mapping[str, object]  # from a column's heading to its cell
WIDEST_CONFUSION = 12  # classes
NO_LABEL = "(none)"  # of a multi-label row
TRUE_CLASS = "true \\ predicted"


def heading(run: Run) -> str:
    """One line on what was scored, and how."""
    classes = f"{len(run.classes)} classes"
    if run.positive:
        classes = f"{run.classes[1]} (positive) against {run.classes[0]}"
    about = f"{run.dataset}: {run.instances:,} instances, {run.columns:,} features, {classes}"
    return f"{about}; {_protocol(run)}" if isinstance(run, ScoredRun) else about


def _protocol(run: ScoredRun) -> str:
    if isinstance(run, Tuned):
        return f"tuned by {run.folds} folds, then scored on {run.held_out:,} held-out rows"
    return {
        "random": f"{run.folds}-fold cross-validation",
        "grouped": f"{run.folds}-fold cross-validation by group",
        "forward": f"forward validation on {run.folds} periods, each trained on earlier rows",
        "test": "scored on the test split",
        "dev": "scored on the dev split, as there is no test split",
        "samples": f"trained on {run.folds} disjoint samples",
    }[run.protocol]


def difference(paired: Difference) -> str:
    return f"{paired.difference:+.2f} [{paired.low:+.2f}, {paired.high:+.2f}]"


def baseline(run: ScoredRun) -> str | None:
    if run.baseline is None:
        return None
    return f"Always giving the commonest label would score {run.metric} {run.baseline:.2f}."


def scores(point: PointScore, metric: str) -> Row:
    """The run's metric is among them, by its name."""
    row: dict[str, object] = {
        **_size(point),
        **{m: point[m] for m in (*MEASURES, metric)},
    }
    if point.spread is not None:
        row["sd"] = point.spread
    return row | _grouped(point, metric) | _C(point)


def _size(point: PointScore) -> dict[str, object]:
    """In what k counts, in features, and for a CRF in weights."""
    weights = {} if point.n_weights is None else {"weights": round(point.n_weights)}
    return {f"{point.unit}s": round(point.count), "features": round(point.features), **weights}


def _grouped(point: PointScore, metric: str) -> dict[str, object]:
    return {f"grouped {metric}": point.grouped[metric]} if point.grouped else {}


def _C(point: PointScore) -> dict[str, object]:
    return {} if point.refit_C is None else {"refit C": f"{point.refit_C:g}"}


def evaluated(run: Evaluated) -> list[Row]:
    return [{"model": run.model, "method": run.method, **scores(run, run.metric)}]


def swept(run: Swept) -> list[Row]:
    def cells(point: PointScore, loss: float | None, bound: float | None) -> Row:
        row: dict[str, object] = {
            "method": point.method,
            "size": None if point.method == ALL else point.size,
            **_size(point),
            run.metric: point[run.metric],
            "95% interval": f"{point.low:.2f} to {point.high:.2f}",
            **_grouped(point, run.metric),
            **({} if loss is None else {"loss": loss, "at most": bound}),
            **({} if point.overlap is None else {"stable": point.overlap}),
            **_C(point),
        }
        if not (answer := run.answer):
            return row
        note = "answer" if answer.confirmed else "answer, not confirmed"
        return row | {
            "note": note if (answer.method, answer.size) == (point.method, point.size) else None
        }

    rows = [cells(point, point.loss, point.loss_bound) for point in run.curve]
    return [*rows, cells(run.full, run.full_loss, run.full_loss_bound)]


def swept_legend(run: Swept) -> list[str]:
    legend = ["loss: points below the best; at most: the loss's bound, with 90% confidence."]
    if any(point.overlap is not None for point in run.curve):
        legend.append("stable: the share of their features that two folds have in common.")
    if run.full.counts_weights:
        legend.append("weights: those that are not zero; features: those that have one.")
    elif run.full.features < run.columns:
        legend.append("all: without the features that --min-count or a list leaves out.")
    return legend if run.full_loss is not None else []


def clear_differences(run: Swept) -> list[Row]:
    return [
        {
            "size": each.size,
            "methods": f"{each.method} - {each.other}",
            "difference [95%]": difference(each),
        }
        for each in run.comparisons
        if each.p < 0.05
    ]


def compared(run: Compared) -> list[Row]:
    return [
        {
            "model": each.model,
            **scores(each, run.metric),
            "micro-f1": each.micro.f1,
            "macro-f1": each.macro.f1,
            "against best [95%]": difference(each.versus_best),
            "p": f"{each.versus_best.p:.3f}",
        }
        for each in run.models
    ]


def tuned(run: Tuned) -> list[Row]:
    def cells(best: BestSize, prefix: str) -> Row:
        return {
            f"{prefix}size": best.size,
            f"{prefix}features": round(best.features),
            f"{prefix}{run.metric} dev": best.development,
            f"{prefix}held out": best[run.metric],
        }

    return [
        {
            "method": each.method,
            **cells(each, ""),
            **(cells(each.grouped, "grouped: ") if each.grouped else {}),
        }
        for each in run.methods
    ]


def by_class(details: Details) -> list[Row]:
    averages = [
        {"class": f"({name})", "precision": each.precision, "recall": each.recall, "f1": each.f1}
        for name, each in (("micro", details.micro), ("macro", details.macro))
    ]
    return [*details.per_class, *averages]


def confusion(classes: Sequence[str], matrix: Sequence[Sequence[int]]) -> list[Row]:
    return [
        {TRUE_CLASS: name, **dict(zip(classes, row, strict=True))}
        for name, row in zip(classes, matrix, strict=True)
    ]
