"""Recording a run in the store."""

import json
from collections.abc import Callable, Mapping
from datetime import UTC, datetime

import polars as pl

from fsel.runtime.parallel import map_jobs
from fsel.runtime.progress import log
from fsel.runtime.version import VERSION
from fsel.spec.results.runs import Run
from fsel.store.catalog import Catalog, ReadOnlyError
from fsel.store.manifest import Entry, Piece
from fsel.store.writes import committing, writing


def record(
    store: Catalog,
    command: str,
    dataset: tuple[str, Entry],
    options: Mapping[str, object],
    summary: Run,
    tables: Callable[[], dict[str, pl.DataFrame]],
) -> int | None:
    """Return the run's number; or None, if the store cannot take it. The result stands anyway."""
    name, entry = dataset
    try:
        with store.editing() as manifest:
            number = manifest.last_run = manifest.last_run + 1
        row = {
            "command": command,
            "dataset": name,
            "finished": datetime.now(UTC).isoformat(timespec="seconds"),
            "version": VERSION,
            "options": json.dumps(options, default=str),
            "summary": json.dumps({**summary, "run": number}),
        }
        frames = {"runs": pl.DataFrame([row]), **tables()}
        run = pl.lit(number, pl.Int32).alias("run")
        with writing(store) as write:
            jobs = [
                (table, frame.select(run, pl.all()))
                for table, frame in frames.items()
                if len(frame)
            ]
            pieces = {"run": Piece(write.id, map_jobs(write.frame, jobs))}
            with committing(store, write) as manifest:
                manifest.runs[str(number)] = Entry(
                    "run", command, pieces, {}, {name: entry.version}
                )
    except (ReadOnlyError, OSError) as error:
        log.warning("This run is not recorded: %s", error)
        return None
    return number
