"""A run's result as table rows and sentences, for the terminal and for reports alike."""

from collections.abc import Mapping, Sequence

from fsel.select.registry import ALL
from fsel.spec.results.runs import (
    Answer,
    BestSize,
    Compared,
    Evaluated,
    KeptFeature,
    PointScore,
    Run,
    ScoredRun,
    Swept,
    Tuned,
)
from fsel.spec.results.scores import MEASURES, Details, Difference

Row = Mapping[str, object]  # from a column's heading to its cell
WIDEST_CONFUSION = 12  # classes
NAMED_COPIES = 2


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


def answer(run: Swept, found: Answer) -> str:
    within = f"within {found.tolerance:g} {'point' if found.tolerance == 1 else 'points'}"
    if found.method == ALL:
        return f"Answer: none of these sets stays {within} of all features. Try larger sizes."
    text = (
        f"Answer: {found.k:,} of {run.columns:,} features, by {found.method} at "
        f"{found.size}: the smallest set {within} of all.\nOn {found.held_out:,} rows that "
        f"took no part in that choice, {run.metric} is {found.score:.2f} against "
        f"{found.full_score:.2f}: {difference(found.versus_full)}."
    )
    if found.full_score - found.score > found.tolerance:
        text += " That misses the tolerance, so a larger size is safer."
    return text


def features(ranked: Sequence[KeptFeature]) -> list[Row]:
    def copies(feature: KeptFeature) -> Row:
        named = "  ".join(feature.copies[:NAMED_COPIES])
        if feature.n_copies > NAMED_COPIES:
            named += f"  and {feature.n_copies - NAMED_COPIES:,} more"
        return {"equal to": named} if named else {}

    return [
        {"rank": rank, "score": feature.score, "feature": feature.name, **copies(feature)}
        for rank, feature in enumerate(ranked, 1)
    ]


def scores(point: PointScore, metric: str) -> Row:
    row = {"features": round(point.features), **{m: point[m] for m in MEASURES}}
    if point.spread is not None:
        row["sd"] = point.spread
    if point.grouped:
        row[f"grouped {metric}"] = point.grouped[metric]
    return row


def evaluated(run: Evaluated) -> list[Row]:
    return [{"model": run.model, "method": run.method, **scores(run, run.metric)}]


def swept(run: Swept) -> list[Row]:
    rows: list[Row] = [
        {
            "method": point.method,
            "size": point.size,
            **scores(point, run.metric),
            **({} if point.overlap is None else {"stable": point.overlap}),
            "against all [95%]": difference(point.versus_full),
        }
        for point in run.curve
    ]
    return [*rows, {"method": ALL, **scores(run.full, run.metric)}]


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
            "micro f1": each.micro.f1,
            "macro f1": each.macro.f1,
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
        {"true \\ predicted": name, **dict(zip(classes, row, strict=True))}
        for name, row in zip(classes, matrix, strict=True)
    ]
