"""What the commands that select and fit share: load the examples, and record the run."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
import scipy.sparse as sp

from fsel.commands.options import OneMethod, RunOptions
from fsel.evaluate.engine import Engine
from fsel.evaluate.examples import held_out_split, prepare, wants_rest
from fsel.evaluate.metrics import Scorer
from fsel.evaluate.points import Learner, Method, Point
from fsel.evaluate.pooled import Pooled
from fsel.evaluate.tables import Fitted, RunTables
from fsel.models import registry as classifiers
from fsel.models.registry import CLASSIFIERS
from fsel.runtime.errors import FselError
from fsel.runtime.progress import log
from fsel.runtime.wording import flag_of
from fsel.select.registry import ALL, SELECTORS
from fsel.spec.options.base import Options
from fsel.spec.options.learning import Decoding, Folds, Size
from fsel.spec.results.runs import Heading, Run, ScoredRun
from fsel.store import datasets, runs
from fsel.store.catalog import Catalog

SomeRun = TypeVar("SomeRun", bound=Run)


class Experiment:
    """A dataset with the options of one run."""

    def __init__(self, store: Catalog, options: RunOptions) -> None:
        self.store, self.options = store, options
        self.entry = store.entry(options.dataset, "dataset")
        dataset = datasets.load(store, options.dataset, ambiguous=wants_rest(options))
        held_out = held_out_split(dataset, scoring=isinstance(options, Folds))
        self.examples = prepare(dataset, options, held_out)
        self.width: int = dataset.x.shape[1]
        if not self.width:
            raise FselError(f"{options.dataset!r} has no features. Build it again from other data.")
        metric = options.metric if isinstance(options, Folds) else None
        self.scorer = Scorer(self.examples, metric or self.examples.default_metric())
        self.engine = Engine(self.examples, self.scorer)

    def method(self, name: str) -> Method:
        return Method(name, self.options.only(SELECTORS[name].options))

    def learner(self, name: str) -> Learner:
        own = self.options.only(CLASSIFIERS[name].options)
        return Learner(name, own, self.options.only(Decoding))

    def point(self, choice: OneMethod, learner: Learner, default_k: int | None = None) -> Point:
        """The method and size that `choice` asks for."""
        size = choice.only(Size)
        if choice.method is None or choice.method == ALL:
            if named := list(size.named()):
                raise FselError(f"{flag_of(named[0])} needs a --method: {', '.join(SELECTORS)}.")
            return Point(None, size, learner)
        size = SELECTORS[choice.method].size(size, default_k and min(default_k, self.width))
        return Point(self.method(choice.method), self.within(size), learner)

    def within(self, size: Size) -> Size:
        if size.k and size.k > self.width:
            note = "%r has %s features, so k=%s keeps them all."
            log.info(note, self.options.dataset, f"{self.width:,}", f"{size.k:,}")
            return replace(size, k=self.width)
        return size

    def narrow(self, columns: np.ndarray) -> None:
        """Give the engine only these columns, and let the full matrix go to make room for its fits.

        `examples` still describes every row and column, for the record, but has no cells.
        """
        narrowed, dataset = self.examples.with_columns(columns), self.examples.dataset
        no_cells = replace(dataset, x=sp.csr_array(dataset.x.shape))
        self.examples = replace(self.examples, dataset=no_cells)
        self.scorer = replace(self.scorer, examples=narrowed)
        self.engine = replace(self.engine, examples=narrowed, scorer=self.scorer)

    def heading(self) -> Heading:
        examples = self.examples
        return Heading(
            dataset=self.options.dataset,
            instances=len(examples.y),
            columns=self.width,
            classes=examples.classes,
            unseen=list(examples.unseen),
            positive=examples.classes[1] if examples.binary else None,
        )

    def scored_heading(self, main: Pooled) -> ScoredRun:
        return ScoredRun(
            **self.heading(),
            run=None,
            protocol=main.folds[0].protocol,
            folds=len(main.folds),
            metric=self.scorer.metric,
        )

    def record(
        self,
        command: str,
        result: SomeRun,
        resolved: Options,
        pooled: Sequence[Pooled] = (),
        final: Sequence[Fitted] = (),
    ) -> SomeRun:
        """Store the run, and return `result` with its number and its tables.

        `resolved` are the options with every choice spelt out that was left to a default.
        """
        unused = self._unused([each.point for each in pooled] + [each.point for each in final])
        if ignored := [flag_of(name) for name in unused if name in self.options.given]:
            log.info(f"No effect with this dataset, method and model: {', '.join(ignored)}.")
        if isinstance(resolved, Folds):
            resolved = replace(resolved, metric=self.scorer.metric)
        used = {name: value for name, value in resolved.as_keywords().items() if name not in unused}
        tables = RunTables(self.examples, pooled, final)
        number = runs.record(
            self.store,
            command,
            (self.options.dataset, self.entry),
            used,
            result,
            tables.slices(),
        )
        return replace(result, run=number, tables=tables)

    def _unused(self, points: Sequence[Point]) -> list[str]:
        """The options that belong only to methods and classifiers which are not in `points`."""
        every = [each.options for each in (*SELECTORS.components(), *CLASSIFIERS.components())]
        every.append(Decoding)
        in_use = {type(point.learner.options) for point in points}
        in_use |= {type(point.method.options) for point in points if point.method}
        if self.examples.sequence:
            in_use.add(Decoding)
        used = {each.name for group in in_use for each in group.parameters}
        names = (each.name for group in every for each in group.parameters)
        return [name for name in dict.fromkeys(names) if name not in used]


def no_learner() -> Learner:
    """For a run that only selects. Its tables name the default classifier."""
    return Learner(classifiers.DEFAULT, CLASSIFIERS[classifiers.DEFAULT].options(), Decoding())


def spelt_out(options: OneMethod, point: Point) -> OneMethod:
    """`options` with the method and the size that they came to."""
    return replace(options, method=point.setting.method, **point.size.as_keywords())
