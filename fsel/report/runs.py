"""`report`: recorded runs, laid out for reading."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

lazy from duckdb import DuckDBPyConnection

from fsel.report import answer, document, kept, plots, rows
from fsel.report.document import Section
from fsel.report.rows import WIDEST_CONFUSION
from fsel.report.tables import Table
from fsel.runtime.errors import FselError
from fsel.select.registry import ALL
from fsel.spec.options.showing import ReportOptions
from fsel.spec.record import Json
from fsel.spec.results.runs import (
    BY_COMMAND,
    Compared,
    Evaluated,
    Run,
    ScoredRun,
    Selected,
    Setting,
    Swept,
    Tuned,
)
from fsel.spec.results.scores import Details
from fsel.spec.results.showing import Reported
from fsel.sql import literal
from fsel.store.catalog import Catalog
from fsel.store.query import plain_rows

LATEST, SHOWN = 20, 20


def report(store: Catalog, options: ReportOptions) -> Reported:
    out = options.out
    store.check_output(out)
    document.check_ending(out)
    manifest = store.manifest()
    recorded = sorted(map(int, manifest.runs))
    numbers = list(options.runs) or recorded[::-1][:LATEST]
    if not numbers or set(numbers) - set(recorded):
        there = f"runs up to {recorded[-1]}: see the view `runs`" if recorded else "no runs yet"
        raise FselError(f"There is no such run to report on. The store has {there}.")
    chosen = replace(manifest, runs={str(n): manifest.runs[str(n)] for n in numbers})
    stale = chosen.stale_runs()
    with store.connect(chosen, ("runs", "selections", "weights", "predictions")) as db:
        sections = [_section(db, number) for number in numbers]
    sections = [
        _marked_stale(section) if str(number) in stale else section
        for number, section in zip(numbers, sections, strict=True)
    ]
    if Path(out).suffix.lower() == ".csv":
        firsts = [
            next((b for b in s.blocks if isinstance(b, Table)), Table("", [])) for s in sections
        ]
        joined = [
            {"run": n, **row, **({"stale": str(n) in stale} if stale else {})}
            for n, table in zip(numbers, firsts, strict=True)
            for row in table.rows
        ]
        sections = [Section("Runs", [Table("", joined)])]
    files = document.write("fsel report", sections, out, options.formats)
    return Reported(runs=numbers, files=files)


def _section(db: DuckDBPyConnection, number: int) -> Section:
    [record] = plain_rows(db.sql(f"from runs where run = {number}"))
    run = BY_COMMAND[record["command"]].from_json(json.loads(record["summary"]))
    section = Section(f"Run {number}: {record['command']} {run.dataset}")
    options = _options(json.loads(record["options"]), record["version"])
    section.blocks.append(f"{rows.heading(run)}. Finished {record['finished']}. {options}")
    section.blocks.extend(_overview(run, f"Scores in percent, run {number}"))
    if isinstance(run, ScoredRun) and (baseline := rows.baseline(run)):
        section.blocks.append(baseline)
    if (focus := _focus(run)) is None:
        return section
    where = " and ".join(f"{key} = {literal(focus[key])}" for key in ("model", "method", "size"))
    where += f" and run = {number}"
    about = f"{focus.model}, {focus.method}" + ("" if focus.method == ALL else f" at {focus.size}")
    if "grouped" in focus or run.get("protocol") == "random":
        where += " and protocol = 'random'"  # the main one, where there are two
    section.blocks.extend([_top_features(db, where, about), *_mistakes(db, where, about, focus)])
    return section


def _marked_stale(section: Section) -> Section:
    """Each table and plot says so too, since most formats hold those without the text."""
    blocks: list[str | Table | plots.Chart] = [
        "This run is stale: its dataset has since been built again or removed."
    ]
    for block in section.blocks:
        if isinstance(block, Table):
            blocks.append(replace(block, caption=f"{block.caption} (stale run)"))
        elif isinstance(block, plots.Chart):
            blocks.append(replace(block, title=f"{block.title} (stale run)"))
        else:
            blocks.append(block)
    return Section(section.title, blocks)


def _options(options: Json, version: str | None) -> str:
    """Those that are set, as keywords."""
    shown = [
        f"{name}={','.join(map(str, value)) if isinstance(value, list) else value}"
        for name, value in options.items()
        if name != "dataset" and value is not False and value not in (None, [])
    ]
    return (
        f"Options{f' (fsel {version})' if version else ''}: {', '.join(shown) or 'the defaults'}."
    )


def _overview(run: Run, caption: str) -> list[str | Table | plots.Chart]:
    match run:
        case Selected():
            return [Table(kept.summary(run), kept.table(run)[:200], ".5g"), *kept.legend(run)]
        case Evaluated():
            return [Table(caption, rows.evaluated(run))]
        case Compared():
            return [Table(caption, rows.compared(run))]
        case Tuned():
            return [plots.sweep_chart(run), Table(caption, rows.tuned(run))]
        case Swept():
            return [
                *(answer.sentences(run, run.answer) if run.answer else []),
                plots.sweep_chart(run),
                Table(caption, rows.swept(run)),
                *rows.swept_legend(run),
                Table("Paired differences with p < 0.05", rows.clear_differences(run)),
            ]
    return []


def _focus(run: Run) -> Setting | None:
    """The one setting whose features and errors are shown: the answer, or else the best."""
    if isinstance(run, Swept) and run.answer and run.answer.method != ALL:
        return run.answer
    if isinstance(run, Swept | Tuned | Compared):
        points: Sequence[Setting] = run.table_rows()
        return max(points, key=lambda point: point[run.metric])
    return run if isinstance(run, Setting) else None


def _top_features(db: DuckDBPyConnection, where: str, about: str) -> Table:
    query = f"""
        with heaviest as (
            select
                name,
                arg_max(if(weight < 0, 'against ', 'for ') || label, (abs(weight), label)) as speaks,
                arg_max(weight, (abs(weight), label)) as weight
            from (
                select name, label, round(avg(weight), 9) as weight
                from weights where {where} and name is not null group by all
            )
            group by name
        ),
        chosen as (
            select name, count(*) as "chosen in folds", avg(rank) as "mean rank"
            from selections where {where} group by name
        )
        select name as feature, * exclude (name) from chosen full join heaviest using (name)
        order by "chosen in folds" desc, "mean rank", abs(weight) desc, name limit {SHOWN}
    """
    found = [
        {key: value for key, value in row.items() if value is not None}
        for row in plain_rows(db.sql(query))
    ]
    return Table(f"Top features and their stability ({about})", found)


def _mistakes(db: DuckDBPyConnection, where: str, about: str, focus: Setting) -> list[Table]:
    query = f"""
        select label as "true", predicted, count(*) as rows,
            array_to_string(min(name, 6), '  ') as "for example"
        from predictions where {where} group by all order by rows desc, 1, 2
    """
    pairs = plain_rows(db.sql(query))
    tables = (
        [Table(f"By class ({about})", rows.by_class(focus))] if isinstance(focus, Details) else []
    )
    classes = sorted({pair[key] for pair in pairs for key in ("true", "predicted")})
    if len(classes) <= WIDEST_CONFUSION:
        counts = {(pair["true"], pair["predicted"]): pair["rows"] for pair in pairs}
        matrix = [[counts.get((a, b), 0) for b in classes] for a in classes]
        tables.append(Table(f"Confusion matrix ({about})", rows.confusion(classes, matrix)))
    errors = [pair for pair in pairs if pair["true"] != pair["predicted"]]
    return [*tables, Table(f"The commonest errors ({about})", errors[:SHOWN])]
