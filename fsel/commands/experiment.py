"""What the commands that select and fit share: load the examples, and record the run."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import scipy.sparse as sp

from fsel.commands.options import OneMethod, RunOptions
from fsel.evaluate.baseline import majority
from fsel.evaluate.engine import Engine
from fsel.evaluate.examples import note_dev_rows, prepare, wants_rest
from fsel.evaluate.lists import run_behind
from fsel.evaluate.metrics import Scorer
from fsel.evaluate.points import Learner, Method, Point
from fsel.evaluate.pooled import Pooled
from fsel.evaluate.scope import Scope
from fsel.evaluate.tables import Fitted, RunTables
from fsel.models.registry import CLASSIFIERS, CRF, DEFAULT, MOST_CRF_LABELS, Penalised
from fsel.runtime.errors import FselError
from fsel.runtime.progress import log
from fsel.runtime.wording import flag_of
from fsel.select.registry import ALL, FOR_ATTRIBUTES, SELECTORS, method_for
from fsel.spec.options.base import Options
from fsel.spec.options.learning import ATTRIBUTE, CV, Decoding, Folds, Size, Threshold
from fsel.spec.recipes import SequenceRecipe
from fsel.spec.results.runs import Heading, Run, ScoredRun
from fsel.store import datasets, runs
from fsel.store.catalog import Catalog


class Experiment:
    """A dataset with the options of one run."""

    def __init__(self, store: Catalog, options: RunOptions, scheduler: str | None = None) -> None:
        self.store, self.options = store, options
        self.entry = store.entry(options.dataset, "dataset")
        dataset = datasets.load(store, options.dataset, ambiguous=wants_rest(options))
        note_dev_rows(dataset, scoring=isinstance(options, Folds))
        held_out = dataset.held_out_split()
        self.width: int = dataset.x.shape[1]
        if not self.width:
            raise FselError(f"{options.dataset!r} has no features. Build it again from other data.")
        if options.keep is not None and getattr(options, "weights", None):
            raise FselError("--weights may prune any feature, so with --keep give --k instead.")
        scope = Scope.of(dataset.features, options)
        self.examples = replace(prepare(dataset, options, held_out), scope=scope)
        self.least, self.most = scope.count(scope.kept, self.width), scope.most(self.width)  # k
        self.scorer = Scorer(self.examples, options.metric or self.examples.default_metric())
        self.engine = Engine(self.examples, self.scorer, scheduler)

    def method(self, name: str) -> Method:
        return Method(name, self.options.only(SELECTORS[name].options))

    def learner(self, name: str | None) -> Learner:
        """The classifier of that name, or the one that suits the dataset."""
        name = name or self._default_model
        own, decoding = self._given(CLASSIFIERS[name].options), self._given(Decoding)
        if isinstance(own, Penalised) and own.refit_C is None:
            own = replace(own, refit_C=self._default_C)
        threshold = self._given(Threshold).threshold if self.examples.data.multi_label else None
        return Learner(name, own, decoding, threshold)

    @property
    def _default_model(self) -> str:
        """Whoever sets an option that only the token-by-token tagger has means that tagger.

        So does whoever gives a chunker history features, which a CRF would leave aside.
        """
        examples, groups = self.examples, (CLASSIFIERS[DEFAULT].options, Decoding)
        asked = any(
            each.name in self.options.given for group in groups for each in group.parameters
        )
        recipe = examples.dataset.recipe
        asked = asked or (recipe.has_chunks and SequenceRecipe.from_json(recipe).has_history)
        suits_crf = examples.sequence and len(examples.classes) <= MOST_CRF_LABELS
        return CRF if suits_crf and not asked else DEFAULT

    @property
    def _default_C(self) -> float | str:
        return 1.0 if self.examples.sequence else CV

    def _given[Group: Options](self, group: type[Group]) -> Group:
        """A command that only selects takes no classifier's options, and gets their defaults."""
        return self.options.only(group) if isinstance(self.options, group) else group()

    def point(self, choice: OneMethod, learner: Learner, default_k: int | None = None) -> Point:
        """The method and size that `choice` asks for. With `default_k`, it always selects."""
        size, name = choice.only(Size), choice.method
        if name == ALL and (named := list(size.named())):
            raise FselError(f"{flag_of(named[0])} is not for --method all, which keeps everything.")
        if name == ALL or not (name or size.named() or default_k):
            return Point(None, size, learner)
        default_k = default_k and max(min(default_k, self.most), self.least)
        if not size.named() and (not name or self.options.by == ATTRIBUTE):
            size = Size(k=default_k)
        if self.options.by == ATTRIBUTE:
            name, size = name or FOR_ATTRIBUTES, self.within(size)
        name = name or method_for(size.named())
        return Point(self.method(name), self.within(SELECTORS[name].size(size, default_k)), learner)

    def within(self, size: Size) -> Size:
        """`size`, checked against the dataset and the user's lists."""
        unit = self.options.by
        if unit == ATTRIBUTE and size.k is None:
            raise FselError("--by attribute counts attributes, so give their number with --k.")
        if size.k and size.k < self.least:
            raise FselError(f"--keep names {self.least:,} {unit}s, so --k cannot be {size.k:,}.")
        if size.k and size.k > self.most:
            note = "%r has %s %ss to choose from, so k=%s keeps them all."
            log.info(note, self.options.dataset, f"{self.most:,}", unit, f"{size.k:,}")
            return replace(size, k=self.most)
        return size

    def narrow(self, columns: np.ndarray) -> None:
        """Give the engine only these columns, and let the full matrix go to make room for its fits.

        `examples` still describes every row and column, for the record, but has no cells.
        """
        narrowed, dataset = self.examples.with_columns(columns), self.examples.dataset
        no_cells = replace(dataset, x=sp.csr_array(dataset.x.shape))
        self.examples = replace(self.examples, dataset=no_cells)
        self.scorer = replace(self.scorer, examples=narrowed)
        self.engine = Engine(narrowed, self.scorer)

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
        if main.folds[0].protocol != self.examples.held_out:
            self._warn_of_lists()
        return ScoredRun(
            **self.heading(),
            run=None,
            protocol=main.folds[0].protocol,
            folds=len(main.folds),
            metric=self.scorer.metric,
            baseline=majority(self.scorer, main.folds),
        )

    def _warn_of_lists(self) -> None:
        """Only lists that this store made are known to have seen the labels."""
        for flag in ("--features", "--keep"):
            if (names := self.examples.scope.lists.get(flag)) is None:
                continue
            if run := run_behind(self.store, self.options.dataset, names):
                log.warning(
                    f"Run {run} chose much the same features as {flag} lists, by these "
                    "rows' labels, so the scores are too high. Score its --method and --k instead."
                )
            else:
                note = "The scores take the list of %s to be made without these rows' labels."
                log.info(note, flag)

    def record[SomeRun: Run](
        self,
        command: str,
        result: SomeRun,
        resolved: RunOptions,
        pooled: Sequence[Pooled] = (),
        final: Sequence[Fitted] = (),
    ) -> SomeRun:
        """Store the run, and return `result` with its number and its tables.

        `resolved` are the options with every choice spelt out that was left to a default.
        """
        points = [each.point for each in pooled] + [each.point for each in final]
        unused = self._unused(points)
        if ignored := [flag_of(name) for name in unused if name in self.options.given]:
            log.info(f"No effect with this dataset, method and model: {', '.join(ignored)}.")
        resolved = replace(resolved, metric=self.scorer.metric)
        used = {name: value for name, value in resolved.as_keywords().items() if name not in unused}
        if "model" in used:
            used["model"] = points[0].learner.name
        if used.get("refit_C", CV) is None:
            used["refit_C"] = self._default_C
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
        every += [Decoding, Threshold]
        in_use = {type(point.learner.options) for point in points}
        in_use |= {type(point.method.options) for point in points if point.method}
        by_token = any(not point.learner.classifier.fits_sentences for point in points)
        if self.examples.sequence and by_token:
            in_use.add(Decoding)
        if self.examples.data.multi_label:
            in_use.add(Threshold)
        used = {each.name for group in in_use for each in group.parameters}
        names = (each.name for group in every for each in group.parameters)
        return [name for name in dict.fromkeys(names) if name not in used]


def pruned(point: Point, weights: int | None) -> Point:
    """`point`, with at most so many non-zero weights."""
    if weights is None:
        return point
    if not point.learner.classifier.fits_sentences:
        raise FselError(
            f"--weights is for --model {CRF}, on chunks or tags, and this model is "
            f"{point.learner.name}. Limit its features with --k."
        )
    return replace(point, weights=weights, counts_weights=True)


def spelt_out[Choice: OneMethod](options: Choice, point: Point) -> Choice:
    """`options` with the method and the size that they came to."""
    method = point.method.name if point.method else ALL
    return replace(options, method=method, **point.size.as_keywords())
