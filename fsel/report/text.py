"""Results in words and plain tables, for the terminal."""

import re
import shlex
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

Summary = Mapping[str, Any]
MEASURES = ("accuracy", "precision", "recall", "f1")

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def table(rows: Sequence[Summary], digits: str = ".6g") -> str:
    """Aligned columns. Text shows as typed, but for control characters, which show escaped."""
    if not rows:
        return "(no rows)"
    columns = []
    for name in dict.fromkeys(key for row in rows for key in row):
        values = [row.get(name) for row in rows]
        cells = [safe(name), *(_cell(value, digits) for value in values)]
        widths = list(map(_width, cells))
        right = all(isinstance(v, int | float | None) and not isinstance(v, bool) for v in values)
        gaps = (" " * (most - width) for most in [max(widths)] for width in widths)
        columns.append([g + c if right else c + g for c, g in zip(cells, gaps, strict=True)])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def safe(text: str) -> str:
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def _cell(value: Any, digits: str) -> str:
    if value is None:
        return ""
    return format(value, digits) if isinstance(value, float) else safe(str(value))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(c) in "WF" for c in text)
    return len(text) + wide - sum(bool(unicodedata.combining(c)) for c in text)


def _counts(counts: Summary, most: int = 12) -> str:
    shown = [
        f"{n:,} {safe(what.replace('_', ' ') if what.islower() else what)}"
        for what, n in counts.items()
    ]
    return ", ".join(shown[:most] + [f"and {len(shown) - most} more"] * (len(shown) > most))


def _numbers(facts: Summary, but: Iterable[str] = ()) -> Summary:
    return {k: v for k, v in facts.items() if type(v) is int and k not in but}


def _lines(*lines: object) -> str:
    return "\n".join(str(line) for line in lines if line or line == "")


def ingested(report: Summary) -> str:
    dropped = f"dropped {_counts(report['dropped'])}" if report["dropped"] else "none dropped"
    settings = [f"{key} {report[key]:,}" for key in ("total", "cutoff") if report.get(key)]
    holds = _counts(_numbers(report, ("read", "kept", "total", "cutoff")))
    return _lines(
        f"{report['source']}{' (the built-in sample)' * report['sample']}: "
        + "; ".join(filter(None, [holds, *settings])),
        f"  Lines: read {report['read']:,}, kept {report['kept']:,}, {dropped}.",
        f"  Labels: {_counts(report['labels'])}." if report.get("labels") else None,
    )


def built(report: Summary) -> str:
    coverage = f"; coverage {report['coverage']:.1%}" if "coverage" in report else ""
    return _lines(
        f"{report['dataset']}: {report['instances']:,} instances, {report['features']:,} "
        f"features, {report['cells']:,} cells{coverage}",
        f"  Labels: {_counts(report['labels'])}.",
        f"  Left out: {_counts(report['lost'])}." if report.get("lost") else None,
    )


def status(report: Summary) -> str:
    def row(entry: Summary) -> Summary:
        pieces = entry["holds"].items()
        shown = ("tokens", "words", "stems", "documents", "records", "instances", "features")
        holds = [
            f"{facts['rows']:,} {key}"
            if "rows" in facts
            else f"{key}: " * (key in ("train", "dev", "test", "total"))
            + _counts({fact: facts[fact] for fact in shown if fact in facts})
            for key, facts in pieces
        ]
        notes = {
            "built-in sample": entry["params"].get("sample"),
            f"STALE: {', '.join(entry['inputs'])} changed; build it again": entry["stale"],
            "DAMAGED: remove it and make it again": entry["damaged"],
        }
        note = "; ".join(text for text, applies in notes.items() if applies)
        return {
            "name": entry["name"],
            "kind": entry["kind"],
            "holds": "; ".join(holds),
            "MB": entry["bytes"] / 1e6,
            "note": note,
        }

    if not (report["sources"] or report["datasets"] or report["runs"] or report["unfinished"]):
        return f"{report['store']} is empty. Try `fsel demo`, or see `fsel ingest --help`."
    damaged = [str(run["run"]) for run in report["runs"] if run["damaged"]]
    return _lines(
        f"Store: {report['store']}",
        *(
            f"\n{role.title()}\n{table([row(e) for e in report[role]], '.1f')}"
            for role in ("sources", "datasets")
            if report[role]
        ),
        f"\nRuns: {len(report['runs'])}, in the view `runs`." if report["runs"] else None,
        f"DAMAGED runs, to take out with `fsel remove`: {', '.join(damaged)}." if damaged else None,
        "An ingest is running or was interrupted; its command resumes it."
        if report["unfinished"]
        else None,
    )


def removed(report: Summary) -> str:
    return f"Removed the {report['role']} {report['removed']}. `fsel clean` frees its space."


def cleaned(report: Summary) -> str:
    spared = f" Spared {report['spared']} running or resumable writes." * bool(report["spared"])
    return f"Deleted {report['files']:,} files, {report['bytes'] / 1e6:,.1f} MB.{spared}"


def exported(report: Summary) -> str:
    return _lines("Wrote:", *(f"  {file}" for file in report["files"]))


def heading(run: Summary) -> str:
    """One line on what was scored, and how."""
    how = {
        "random": f"{run.get('folds')}-fold cross-validation",
        "grouped": f"{run.get('folds')}-fold cross-validation by group",
        "test": "scored on the test split",
        "samples": f"trained on {run.get('folds')} disjoint samples",
    }.get(run.get("protocol", ""))
    classes = f"{len(run['classes'])} classes"
    if run["positive"]:
        classes = safe(f"{run['classes'][1]} (positive) against {run['classes'][0]}")
    about = (
        f"{run['dataset']}: {run['instances']:,} instances, {run['columns']:,} features, {classes}"
    )
    return about + (f"; {how}" if how else "")


def selected(run: Summary) -> str:
    return _lines(
        heading(run),
        f"{run['method']} at {run['size']} keeps {len(run['features']):,}"
        + (f", at C={run['C']:g}:" if run["C"] else ":"),
        "",
        _features(run["features"]),
        "\nGain by attribute:\n" + table(run["attributes"], ".6f")
        if run.get("attributes")
        else None,
    )


def _features(features: Sequence[Summary]) -> str:
    def copies(feature: Summary) -> Summary:
        more = feature["n_copies"] - 2
        named = "  ".join(feature["copies"][:2]) + f"  and {more:,} more" * (more > 0)
        return {"equal to": named} if named else {}

    return table(
        [
            {"rank": n, "score": f["score"], "feature": f["name"], **copies(f)}
            for n, f in enumerate(features, 1)
        ]
    )


def _scores(point: Summary, metric: str) -> dict[str, Any]:
    row = {"features": round(point["features"]), **{m: point[m] for m in MEASURES}}
    if point["spread"] is not None:
        row[f"sd({metric})"] = point["spread"]
    if "grouped" in point:
        row[f"grouped {metric}"] = point["grouped"][metric]
    return row


def _difference(paired: Summary) -> str:
    return f"{paired['difference']:+.2f} [{paired['low']:+.2f}, {paired['high']:+.2f}]"


def _details(run: Summary, point: Summary) -> str:
    averages = [
        {"class": f"({a})", **{m: point[a][m] for m in MEASURES[1:]}} for a in ("micro", "macro")
    ]
    classes = run["classes"]
    confusion = [
        {"true \\ predicted": name, **{f"{c} ": n for c, n in zip(classes, row, strict=True)}}
        for name, row in zip(classes, point.get("confusion", ()), strict=False)
    ]
    shown = 0 < len(confusion) <= 12
    return _lines(
        table([*point["per_class"], *averages], ".2f"), "\n" + table(confusion) if shown else None
    )


def evaluated(run: Summary) -> str:
    row = {"model": run["model"], "method": run["method"], **_scores(run, run["metric"])}
    stable = (
        f" Two folds share {run['stability']:.0%} of their features." if run["stability"] else ""
    )
    return _lines(
        heading(run),
        "",
        table([row], ".2f"),
        f"\n95% interval of {run['metric']}: {run['low']:.2f} to {run['high']:.2f}.{stable}\n",
        _details(run, run),
    )


def swept(run: Summary) -> str:
    metric = run["metric"]
    rows = [
        {"method": point["method"], "size": point["size"], **_scores(point, metric)}
        | {"stable": point["stability"], "against all [95%]": _difference(point["versus_full"])}
        for point in run["points"]
    ]
    rows.append({"method": "all", **_scores(run["full"], metric)})
    clear = [
        f"  {c['size']}: {c['method']} - {c['other']} = {_difference(c)}"
        for c in run["comparisons"]
        if c["p"] < 0.05
    ]
    return _lines(
        heading(run),
        "",
        table(rows, ".2f"),
        _lines(f"\nPaired differences in {metric} with p < 0.05:", *clear) if clear else None,
        "\n" + answer(run) if run["answer"] else None,
    )


def answer(run: Summary) -> str:
    found = run["answer"]
    within = f"within {found['tolerance']:g} point{'s' * (found['tolerance'] != 1)}"
    if found["method"] == "all":
        return f"Answer: none of these sets stays {within} of all features. Try larger sizes."
    return (
        f"Answer: {found['k']:,} of {run['columns']:,} features, by {found['method']} at "
        f"{found['size']}: the smallest set {within} of all.\nOn {found['held_out']:,} rows that "
        f"took no part in that choice, {run['metric']} is {found['score']:.2f} against "
        f"{found['full_score']:.2f}: {_difference(found['versus_full'])}."
    )


def compared(run: Summary) -> str:
    models = run["models"]
    rows = [
        {"model": each["model"], **_scores(each, run["metric"])}
        | {f"{a} f1": each[a]["f1"] for a in ("micro", "macro")}
        | {
            "against best [95%]": _difference(each["versus_best"]),
            "p": f"{each['versus_best']['p']:.3f}",
        }
        for each in models
    ]
    details = (f"\n{each['model']}\n{_details(run, each)}" for each in models)
    return _lines(heading(run), "", table(rows, ".2f"), *details)


def trained(run: Summary) -> str:
    return _lines(
        heading(run),
        run.get("tree"),
        f"Wrote {run['out']}: {run['model']} on {run['features']:,} features, "
        f"{run['bytes'] / 1e3:,.1f} kB.",
    )


def predicted(frame: Any) -> str:
    """Tab-separated, for the next program in a pipe: name, label, probability."""
    if "labels" in frame:
        return "\n".join(
            f"{safe(n)}\t{safe(','.join(x))}" for n, x in frame.select("name", "labels").iter_rows()
        )
    return "\n".join(
        f"{safe(name)}\t{safe(label)}\t{chance:.4f}" if label is not None else f"{safe(name)}\t?\t"
        for name, label, chance in frame.select("name", "label", "probability").iter_rows()
    )


def demo(run: Summary) -> str:
    name = run["dataset"]["dataset"]
    store = f" --store {shlex.quote(run['store'])}" if run["store"] else ""
    commands = (
        "fsel shell",
        f"fsel select {name} --method l1 --k 30",
        f"fsel sweep {name} --classes noun,verb --plot sweep.png",
        f"fsel train {name} --method bd --k 200 --out pos.model",
        "fsel predict pos.model happily table believe",
    )
    return _lines(
        "Can a word's class be told from the frequent words beside it? (built-in sample)\n",
        built(run["dataset"]),
        "",
        swept({**run["sweep"], "comparisons": []}),
        "\nThe top features by brain damage. left:the:typical means `the WORD` is frequent.\n",
        _features(run["features"]),
        "\nThe sample is thin; full n-grams score far higher (docs/corpora.md). Try next:",
        *(f"  {command}{store}" for command in commands),
    )
