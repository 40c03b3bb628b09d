"""Examples for a page: rows of the dataset that have a feature, or that a model got wrong."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from math import inf

lazy import numpy as np
lazy import polars as pl

from fsel.report.rows import NO_LABEL
from fsel.report.tables import Example, Table
from fsel.spec.options.learning import REST
from fsel.spec.results.runs import Run, Selected
from fsel.store.catalog import Catalog
lazy from fsel.features.contexts import Excerpts, excerpts_of
lazy from fsel.spec.dataset import Dataset
lazy from fsel.store import datasets

AROUND = 64  # characters on each side
FEW_CELLS = 40  # a row with no more, and with no text of its own, is shown by all its cells


@dataclass(frozen=True)
class _Quoted:
    dataset: Dataset
    excerpts: Excerpts
    # By the classes that took part, then by feature: runs on one dataset list much the same ones.
    examples: dict[tuple[str, ...], dict[str, list[Example]]]


@dataclass(frozen=True)
class Quotes:
    store: Catalog
    count: int  # for each feature or cell
    most_features: int  # of one table
    _latest: dict[str, _Quoted] = field(default_factory=dict)  # the last dataset, by its name

    def of_features(self, run: Run, table: Table) -> Table:
        """`table`; if it lists features, with training rows that have each of the first ones."""
        if not (self.count and table.more_rows is not None and "feature" in table.columns):
            return table
        names = [row["feature"] for row in [*table.rows, *table.more_rows][: self.most_features]]
        known = self._quoted(run).examples.setdefault(tuple(run.classes), {})
        known = {} if _limits(run) else known
        if new := [name for name in names if name not in known]:
            known |= self._having(run, new)
        place = table.columns.index("feature")
        examples = {(row, place): known[name] for row, name in enumerate(names) if known[name]}
        return replace(table, examples=examples)

    def _having(self, run: Run, names: list[str]) -> dict[str, list[Example]]:
        """For each feature, the first training rows that have it, in one fixed random order."""
        dataset = self._quoted(run).dataset
        columns = dataset.features.with_row_index().join(
            pl.DataFrame({"name": names}), "name", maintain_order="right"
        )
        took_part = dataset.instances["split"] != dataset.held_out_split()
        if "label" in dataset.instances and REST not in run.classes:
            took_part &= dataset.instances["label"].is_in(run.classes).fill_null(False)
        shuffled = np.random.default_rng(0).permutation(np.flatnonzero(took_part.to_numpy()))
        cells = dataset.x[:, columns["index"].to_numpy()][shuffled].tocsc()
        if limits := _limits(run):
            own = np.array([limits.get(name, (-inf, inf)) for name in names])
            above, below = np.repeat(own, np.diff(cells.indptr), axis=0).T
            cells.data = cells.data * ((above < cells.data) & (cells.data < below))
        cells.eliminate_zeros()
        owners = np.repeat(np.arange(len(names)), np.diff(cells.indptr))
        early = np.arange(cells.nnz) - cells.indptr[owners] < self.count
        features = [names[owner] for owner in owners[early].tolist()]
        found = self._examples(run, shuffled[cells.indices[early]], features)
        examples: dict[str, list[Example]] = {name: [] for name in names}
        for feature, example in zip(features, found, strict=True):
            examples[feature].append(example)
        return examples

    def of_instances[Key](
        self, run: Run, wanted: Mapping[Key, Sequence[int]]
    ) -> dict[Key, list[Example]]:
        """For each list of instances, the first ones."""
        if not (self.count and wanted):
            return {}
        ids = self._quoted(run).dataset.instances["instance"]
        # A treebank's ambiguous words have no id, and are not in the stored matrix.
        own = {key: some[: self.count] for key, some in wanted.items() if some and None not in some}
        rows = np.searchsorted(ids.to_numpy(), [each for some in own.values() for each in some])
        found = iter(self._examples(run, rows, [None] * len(rows)))
        return {key: list(islice(found, len(some))) for key, some in own.items()}

    def _examples(
        self, run: Run, rows: np.ndarray, features: Sequence[str | None]
    ) -> list[Example]:
        dataset = self._quoted(run).dataset
        instances = dataset.instances[rows]
        labels = instances["label"] if "label" in instances else instances["labels"].list.join(", ")
        found = self._quoted(run).excerpts(rows, features, AROUND)
        return [
            Example(name, label or NO_LABEL, *(excerpt or _cells(dataset, row, feature)))
            for row, feature, name, label, excerpt in zip(
                rows.tolist(), features, instances["name"], labels, found, strict=True
            )
        ]

    def _quoted(self, run: Run) -> _Quoted:
        if run.dataset not in self._latest:
            self._latest.clear()
            dataset = datasets.load(self.store, run.dataset)
            excerpts = excerpts_of(self.store, self.store.entry(run.dataset), dataset)
            self._latest[run.dataset] = _Quoted(dataset, excerpts, {})
        return self._latest[run.dataset]


def _limits(run: Run) -> dict[str, tuple[float, float]]:
    """For each measurement that `select` split at its median, the values that count as having it."""
    return {
        each.name: (
            -inf if each.above is None else each.above,
            inf if each.below is None else each.below,
        )
        for each in (run.features if isinstance(run, Selected) else ())
        if (each.above, each.below) != (None, None)
    }


def _cells(dataset: Dataset, row: int, feature: str | None) -> tuple[str, str, str]:
    """A row's features, with the values that are not 1: those before `feature`, it, and the rest.

    Of a long row, only `feature` or else the first few.
    """
    x = dataset.x
    span = slice(x.indptr[row], x.indptr[row + 1])
    if is_long := bool(span.stop - span.start > FEW_CELLS):
        at = dataset.names.gather(x.indices[span]).index_of(feature) if feature else 0
        span = slice(
            span.start + (at or 0), span.start + (at or 0) + (1 if feature else FEW_CELLS // 4)
        )
    names = [dataset.names[column] for column in x.indices[span].tolist()]
    texts = [
        name if value == 1 else f"{name}={value:.10g}"
        for name, value in zip(names, x.data[span].tolist(), strict=True)
    ]
    if feature not in names:
        return "", "", ", ".join(texts + ["…"] * is_long)
    at = names.index(feature)
    return ", ".join([*texts[:at], ""]), texts[at], ", ".join(["", *texts[at + 1 :]])
