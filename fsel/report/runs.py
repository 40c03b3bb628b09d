"""`report`: recorded runs, laid out for reading."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fsel.report import document, plots, rows
from fsel.report.document import Section
from fsel.report.rows import WIDEST_CONFUSION, Summary
from fsel.report.tables import Table
from fsel.runtime.errors import FselError
from fsel.runtime.files import PathLike
from fsel.spec.options import listed
from fsel.sql import literal
from fsel.store.catalog import Catalog
from fsel.store.query import plain_rows

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

LATEST, SHOWN = 20, 20
_MAIN = {
    "evaluate": rows.evaluated,
    "sweep": rows.swept,
    "compare": rows.compared,
    "tune": rows.tuned,
}


def report(
    store: Catalog, out: PathLike, *, runs: object = None, formats: object = None
) -> dict[str, Any]:
    """Write a report on `runs` (by default the last 20), the newest first.

    `out` is a page, a file of tables, or one plot. A CSV file has each run's main table alone.
    """
    store.check_output(out)
    separate = document.check(out, formats)
    recorded = sorted(map(int, store.manifest().runs))
    numbers = listed(runs, "--runs", int) or recorded[::-1][:LATEST]
    if not numbers or set(numbers) - set(recorded):
        there = f"runs up to {recorded[-1]}: see the view `runs`" if recorded else "no runs yet"
        raise FselError(f"There is no such run to report on. The store has {there}.")
    with store.connect(tables=("runs", "selections", "weights", "predictions")) as db:
        sections = [_section(db, number) for number in numbers]
    if Path(out).suffix.lower() == ".csv":
        firsts = [
            next((b for b in s.blocks if isinstance(b, Table)), Table("", [])) for s in sections
        ]
        joined = [
            {"run": n, **row}
            for n, table in zip(numbers, firsts, strict=True)
            for row in table.rows
        ]
        sections = [Section("Runs", [Table("", joined)])]
    return {"runs": numbers, "files": document.write("fsel report", sections, out, separate)}


def _section(db: "DuckDBPyConnection", number: int) -> Section:
    [record] = plain_rows(db.sql(f"from runs where run = {number}"))
    run, command = json.loads(record["summary"]), record["command"]
    options = ", ".join(f"{key}={value}" for key, value in json.loads(record["options"]).items())
    section = Section(f"Run {number}: {command} {run['dataset']}")
    section.blocks.append(f"{rows.heading(run)}. Finished {record['finished']}. {options}")
    if run.get("answer"):
        section.blocks.append(rows.answer(run))
    if "points" in run:
        section.blocks.append(plots.sweep_chart(run))
    if command in _MAIN:
        section.blocks.append(Table(f"Scores in percent, run {number}", _MAIN[command](run)))
    if command == "sweep":
        section.blocks.append(
            Table("Paired differences with p < 0.05", rows.clear_differences(run))
        )
    if command == "select":
        section.blocks.append(Table("Kept features", rows.features(run["features"][:200]), ".5g"))
        return section
    focus = _focus(run)
    where = " and ".join(f"{key} = {literal(focus[key])}" for key in ("model", "method", "size"))
    where += f" and run = {number}"
    if run.get("protocol") == "random" or "grouped" in focus:
        where += " and protocol = 'random'"
    about = f"{focus['model']}, {focus['method']}" + f" at {focus['size']}" * (
        focus["method"] != "all"
    )
    section.blocks.extend([_top_features(db, where, about), *_mistakes(db, where, about, focus)])
    return section


def _focus(run: Summary) -> Summary:
    """The one point whose features and errors are shown: the answer, or else the best."""
    if run.get("answer") and run["answer"]["method"] != "all":
        return run["answer"]
    points = run.get("methods") or run.get("points") or run.get("models")
    return max(points, key=lambda point: point[run["metric"]]) if points else run


def _top_features(db: "DuckDBPyConnection", where: str, about: str) -> Table:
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


def _mistakes(db: "DuckDBPyConnection", where: str, about: str, focus: Summary) -> list[Table]:
    query = f"""
        select label as "true", predicted, count(*) as rows,
            array_to_string(min(name, 6), '  ') as "for example"
        from predictions where {where} group by all order by rows desc, 1, 2
    """
    pairs = plain_rows(db.sql(query))
    tables = [Table(f"By class ({about})", rows.by_class(focus))] if "per_class" in focus else []
    classes = sorted({pair[key] for pair in pairs for key in ("true", "predicted")})
    if len(classes) <= WIDEST_CONFUSION:
        counts = {(pair["true"], pair["predicted"]): pair["rows"] for pair in pairs}
        matrix = [[counts.get((a, b), 0) for b in classes] for a in classes]
        tables.append(
            Table(f"Confusion matrix ({about})", rows.confusion(classes, {"confusion": matrix}))
        )
    errors = [pair for pair in pairs if pair["true"] != pair["predicted"]]
    return [*tables, Table(f"The commonest errors ({about})", errors[:SHOWN])]
