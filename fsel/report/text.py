"""Each command's result in words and plain tables, for the terminal."""

import shlex
from collections.abc import Mapping
from dataclasses import replace
from functools import singledispatch
from typing import Any

from fsel.report import answer, kept, rows
from fsel.report.rows import WIDEST_CONFUSION, Row
from fsel.report.tables import Table
from fsel.report.terminal import lines, safe, table
from fsel.runtime.wording import so_many
from fsel.spec.options.shared import SPLITS
from fsel.spec.results.ingested import Built, Ingested, LinesRead
from fsel.spec.results.runs import Compared, Evaluated, Run, Selected, Swept, Trained, Tuned
from fsel.spec.results.scores import MEASURES, Details, Scores
from fsel.spec.results.showing import Demo, Explanation, Reproduced, Written
from fsel.spec.results.store import Cleaned, EntryStatus, Removed, Status

MOST_COUNTS = 12
_HELD = ("tokens", "words", "stems", "documents", "records", "instances", "features")


@singledispatch
def describe(result: Any) -> str:
    """The text for a result. This case is `predict`'s frame: tab-separated, for a pipe."""
    if "line" in result:
        return result["line"].str.join("\n").item()
    if "labels" in result:
        pairs = result.select("name", "labels").iter_rows()
        return "\n".join(f"{safe(name)}\t{safe(','.join(labels))}" for name, labels in pairs)
    return "\n".join(
        f"{safe(name)}\t{safe(label)}\t{chance:.4f}" if label is not None else f"{safe(name)}\t?\t"
        for name, label, chance in result.select("name", "label", "probability").iter_rows()
    )


describe.register(list, table)


def _counts(counts: Mapping[str, int]) -> str:
    shown = [f"{n:,} {safe(what)}" for what, n in counts.items()]
    if len(shown) > MOST_COUNTS:
        shown[MOST_COUNTS:] = [f"and {len(shown) - MOST_COUNTS} more"]
    return ", ".join(shown)


def _lines_read(result: object) -> str | None:
    if not (isinstance(result, LinesRead) and result.read):
        return None
    dropped = f"dropped {_counts(result.dropped)}" if result.dropped else "none dropped"
    return f"  Read {result.read:,} lines or records: kept {result.kept:,}, {dropped}."


@describe.register
def _ingested(result: Ingested) -> str:
    """Any kind of source: its further whole numbers are what it holds."""
    settings = ("total", "cutoff")
    numbers = {key: value for key, value in result.items() if type(value) is int}
    others = ("read", "kept", *settings)
    held = {key.replace("_", " "): n for key, n in numbers.items() if key not in others}
    facts = [_counts(held), *(f"{key} {numbers[key]:,}" for key in settings if key in numbers)]
    name = f"{result.source} (the built-in sample)" if result.sample else result.source
    return lines(
        f"{name}: {'; '.join(filter(None, facts))}",
        _lines_read(result),
        f"  Derived by rule: {result['derived']}." if result.get("derived") else None,
        f"  Labels: {_counts(result['labels'])}." if result.get("labels") else None,
    )


@describe.register
def _built(result: Built) -> str:
    coverage = "" if result.coverage is None else f"; coverage {result.coverage:.1%}"
    return lines(
        f"{result.dataset}: {result.instances:,} instances, {result.features:,} features, "
        f"{result.cells:,} cells{coverage}",
        f"  From: {', '.join(result.inputs)}." if result.inputs else None,
        f"  Labels: {_counts(result.labels)}.",
        _lines_read(result),
        f"  Left out: {_counts(result.lost)}." if result.lost else None,
    )


@describe.register
def _status(status: Status) -> str:
    if not (status.sources or status.datasets or status.tables or status.runs or status.unfinished):
        return f"{status.store} is empty. Try `fsel demo`, or see `fsel ingest --help`."
    stale = [str(run.run) for run in status.runs if run.stale]
    listed = ", ".join(stale if len(stale) <= 12 else [*stale[:6], "...", *stale[-6:]])
    damaged = [str(run.run) for run in status.runs if run.damaged]
    return lines(
        f"Store: {status.store}",
        *(
            f"\n{title}\n{table([_entry_row(entry) for entry in entries], '.1f')}"
            for title, entries in (
                ("Sources", status.sources),
                ("Datasets", status.datasets),
                ("Saved tables", status.tables),
            )
            if entries
        ),
        f"\nRuns: {len(status.runs)}, in the view `runs`." if status.runs else None,
        f"STALE runs, whose dataset was built again or removed: {listed}." if stale else None,
        f"DAMAGED runs, to take out with `fsel remove`: {', '.join(damaged)}." if damaged else None,
        "An ingest is running or was interrupted; its command resumes it."
        if status.unfinished
        else None,
    )


def _entry_row(entry: EntryStatus) -> Row:
    holds = []
    for piece, facts in entry.holds.items():
        if "rows" in facts:
            holds.append(f"{facts['rows']:,} {piece}")
        else:
            counted = _counts({fact: facts[fact] for fact in _HELD if fact in facts})
            holds.append(f"{piece}: {counted}" if piece in (*SPLITS, "total") else counted)
    notes = {
        "built-in sample": entry.params.get("sample"),
        "partial: absent bigrams tell nothing": entry.params.get("whole") is False,
        f"STALE: {', '.join(entry.inputs)} changed; build it again": entry.stale,
        "DAMAGED: remove it and make it again": entry.damaged,
    }
    return {
        "name": entry.name,
        "kind": entry.kind,
        "holds": "; ".join(holds),
        "MB": entry.bytes / 1e6,
        "note": "; ".join(text for text, applies in notes.items() if applies),
    }


@describe.register
def _removed(result: Removed) -> str:
    return f"Removed the {result.role} {result.removed}. `fsel clean` frees its space."


@describe.register
def _cleaned(result: Cleaned) -> str:
    spared = f" Spared {result.spared} running or resumable writes." if result.spared else ""
    return f"Deleted {result.files:,} files, {result.bytes / 1e6:,.1f} MB.{spared}"


@describe.register
def _written(result: Written) -> str:
    return lines("Wrote:", *(f"  {file}" for file in result.files))


def _run(run: Run, *parts: str | None) -> str:
    return "\n\n".join(filter(None, [safe(rows.heading(run)), *parts]))


@describe.register
def _selected(run: Selected) -> str:
    return _run(
        run,
        kept.summary(run),
        lines(table(rows_kept, ".4g"), *kept.legend(run))
        if (rows_kept := kept.table(run))
        else None,
        table(run.attributes, ".6f") if run.attributes else None,
    )


def _details(run: Run, details: Details) -> str:
    confusion = None
    if details.confusion and len(details.confusion) <= WIDEST_CONFUSION:
        confusion = "\n" + table(rows.confusion([*run.classes, *run.unseen], details.confusion))
    return lines(table(rows.by_class(details), ".2f"), confusion)


@describe.register
def _evaluated(run: Evaluated) -> str:
    trust = f"95% interval of {run.metric}: {run.low:.2f} to {run.high:.2f}."
    if run.overlap:
        trust += f" Two folds share {run.overlap:.0%} of their features."
    return _run(
        run, table(rows.evaluated(run), ".2f"), lines(trust, rows.baseline(run)), _details(run, run)
    )


@describe.register
def _swept(run: Swept) -> str:
    clear = rows.clear_differences(run)
    return _run(
        run,
        lines(table(rows.swept(run), ".2f"), *rows.swept_legend(run), rows.baseline(run)),
        f"Paired differences in {run.metric} with p < 0.05:\n{table(clear)}" if clear else None,
        lines(*map(safe, answer.sentences(run, run.answer))) if run.answer else None,
    )


@describe.register
def _compared(run: Compared) -> str:
    details = (f"{each.model}\n{_details(run, each)}" for each in run.models)
    return _run(run, lines(table(rows.compared(run), ".2f"), rows.baseline(run)), *details)


@describe.register
def _tuned(run: Tuned) -> str:
    return _run(run, lines(table(rows.tuned(run), ".2f"), rows.baseline(run)))


@describe.register
def _trained(run: Trained) -> str:
    chosen = {"C": run.refit_C, "threshold": run.threshold}
    settings = "".join(
        f", {name} {float(f'{value:.3g}'):g}" for name, value in chosen.items() if value
    )
    if run.n_weights is not None:
        settings += f", with {so_many(run.n_weights, 'weight')}"
        settings += f" after {so_many(run.epochs or 0, 'epoch')}"
    return _run(
        run,
        lines(*map(safe, run.tree.split("\n"))) if run.tree else None,
        f"Wrote {run.out}: {run.model} on {run.features:,} features{settings}; {run.bytes / 1e3:,.1f} kB.",
    )


@describe.register
def _scores(scores: Scores) -> str:
    counts = f"{scores.tokens:,} instances"
    if scores.phrases is not None:
        counts = (
            f"{scores.tokens:,} tokens; {scores.phrases:,} chunks, {scores.found:,} found, "
            f"{scores.correct:,} correct"
        )
    measures = "; ".join(f"{measure} {scores[measure]:.2f}" for measure in MEASURES)
    return lines(counts, measures, "", table(scores.per_class, ".2f"))


@describe.register
def _demo(demo: Demo) -> str:
    name = demo.dataset.dataset
    store = f" --store {shlex.quote(demo.store)}" if demo.store else ""
    commands = (
        "fsel shell",
        f"fsel select {name} --method l1 --k 30",
        f"fsel sweep {name} --classes noun,verb --plot sweep.png",
        f"fsel train {name} --method bd --k 200 --out pos.model",
        "fsel predict pos.model happily table believe",
    )
    return lines(
        "Can a word's class be told from the frequent words beside it? (built-in sample)\n",
        describe(demo.dataset),
        "",
        describe(replace(demo.sweep, comparisons=[])),
        "\nThe top features by brain damage. left:the:typical means `the WORD` is frequent.\n",
        table(kept.features(demo.features), ".4g"),
        "\nThe sample is thin; full n-grams score far higher (docs/corpora.md). Try next:",
        *(f"  {command}{store}" for command in commands),
    )


@describe.register
def _explanation(result: Explanation) -> str:
    tables = (f"{t.caption}:\n{table(t.rows, t.digits)}" for t in explanation_tables(result))
    return "\n\n".join([safe(result.summary), *tables])


def explanation_tables(result: Explanation) -> list[Table]:
    """Each under its key."""
    return [
        Table(key.replace("_", " ").capitalize(), value, ".5g", legend={})
        for key, value in result.items()
        if isinstance(value, list) and value
    ]


@describe.register
def _reproduced(result: Reproduced) -> str:
    verdicts = [
        f"{each.verdict:12}  {each.claim}\n{'':14}thesis: {each.thesis}; here: {each.here}"
        for each in result.claims
    ]
    return lines(*verdicts, *(f"Missing: {text}" for text in result.missing), _written(result))
