"""`report`: recorded runs, laid out for reading."""

import json
from dataclasses import replace
from pathlib import Path

lazy from duckdb import DuckDBPyConnection

from fsel.report import document, overview, plots
from fsel.report.document import Section
from fsel.report.focus import focus_tables
from fsel.report.quotes import Quotes
from fsel.report.tables import Table
from fsel.runtime.errors import FselError
from fsel.spec.options.showing import ReportOptions
from fsel.spec.record import Json
from fsel.spec.results.runs import BY_COMMAND, Selected
from fsel.spec.results.showing import Reported
from fsel.store.catalog import Catalog
from fsel.store.query import plain_rows

LATEST = 20
MOST_QUOTED = 20_000  # features that get examples, over all runs of a page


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
    is_page = Path(out).suffix.lower() == ".html"
    quotes = Quotes(store, options.examples if is_page else 0, MOST_QUOTED // len(numbers))
    with store.connect_for(chosen, "runs, selections, weights, predictions") as db:
        sections = [
            _section(db, n, None if str(n) in stale else quotes, options.examples > 0)
            for n in numbers
        ]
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


def _section(
    db: DuckDBPyConnection, number: int, quotes: Quotes | None, with_examples: bool
) -> Section:
    [record] = plain_rows(db.sql(f"from runs where run = {number}"))
    run = BY_COMMAND[record["command"]].from_json(json.loads(record["summary"]))
    if isinstance(run, Selected) and not with_examples:
        run = replace(run, features=[replace(each, example=None) for each in run.features])
    lead, blocks = overview.lead(run), overview.blocks(run, f"Scores in percent, run {number}")
    if focus := overview.focus(run):
        blocks += focus_tables(db, run, focus, quotes)
    if quotes:
        blocks = [quotes.of_features(run, b) if isinstance(b, Table) else b for b in blocks]
    options = _options(json.loads(record["options"]), record["version"])
    title = f"Run {number}: {record['command']} {run.dataset}"
    return Section(title, blocks, lead, f"Finished {record['finished']}. {options}")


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
    return replace(section, blocks=blocks)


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
