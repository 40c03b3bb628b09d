"""A run's summary as table rows and sentences, for the terminal and for reports alike."""

from collections.abc import Mapping, Sequence
from typing import Any

from fsel.spec.options import MEASURES

Summary = Mapping[str, Any]
Rows = list[dict[str, Any]]
WIDEST_CONFUSION = 12  # classes


def heading(run: Summary) -> str:
    """One line on what was scored, and how."""
    folds = run.get("folds")
    how = {
        "random": f"{folds}-fold cross-validation",
        "grouped": f"{folds}-fold cross-validation by group",
        "tuned": f"tuned by {folds} folds, then scored on {run.get('held_out', 0):,} held-out rows",
        "test": "scored on the test split",
        "samples": f"trained on {folds} disjoint samples",
    }.get(run.get("protocol", ""))
    classes = f"{len(run['classes'])} classes"
    if run["positive"]:
        classes = f"{run['classes'][1]} (positive) against {run['classes'][0]}"
    about = f"{run['dataset']}: {run['instances']:,} instances, {run['columns']:,} features"
    return f"{about}, {classes}" + (f"; {how}" if how else "")


def difference(paired: Summary) -> str:
    return f"{paired['difference']:+.2f} [{paired['low']:+.2f}, {paired['high']:+.2f}]"


def answer(run: Summary) -> str:
    found = run["answer"]
    within = f"within {found['tolerance']:g} point{'s' * (found['tolerance'] != 1)}"
    if found["method"] == "all":
        return f"Answer: none of these sets stays {within} of all features. Try larger sizes."
    missed = found["full_score"] - found["score"] > found["tolerance"]
    doubt = " That misses the tolerance, so a larger size is safer." * missed
    return (
        f"Answer: {found['k']:,} of {run['columns']:,} features, by {found['method']} at "
        f"{found['size']}: the smallest set {within} of all.\nOn {found['held_out']:,} rows that "
        f"took no part in that choice, {run['metric']} is {found['score']:.2f} against "
        f"{found['full_score']:.2f}: {difference(found['versus_full'])}.{doubt}"
    )


def features(ranked: Sequence[Summary]) -> Rows:
    def copies(feature: Summary) -> Summary:
        more = feature["n_copies"] - 2
        named = "  ".join(feature["copies"][:2]) + f"  and {more:,} more" * (more > 0)
        return {"equal to": named} if named else {}

    return [
        {"rank": n, "score": f["score"], "feature": f["name"], **copies(f)}
        for n, f in enumerate(ranked, 1)
    ]


def scores(point: Summary, metric: str) -> dict[str, Any]:
    row = {"features": round(point["features"]), **{m: point[m] for m in MEASURES}}
    if point["spread"] is not None:
        row["sd"] = point["spread"]
    if "grouped" in point:
        row[f"grouped {metric}"] = point["grouped"][metric]
    return row


def evaluated(run: Summary) -> Rows:
    return [{"model": run["model"], "method": run["method"], **scores(run, run["metric"])}]


def swept(run: Summary) -> Rows:
    rows = [
        {"method": point["method"], "size": point["size"], **scores(point, run["metric"])}
        | ({"stable": point["stability"]} if point["stability"] is not None else {})
        | {"against all [95%]": difference(point["versus_full"])}
        for point in run["points"]
    ]
    return [*rows, {"method": "all", **scores(run["full"], run["metric"])}]


def clear_differences(run: Summary) -> Rows:
    return [
        {
            "size": c["size"],
            "methods": f"{c['method']} - {c['other']}",
            "difference [95%]": difference(c),
        }
        for c in run["comparisons"]
        if c["p"] < 0.05
    ]


def compared(run: Summary) -> Rows:
    return [
        {"model": each["model"], **scores(each, run["metric"])}
        | {f"{average} f1": each[average]["f1"] for average in ("micro", "macro")}
        | {
            "against best [95%]": difference(each["versus_best"]),
            "p": f"{each['versus_best']['p']:.3f}",
        }
        for each in run["models"]
    ]


def tuned(run: Summary) -> Rows:
    def cells(row: Summary, prefix: str) -> Summary:
        shown = {"size": row["size"], "features": round(row["features"])}
        shown |= {f"{run['metric']} dev": row["development"], "held out": row[run["metric"]]}
        return {prefix + key: value for key, value in shown.items()}

    return [
        {"method": row["method"], **cells(row, "")}
        | dict(cells(row["grouped"], "grouped: ") if "grouped" in row else {})
        for row in run["methods"]
    ]


def by_class(point: Summary) -> Rows:
    averages = [
        {"class": f"({a})", **{m: point[a][m] for m in MEASURES[1:]}} for a in ("micro", "macro")
    ]
    return [*point["per_class"], *averages]


def confusion(classes: Sequence[str], point: Summary) -> Rows:
    return [
        {"true \\ predicted": name, **dict(zip(classes, row, strict=True))}
        for name, row in zip(classes, point.get("confusion", ()), strict=False)
    ]
