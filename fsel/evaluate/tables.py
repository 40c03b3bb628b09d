"""A run's tables, which the store records and its result offers as frames."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import polars as pl

from fsel.evaluate.examples import Examples
from fsel.evaluate.folds import Fold
from fsel.evaluate.points import Point
from fsel.evaluate.pooled import Pooled
from fsel.evaluate.weights import Weights
from fsel.select.base import Selection
from fsel.spec.results.scores import MEASURES
from fsel.store.schema import TABLES

SLICE = 500_000  # weights that are spelt out as rows at once, to be stored

_TYPES = {"varchar": pl.String, "integer": pl.Int32, "double": pl.Float64}
Block = tuple[Point, Fold, dict[str, np.ndarray]]


@dataclass(frozen=True)
class Fitted:
    """What a point came to on one fold's training rows."""

    point: Point
    fold: Fold
    selection: Selection | None
    weights: Sequence[Weights] = ()


@dataclass(frozen=True, eq=False)
class RunTables:
    examples: Examples
    pooled: Sequence[Pooled]
    final: Sequence[Fitted]

    def frame(self, table: str) -> pl.DataFrame:
        return getattr(self, table)

    def slices(self) -> list[tuple[str, Callable[[], pl.DataFrame]]]:
        """The recorded tables in pieces, each with a function that makes its rows."""
        pieces: list[list[Fitted]] = [[]]
        size = 0
        for each in self._fitted():
            if size >= SLICE:
                pieces.append([])
                size = 0
            pieces[-1].append(each)
            size += sum(model.values.size for model in each.weights)
        return [
            *(("weights", partial(self._weights, piece)) for piece in pieces),
            *(
                (table, partial(self.frame, table))
                for table in ("selections", "results", "predictions")
            ),
        ]

    @cached_property
    def results(self) -> pl.DataFrame:
        """Scores on each fold."""
        return self._frame(
            "results",
            [
                (
                    each.point,
                    fold,
                    {"features": np.array([outcome.features])}
                    | {m: each.by_fold[m][f : f + 1] for m in (*MEASURES, "score")}
                    | {"refit_C": np.array([outcome.C or np.nan])},
                )
                for each in self.pooled
                for f, (fold, outcome) in enumerate(zip(each.folds, each.outcomes, strict=True))
            ],
        )

    @cached_property
    def selections(self) -> pl.DataFrame:
        """The features kept on each fold, by rank."""
        return self._frame(
            "selections",
            [
                (
                    each.point,
                    each.fold,
                    {
                        "rank": np.arange(len(kept.columns)) + 1,
                        "feature": kept.columns,
                        "score": kept.scores,
                    },
                )
                for each in self._fitted()
                if (kept := each.selection)
            ],
        )

    @property
    def stability(self) -> pl.DataFrame:
        """How many folds chose each feature, and its mean rank where it was chosen."""
        keys = ["model", "method", "size", "protocol", "name"]
        chosen = self.selections.group_by(keys).agg(folds=pl.len(), rank=pl.col("rank").mean())
        return chosen.sort(*keys[:-1], -pl.col.folds.cast(int), "rank", "name")

    @cached_property
    def weights(self) -> pl.DataFrame:
        """The weights of each linear model. A null feature is the intercept."""
        return self._weights(self._fitted())

    def _weights(self, fitted: Iterable[Fitted]) -> pl.DataFrame:
        blocks: list[Block] = []
        names: dict[str, int] = {}
        for each in fitted:
            for features, labels, values in each.weights:
                codes = [names.setdefault(label, len(names)) for label in labels]
                block = {
                    "feature": np.repeat(np.append(features, -1), len(labels)),
                    "label": np.tile(codes, len(values)),
                    "weight": values.ravel(),
                }
                blocks.append((each.point, each.fold, block))
        return self._frame("weights", blocks, pl.Series(list(names), dtype=pl.String))

    @cached_property
    def predictions(self) -> pl.DataFrame:
        """The class predicted for each held-out instance."""
        examples = self.examples
        names = {name: code for code, name in enumerate(examples.labels)}

        def codes(y: np.ndarray) -> np.ndarray:
            if y.ndim == 1:
                return y
            sets, places = np.unique(y, axis=0, return_inverse=True)
            joined = (", ".join(np.array(examples.labels)[row]) for row in sets)
            return np.array([names.setdefault(text, len(names)) for text in joined])[places]

        gold = codes(examples.y)
        blocks = [
            (
                each.point,
                fold,
                {
                    "row": np.flatnonzero(fold.test),
                    "label": gold[fold.test],
                    "predicted": codes(outcome.predicted),
                },
            )
            for each in self.pooled
            for fold, outcome in zip(each.folds, each.outcomes, strict=True)
        ]
        return self._frame("predictions", blocks, pl.Series(list(names), dtype=pl.String))

    def _fitted(self) -> Iterator[Fitted]:
        yield from self.final
        for each in self.pooled:
            for fold, outcome in zip(each.folds, each.outcomes, strict=True):
                yield Fitted(each.point, fold, outcome.selection, outcome.weights)

    def _frame(
        self, table: str, blocks: list[Block], labels: pl.Series | None = None
    ) -> pl.DataFrame:
        """Join the blocks, repeat each one's point and fold beside it, and put names to codes."""
        schema = {name: _TYPES[kind] for name, (kind, _) in TABLES[table].columns.items()}
        if not blocks:
            return pl.DataFrame(schema=schema)
        heads = [(*p.setting.values(), p.size.k, f.protocol, f.number) for p, f, _ in blocks]
        columns = {
            name: np.concatenate([block[name] for *_, block in blocks]) for name in blocks[0][2]
        }
        lengths = [len(next(iter(block.values()))) for *_, block in blocks]
        frame = pl.DataFrame(heads, dict(list(schema.items())[:6]), orient="row")
        frame = frame[np.repeat(np.arange(len(blocks)), lengths)].hstack(
            pl.DataFrame(columns, nan_to_null=table == "results")
        )
        dataset = self.examples.dataset
        if "feature" in frame:
            frame = frame.with_columns(pl.col.feature.replace(-1, None))
            frame = frame.with_columns(name=dataset.names.gather(frame["feature"]))
        if "row" in frame:
            frame = frame.hstack(dataset.instances.select("instance", "name")[columns["row"]])
        if labels is not None:
            frame = frame.with_columns(
                labels.gather(frame[c]).alias(c) for c in ("label", "predicted") if c in frame
            )
        return frame.select(pl.col(name).cast(kind) for name, kind in schema.items())
