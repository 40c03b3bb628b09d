"""Ingests that give a dataset directly. As with a source, their splits add up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
import scipy.sparse as sp

from fsel.formats.labelled.labels import Stored, label_column, spelt_as_in_training
from fsel.formats.labelled.rows import Shipped, counted, fingerprints
from fsel.ingest.sources import clash_advice, lost_pieces, refuse_reuse
from fsel.io.line_counts import LineCounts
from fsel.io.spelling import value_counts
from fsel.runtime.errors import FselError
from fsel.spec.dataset import Dataset
from fsel.spec.reading import Reading
from fsel.spec.results.ingested import IngestedDataset
from fsel.store import datasets
from fsel.store.catalog import Catalog, check_name
from fsel.store.manifest import Entry


@dataclass(frozen=True)
class Destination:
    """The dataset that some splits are about to become part of."""

    name: str
    kind: str
    files: dict[str, list[str]]  # the fingerprints of every split that it will have
    old: Entry | None
    others: Dataset | None  # the splits that stay

    @property
    def stored(self) -> Stored:
        if self.others is None:
            return Stored()
        rows, reading = self.others.instances, self.others.recipe.get("reading", {})
        splits = rows.partition_by("split", as_dict=True).items()
        labels = {str(split): value_counts(own[label_column(own)]) for (split,), own in splits}
        return Stored(labels, Reading.from_json(reading))

    def save(
        self, store: Catalog, new: Sequence[Dataset], reading: Reading, line_counts: LineCounts
    ) -> IngestedDataset:
        """Store the `new` splits beside the others, with the recipe of the first."""
        whole = stacked([self.others, *new] if self.others else new)
        rows = spelt_as_in_training(whole.instances, reading) if self.others else whole.instances
        recipe = replace(new[0].recipe, ingested=self.kind, files=self.files)
        dataset = replace(whole, instances=rows, recipe=recipe)
        built = datasets.save(store, self.name, dataset, {}, replacing=self.old)
        splits = counted(pl.concat(each.instances["split"] for each in new))
        return IngestedDataset(**built, **line_counts.report(), **splits)


def destination(
    store: Catalog, name: str, kind: str, tables: Sequence[Shipped], may_replace: bool
) -> Destination:
    """Raises if data would be lost without --replace."""
    manifest, (files, inputs) = store.manifest(), fingerprints(tables)
    check_name(manifest, name, "dataset")
    old = manifest.entries.get(name)
    had = old.params["files"] if old and old.params.get("ingested") == kind else {}
    lost = lost_pieces(had, files)
    if old and not may_replace and (lost or not had):
        what = f"a {lost[0]} split" if lost else "rows"
        raise FselError(
            f"The dataset {name!r} already has {what} from other files. {clash_advice(list(had))}"
        )
    staying = {split: own for split, own in had.items() if split not in (*files, *lost)}
    refuse_reuse(staying, inputs)
    others = None
    if staying:
        others = datasets.load(store, name)
        others = others.rows(others.instances["split"].is_in(list(staying)).to_numpy())
        others = replace(others, instances=others.instances.drop("instance"))
    return Destination(name, kind, staying | files, old, others)


def learned_features(dataset: Dataset) -> pl.Series:
    """The features that some row outside the test split has."""
    x = dataset.x[(dataset.instances["split"] != "test").to_numpy()]
    return dataset.names.gather(np.unique(x.indices))


def stacked(parts: Sequence[Dataset]) -> Dataset:
    if len(parts) == 1:
        return parts[0]
    if len({frozenset(each.instances.columns) for each in parts}) > 1:
        raise FselError(
            "This split's labels, groups or times are not of the same kind as the others'."
        )
    features = pl.concat(each.features for each in parts).unique("name", maintain_order=True)
    features = features.sort("name" if "attribute" in features else pl.col.name.cast(int))
    x = sp.vstack([each.aligned(features["name"]) for each in parts], format="csr")
    instances = pl.concat((each.instances for each in parts), how="diagonal")
    return Dataset(x, instances, features, parts[0].recipe)
