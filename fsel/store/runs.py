"""Recording a run in the store."""

import json
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime

import polars as pl

from fsel.runtime.parallel import map_jobs
from fsel.runtime.progress import log
from fsel.runtime.version import VERSION
from fsel.spec.results.runs import Run
from fsel.store.catalog import Catalog, ReadOnlyError
from fsel.store.manifest import Entry, Part, Piece
from fsel.store.writes import Write, committing, writing


def record(
    store: Catalog,
    command: str,
    dataset: tuple[str, Entry],
    options: Mapping[str, object],
    summary: Run,
    tables: Sequence[tuple[str, Callable[[], pl.DataFrame]]],
) -> int | None:
    """Return the run's number; or None, if the store cannot take it. The result stands anyway.

    Each of `tables` makes one part, only when it is to be written. A table may come several times.
    """
    name, entry = dataset
    try:
        number = store.new_run_number()
        row = {
            "command": command,
            "dataset": name,
            "finished": datetime.now(UTC).isoformat(timespec="seconds"),
            "version": VERSION,
            "options": json.dumps(options, default=str),
            "summary": json.dumps({**summary, "run": number}),
        }
        makers = [("runs", lambda: pl.DataFrame([row])), *tables]
        with writing(store) as write:
            parts = map_jobs(_part, [(write, number, table, make) for table, make in makers])
            pieces = {"run": Piece(write.id, [part for part in parts if part])}
            with committing(store, write) as manifest:
                manifest.runs[str(number)] = Entry(
                    "run", command, pieces, {}, {name: entry.version}
                )
    except (ReadOnlyError, OSError) as error:
        log.warning("This run is not recorded: %s", error)
        return None
    return number


def _part(write: Write, number: int, table: str, make: Callable[[], pl.DataFrame]) -> Part | None:
    if not len(frame := make()):
        return None
    return write.frame(table, frame.select(pl.lit(number, pl.Int32).alias("run"), pl.all()))
