"""What select, evaluate, sweep, compare and train share: load a task, and record the result."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fsel.evaluate import folds as folding
from fsel.evaluate.engine import Engine, Point
from fsel.evaluate.examples import prepare, wants_rest
from fsel.evaluate.folds import Fold
from fsel.evaluate.metrics import Scorer
from fsel.evaluate.pooled import Pooled
from fsel.evaluate.tables import Fitted, Result
from fsel.runtime.errors import FselError
from fsel.runtime.progress import log
from fsel.spec.options import (
    ALL,
    MODELS_OF,
    Choice,
    Folds,
    Learner,
    Ranking,
    Rows,
    Size,
    flag,
    refuse_rest,
    take,
)
from fsel.store import datasets, runs
from fsel.store.catalog import Catalog

_TABLES = ("selections", "weights", "results", "predictions")


class Experiment:
    """A dataset with the options of one run."""

    def __init__(self, store: Catalog, dataset: str, options: dict[str, Any]) -> None:
        self.store, self.name, self.options = store, dataset, dict(options)
        left = dict(options)
        rows, self.choice = take(Rows, left), take(Choice, left)
        self.folds = take(Folds, left)
        ranking = take(Ranking, left)
        self.learner = take(Learner, left)
        refuse_rest(left)
        self.whole_dataset = replace(rows, seed=0) == Rows()
        self.entry = store.entry(dataset, "dataset")
        self.examples = prepare(datasets.load(store, dataset, ambiguous=wants_rest(rows)), rows)
        if not self.width:
            raise FselError(f"{dataset!r} has no features. Build it again from other data.")
        self.scorer = Scorer(self.examples, self.folds.metric or self.examples.default_metric())
        self.engine = Engine(self.examples, ranking, self.scorer)

    def note_unused(self, points: Sequence[Point]) -> None:
        """Say which of the options given have no effect here."""
        models, methods = {p.learner.model for p in points}, {p.method for p in points}
        used = {name: models & set(takers) for name, takers in MODELS_OF.items()}
        used |= dict.fromkeys(("rule", "votes", "rank_scheme"), methods & {"bd", "l1"})
        unused = [name for name in self.options if not used.get(name, True)]
        if not self.examples.sequence:
            unused += [name for name in ("lambda_", "beam") if name in self.options]
        if unused:
            log.info(
                "No effect with this dataset, method and model: %s.", ", ".join(map(flag, unused))
            )

    @property
    def width(self) -> int:
        return self.examples.data.x.shape[1]

    def point(self, default_k: int | None = None) -> Point:
        """The method and size that the options ask for."""
        method, size = self.choice.resolved(default_k and min(default_k, self.width))
        return Point(method, self.within(size), self.learner)

    def everything(self) -> Point:
        return Point(ALL, Size(), self.learner)

    def within(self, size: Size) -> Size:
        if size.k and size.k > self.width:
            log.info(f"{self.name!r} has {self.width:,} features, so k={size.k:,} keeps them all.")
            return replace(size, k=self.width)
        return size

    def outer_folds(self) -> list[Fold]:
        return folding.outer(self.examples, self.folds)

    def whole(self) -> Fold:
        """Every row but the test split, with nothing held out."""
        return Fold(ALL, 0, self.examples.training, np.zeros_like(self.examples.training))

    def heading(self, scored: Pooled | None = None) -> dict[str, Any]:
        heading = {
            "dataset": self.name,
            "instances": len(self.examples.y),
            "columns": self.width,
            "classes": self.examples.classes,
            "unseen": list(self.examples.unseen),
            "positive": self.examples.classes[1] if self.examples.binary else None,
        }
        if scored:
            heading |= {"protocol": scored.folds[0].protocol, "folds": len(scored.folds)}
            heading["metric"] = self.scorer.metric
        return heading

    def finish(
        self,
        command: str,
        summary: dict[str, Any],
        scored: Sequence[Pooled] = (),
        final: Sequence[Fitted] = (),
    ) -> Result:
        self.note_unused([each.point for each in scored] + [each.point for each in final])
        result = Result(summary, self.examples, scored, final)
        summary["run"] = runs.record(
            self.store,
            command,
            (self.name, self.entry),
            self.options,
            summary,
            lambda: {table: getattr(result, table) for table in _TABLES},
        )
        return result


def describe(point: Point) -> dict[str, Any]:
    return {"model": point.learner.model, "method": point.method, "size": str(point.size)}


def with_grouped(scored: dict[str, list[Pooled]], place: int) -> dict[str, Any]:
    """A point's scores under the main protocol, and under `grouped` if that is a second one."""
    main, *others = (each[place] for each in scored.values())
    extra = {
        other.folds[0].protocol: other.summary()
        for other in others
        if other.folds[0].protocol != folding.INNER
    }
    return describe(main.point) | main.summary() | extra
