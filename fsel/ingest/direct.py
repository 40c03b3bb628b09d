"""Ingests that give a dataset directly. As with a source, their splits add up."""

from collections.abc import Callable
from dataclasses import replace

import polars as pl
import scipy.sparse as sp

from fsel.ingest.sources import clash_advice, refuse_reuse
from fsel.io.inputs import Input
from fsel.runtime.errors import FselError
from fsel.spec.dataset import Dataset
from fsel.spec.results.ingested import Built
from fsel.store import datasets
from fsel.store.catalog import Catalog, check_name


def add_split(
    store: Catalog,
    name: str,
    kind: str,
    split: str,
    inputs: list[Input],
    may_replace: bool,
    read: Callable[[Dataset | None], Dataset],
) -> Built:
    """Store what `read` gives as one split. It is handed the other splits, to agree with them."""
    manifest, files = store.manifest(), [each.fingerprint for each in inputs]
    check_name(manifest, name, "dataset")
    old = manifest.entries.get(name)
    had = old.params["files"] if old and old.params.get("ingested") == kind else {}
    if old and not may_replace and not (had and set(had.get(split, ())) <= set(files)):
        raise FselError(
            f"The dataset {name!r} already has {f'a {split} split' if had else 'rows'} from other "
            f"files. {clash_advice(list(had))}"
        )
    refuse_reuse(had, split, inputs)
    others = None
    if had.keys() - {split}:
        others = datasets.load(store, name)
        others = others.rows((others.instances["split"] != split).to_numpy())
    new = read(others)
    new.instances.insert_column(0, pl.lit(split).alias("split"))
    whole = new if others is None else _stacked(others, new)
    recipe = replace(whole.recipe, ingested=kind, files={**had, split: files})
    return datasets.save(store, name, replace(whole, recipe=recipe), {}, replacing=old)


def _stacked(old: Dataset, new: Dataset) -> Dataset:
    if set(old.instances.columns) - {"instance"} != set(new.instances.columns):
        raise FselError("This split's labels or groups are not of the same kind as the others'.")
    features = pl.concat([old.features, new.features]).unique("name", maintain_order=True)
    features = features.sort("name" if "attribute" in features else pl.col.name.cast(int))
    x = sp.vstack([each.aligned(features["name"]) for each in (old, new)], format="csr")
    instances = pl.concat([old.instances.drop("instance"), new.instances], how="diagonal")
    return Dataset(x, instances, features, new.recipe)
