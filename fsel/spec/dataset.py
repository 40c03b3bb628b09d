"""The dataset: what every task ends in, and what every method starts from."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
import scipy.sparse as sp

from fsel.runtime.errors import FselError
from fsel.spec.recipes import Recipe

MAX_CELLS = 2_000_000_000  # 32-bit offsets
MAX_COLUMNS = 50_000_000


@dataclass(frozen=True)
class Dataset:
    """A sparse matrix with its rows and columns described.

    `instances` has `name`, `split` and `label` (or `labels`), and may have `group`, `time`,
    `sentence` and `position`. `features` has `name` and may have `attribute`. `recipe` says how the
    matrix was made, so that a model can do the same to new input.
    """

    x: sp.csr_array
    instances: pl.DataFrame
    features: pl.DataFrame
    recipe: Recipe

    @property
    def names(self) -> pl.Series:
        return self.features["name"]

    def label_counts(self) -> pl.DataFrame:
        """Each label and its number of rows, in name order."""
        instances = self.instances
        labels = instances["label"] if "label" in instances else instances["labels"].explode()
        return labels.drop_nulls().alias("label").value_counts().sort("label")

    def held_out_split(self) -> str:
        """The test split, or else the dev split. It is the same for every command, so that `train`
        gives the model that was scored, and `select` a list that can be scored."""
        splits = set(self.instances["split"].unique())
        return "dev" if splits == {"train", "dev"} else "test"

    def rows(self, keep: np.ndarray) -> Dataset:
        """The rows under a mask."""
        if keep.all():
            return self
        return replace(self, x=self.x[keep], instances=self.instances.filter(keep))

    def columns(self, names: list[str]) -> Dataset:
        """The columns called `names`, in that order."""
        wanted = pl.DataFrame({"name": names}, {"name": pl.String})
        if len(unknown := wanted.join(self.features, "name", "anti", maintain_order="left")):
            raise FselError(
                f"The dataset has no feature {unknown[0, 0]!r}. `fsel select` lists names."
            )
        features = wanted.join(self.features, "name", maintain_order="left")
        return replace(self, x=self.aligned(features["name"]), features=features)

    def aligned(self, names: pl.Series) -> sp.csr_array:
        """The matrix over the columns `names`; those that this dataset lacks are empty."""
        places = self.names.replace_strict(
            names, np.arange(len(names)), default=-1, return_dtype=pl.Int32
        ).to_numpy()
        known = np.flatnonzero(places >= 0)
        x = self.x[:, known]
        x = sp.csr_array((x.data, places[known][x.indices], x.indptr), (x.shape[0], len(names)))
        x.sort_indices()
        return x


def matrix(
    indptr: np.ndarray, indices: np.ndarray, width: int, values: np.ndarray | None = None
) -> sp.csr_array:
    """A CSR matrix from rows of rising columns. Without `values`, the ones take no memory."""
    data = np.broadcast_to(np.float32(1), len(indices)) if values is None else values
    pointers = indptr.astype(np.int32, copy=False)
    x = sp.csr_array(
        (data, indices.astype(np.int32, copy=False), pointers), (len(indptr) - 1, width)
    )
    x.has_canonical_format = True
    return x


def row_spans(x: sp.csr_array, cells: int) -> list[int]:
    """Row numbers from 0 to the end, about `cells` cells apart."""
    cuts = np.searchsorted(x.indptr, np.arange(cells, x.nnz, cells))
    return np.unique([0, *cuts, x.shape[0]]).tolist()


def is_binary(x: sp.csr_array) -> bool:
    data = x.data[:1] if x.data.strides == (0,) else x.data
    return bool((data == 1).all())


def check_size(cells: int, columns: int, remedy: str) -> None:
    if cells > MAX_CELLS or columns > MAX_COLUMNS:
        size, limit = (
            (f"{cells:,} cells", MAX_CELLS)
            if cells > MAX_CELLS
            else (f"{columns:,} columns", MAX_COLUMNS)
        )
        raise FselError(f"That is {size}, over the limit of {limit:,}. {remedy}")
