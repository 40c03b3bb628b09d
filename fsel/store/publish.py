"""Putting a new dataset into the manifest."""

from fsel.runtime.errors import FselError
from fsel.spec.recipes import Recipe
from fsel.spec.results.ingested import Built, DatasetFacts
from fsel.store.catalog import Catalog, check_name
from fsel.store.manifest import Entry, Manifest, Part, Piece
from fsel.store.writes import Write, committing


def commit_dataset(
    store: Catalog,
    write: Write,
    name: str,
    parts: list[Part],
    recipe: Recipe,
    inputs: dict[str, Entry],
    facts: DatasetFacts,
    replacing: Entry | None = None,
) -> Built:
    """Publish a dataset, in place of any of that name, and return its description."""
    versions = {source: entry.version for source, entry in inputs.items()}
    pieces = {"matrix": Piece(write.id, parts, facts=facts)}
    with committing(store, write) as manifest:
        check_name(manifest, name, "dataset")
        old = manifest.entries.get(name)
        if recipe.ingested and old != replacing:
            raise FselError(f"Another command has just changed {name!r}. Run this one again.")
        if old and not recipe.ingested:
            _check_replaceable(manifest, name, recipe.task)
        manifest.entries[name] = Entry("dataset", recipe.task, pieces, recipe, versions)
    return Built(**facts, dataset=name, inputs=list(inputs))


def _check_replaceable(manifest: Manifest, name: str, task: str) -> None:
    """Refuse to lose a dataset that the store could not give again, except to its own task."""
    old = manifest.entries[name]
    if "ingested" in old.params:
        problem = "holds ingested data"
    elif old.kind == task:
        return
    elif not old.inputs:
        problem = f"({old.kind}) was made from data outside the store, so it cannot be rebuilt"
    elif stale := manifest.stale_inputs(old):
        problem = f"({old.kind}) cannot be rebuilt, since {' and '.join(stale)} changed"
    else:
        return
    raise FselError(f"{name!r} {problem}. Use another --name, or remove it first.")
