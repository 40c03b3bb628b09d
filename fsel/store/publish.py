"""Putting a new dataset into the manifest."""

from fsel.runtime.errors import FselError
from fsel.spec.recipes import Recipe
from fsel.spec.results.ingested import Built, DatasetFacts
from fsel.store.catalog import Catalog, check_name
from fsel.store.manifest import Entry, Part, Piece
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
        if old and "ingested" in old.params and not recipe.ingested:
            raise FselError(
                f"{name!r} holds ingested data. Use another --name, or remove it first."
            )
        manifest.entries[name] = Entry("dataset", recipe.task, pieces, recipe, versions)
    return Built(**facts, dataset=name, inputs=list(inputs))
