"""Each command's result in words and plain tables, for the terminal."""

import shlex
from collections.abc import Iterable
from typing import Any

from fsel.report import rows
from fsel.report.rows import WIDEST_CONFUSION, Summary
from fsel.report.terminal import lines, safe, table
from fsel.spec.options import MEASURES


def _counts(counts: Summary, most: int = 12) -> str:
    shown = [
        f"{n:,} {safe(what.replace('_', ' ') if what.islower() else what)}"
        for what, n in counts.items()
    ]
    return ", ".join(shown[:most] + [f"and {len(shown) - most} more"] * (len(shown) > most))


def _numbers(facts: Summary, but: Iterable[str] = ()) -> Summary:
    return {k: v for k, v in facts.items() if type(v) is int and k not in but}


def _accounts(report: Summary) -> str | None:
    if not report.get("read"):
        return None
    dropped = f"dropped {_counts(report['dropped'])}" if report["dropped"] else "none dropped"
    return f"  Read {report['read']:,} lines or records: kept {report['kept']:,}, {dropped}."


def ingested(report: Summary) -> str:
    settings = [f"{key} {report[key]:,}" for key in ("total", "cutoff") if report.get(key)]
    holds = _counts(_numbers(report, ("read", "kept", "total", "cutoff")))
    return lines(
        f"{report['source']}{' (the built-in sample)' * report['sample']}: "
        + "; ".join(filter(None, [holds, *settings])),
        _accounts(report),
        f"  Derived by rule: {report['derived']}." if report.get("derived") else None,
        f"  Labels: {_counts(report['labels'])}." if report.get("labels") else None,
    )


def built(report: Summary) -> str:
    coverage = f"; coverage {report['coverage']:.1%}" if "coverage" in report else ""
    return lines(
        f"{report['dataset']}: {report['instances']:,} instances, {report['features']:,} "
        f"features, {report['cells']:,} cells{coverage}",
        f"  From: {', '.join(report['inputs'])}." if report["inputs"] else None,
        f"  Labels: {_counts(report['labels'])}.",
        _accounts(report),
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
    return lines(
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
    return lines("Wrote:", *(f"  {file}" for file in report["files"]))


def _run(run: Summary, *parts: str | None) -> str:
    return "\n\n".join(filter(None, [safe(rows.heading(run)), *parts]))


def selected(run: Summary) -> str:
    at = f", at C={run['C']:g}" if run["C"] else ""
    return _run(
        run,
        f"{run['method']} at {run['size']} keeps {len(run['features']):,}{at}:",
        table(rows.features(run["features"])),
        run.get("attributes") and table(run["attributes"], ".6f"),
    )


def _details(run: Summary, point: Summary) -> str:
    confusion = rows.confusion([*run["classes"], *run["unseen"]], point)
    shown = f"\n{table(confusion)}" if 0 < len(confusion) <= WIDEST_CONFUSION else None
    return lines(table(rows.by_class(point), ".2f"), shown)


def evaluated(run: Summary) -> str:
    trust = f"95% interval of {run['metric']}: {run['low']:.2f} to {run['high']:.2f}."
    trust += (
        f" Two folds share {run['stability']:.0%} of their features." if run["stability"] else ""
    )
    return _run(run, table(rows.evaluated(run), ".2f"), trust, _details(run, run))


def swept(run: Summary) -> str:
    clear = rows.clear_differences(run)
    return _run(
        run,
        table(rows.swept(run), ".2f"),
        f"Paired differences in {run['metric']} with p < 0.05:\n{table(clear)}" if clear else None,
        run["answer"] and rows.answer(run),
    )


def compared(run: Summary) -> str:
    details = (f"{each['model']}\n{_details(run, each)}" for each in run["models"])
    return _run(run, table(rows.compared(run), ".2f"), *details)


def tuned(run: Summary) -> str:
    return _run(run, table(rows.tuned(run), ".2f"))


def scored(run: Summary) -> str:
    chunks = (
        "; {phrases:,} chunks, {found:,} found, {correct:,} correct".format(**run)
        if "found" in run
        else ""
    )
    scores = "; ".join(f"{measure} {run[measure]:.2f}" for measure in MEASURES)
    return lines(f"{run['tokens']:,} tokens{chunks}", scores, "", table(run["per_class"], ".2f"))


def trained(run: Summary) -> str:
    return _run(
        run,
        run.get("tree") and lines(*map(safe, run["tree"].split("\n"))),
        f"Wrote {run['out']}: {run['model']} on {run['features']:,} features, "
        f"{run['bytes'] / 1e3:,.1f} kB.",
    )


def predicted(frame: Any) -> str:
    """Tab-separated, for the next program in a pipe: name, label, probability."""
    if "line" in frame:
        return "\n".join(frame["line"])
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
    return lines(
        "Can a word's class be told from the frequent words beside it? (built-in sample)\n",
        built(run["dataset"]),
        "",
        swept({**run["sweep"], "comparisons": []}),
        "\nThe top features by brain damage. left:the:typical means `the WORD` is frequent.\n",
        table(rows.features(run["features"])),
        "\nThe sample is thin; full n-grams score far higher (docs/corpora.md). Try next:",
        *(f"  {command}{store}" for command in commands),
    )


def explained(report: Summary) -> str:
    """A sentence, and then each of the report's tables under its key."""
    shown = (
        f"{key.replace('_', ' ').capitalize()}:\n{table(value, '.5g')}"
        for key, value in report.items()
        if isinstance(value, list) and value
    )
    return "\n\n".join([safe(report["summary"]), *shown])


def reproduced(report: Summary) -> str:
    verdicts = [
        f"{c['verdict']:12}  {c['claim']}\n{'':14}thesis: {c['thesis']}; here: {c['here']}"
        for c in report["claims"]
    ]
    return lines(*verdicts, *(f"Missing: {text}" for text in report["missing"]), exported(report))
