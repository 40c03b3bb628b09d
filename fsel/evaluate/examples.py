"""The rows and classes of a dataset that a run is about."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import polars as pl

from fsel.evaluate.copies import first_copies
from fsel.evaluate.scope import Scope
from fsel.linguistics.chunks import sentence_starts
from fsel.models.columns import take_columns
from fsel.models.data import Data
from fsel.models.weighting import SCALE
from fsel.models.weighting_fit import mostly_measurements
from fsel.runtime.errors import FselError
from fsel.runtime.progress import log
from fsel.spec.dataset import Dataset, is_binary
from fsel.spec.options.learning import REST, Rows
from fsel.spec.recipes import Recipe

MAX_CLASSES = 5000


@dataclass(frozen=True)
class Examples:
    dataset: Dataset
    y: np.ndarray
    classes: list[str]  # of two, the second is the positive one
    seed: int = 0
    unseen: tuple[str, ...] = ()  # labels of the test split alone; their codes follow the classes'
    held_out: str = "test"  # the split that nothing is fitted on
    scope: Scope = field(default_factory=Scope)

    @cached_property
    def data(self) -> Data:
        """What fitting may see. The held-out split's labels are blanked."""
        y = self.y[:, : len(self.classes)].copy() if self.y.ndim == 2 else self.y.copy()
        y[~self.training] = 0
        return Data(self.dataset.x, y, len(self.classes))

    @property
    def labels(self) -> list[str]:
        return [*self.classes, *self.unseen]

    def padded(self, predicted: np.ndarray) -> np.ndarray:
        """Predictions in the shape of `y`."""
        return (
            np.pad(predicted, ((0, 0), (0, len(self.unseen)))) if predicted.ndim == 2 else predicted
        )

    @property
    def sequence(self) -> bool:
        """Whether the rows are tokens, to be decoded a sentence at a time."""
        return self.dataset.recipe.sequence is not None

    @property
    def binary(self) -> bool:
        return len(self.classes) == 2 and not self._needs_f1

    @property
    def _needs_f1(self) -> bool:
        """Chunks and sets of labels are scored label by label, since accuracy says little."""
        return self.data.multi_label or self.dataset.recipe.has_chunks

    def split(self, name: str) -> np.ndarray:
        return (self.dataset.instances["split"] == name).to_numpy()

    @cached_property
    def training(self) -> np.ndarray:
        return ~self.split(self.held_out)

    @cached_property
    def sentences(self) -> np.ndarray | None:
        if "sentence" not in self.dataset.instances:
            return None
        return self.dataset.instances["sentence"].rle_id().to_numpy()

    @cached_property
    def groups(self) -> np.ndarray | None:
        if "group" not in self.dataset.instances:
            return None
        return (self.dataset.instances["group"].rank("dense") - 1).to_numpy()

    @cached_property
    def times(self) -> np.ndarray | None:
        instances = self.dataset.instances
        return instances["time"].to_numpy() if "time" in instances else None

    @cached_property
    def originals(self) -> np.ndarray:
        """For each training row, the first that it is a copy or near copy of; or else itself."""
        return first_copies(self.dataset, self.training)

    def starts(self, rows: np.ndarray) -> np.ndarray:
        """Which of the tokens under the mask `rows` open a sentence."""
        assert self.sentences is not None
        return sentence_starts(self.sentences[rows])

    def default_metric(self) -> str:
        sizes = self.data.class_sizes(self.training)
        rare = self.binary and sizes.min() < sizes.sum() / 4
        if self.data.multi_label:
            return "micro-f1"
        return "f1" if rare or self._needs_f1 else "accuracy"

    def with_columns(self, columns: np.ndarray) -> Examples:
        """`columns` are rising ids."""
        x, features = take_columns(self.dataset.x, columns), self.dataset.features[columns]
        return replace(self, dataset=replace(self.dataset, x=x, features=features), scope=Scope())


def wants_rest(rows: Rows) -> bool:
    return REST in [name.casefold() for name in rows.classes]


def note_dev_rows(dataset: Dataset, scoring: bool) -> None:
    """Say what becomes of a dev split, where the run's heading does not."""
    if not (dev := int((dataset.instances["split"] == "dev").sum())):
        return
    if dataset.held_out_split() == "test":
        log.info(
            f"The {dev:,} rows of the dev split count as training rows here, and settings are tuned on them."
        )
    elif not scoring:
        log.info(f"The {dev:,} rows of the dev split are held out, as there is no test split.")


def prepare(dataset: Dataset, rows: Rows, held_out: str) -> Examples:
    """Apply the choice of classes and the caps, and code the labels."""
    instances = dataset.instances
    if dataset.recipe.sequence and not rows.takes_all:
        raise FselError("Sentences stay whole, so a tagging task takes no class or row options.")
    training = (instances["split"] != held_out).to_numpy()
    if not training.any():
        raise FselError("Every row is in the test split. Ingest a train split too.")
    dataset = _with_scaling(dataset, training)
    if "label" not in instances:
        return _multi_label(dataset, rows, training, held_out)
    labels = instances["label"]
    sizes = dict(labels.filter(training).drop_nulls().value_counts(name="n").iter_rows())
    named = _named(rows, sorted(sizes))
    against_rest = wants_rest(rows) and REST not in map(str.casefold, sizes)
    if against_rest:
        labels = _with_rest(instances, named)
    elif named:
        labels = labels.set(~labels.is_in(named), None)
    if small := sorted(c for c in named or sizes if sizes[c] < rows.min_per_class):
        log.info("Left out, with fewer than %d rows: %s.", rows.min_per_class, ", ".join(small))
        labels = labels.set(labels.is_in(small).fill_null(False), None)
    trained = set(labels.filter(training).drop_nulls().unique())
    if len(trained) < 2:
        only = f"only the class {trained.pop()!r}" if trained else "no class"
        raise FselError(
            f"That leaves {only}, and selection needs two. Name two classes, as --classes a,b, "
            "or one against the others, as --classes a,rest."
        )
    _check_classes(len(trained))
    classes, unseen = sorted(trained), _unseen(labels, trained)
    if len(classes) == 2:  # the named class is positive; otherwise the rarer, else the later
        classes.sort(key=lambda c: c != REST if against_rest else -sizes[c])
    codes = labels.replace_strict(
        {c: n for n, c in enumerate([*classes, *unseen])}, default=-1, return_dtype=pl.Int64
    )
    y = codes.fill_null(-1).to_numpy()
    keep = _capped(y, training, rows)
    return Examples(dataset.rows(keep), y[keep], classes, rows.seed, unseen, held_out)


def _with_scaling(dataset: Dataset, training: np.ndarray) -> Dataset:
    x, recipe = dataset.x, dataset.recipe
    if recipe.weighting or recipe.counts_words or is_binary(x):
        return dataset
    if not mostly_measurements(dataset.rows(training).x):
        return dataset
    return replace(dataset, recipe=Recipe.from_json({**recipe, "weighting": SCALE}))


def _check_classes(count: int) -> None:
    if count > MAX_CLASSES:
        raise FselError(
            f"There are {count:,} classes, over the limit of {MAX_CLASSES:,}. Check that the right "
            "column gave the labels, or leave out the rare ones with --min-per-class."
        )


def _unseen(labels: pl.Series, trained: Collection[str]) -> tuple[str, ...]:
    if unseen := tuple(sorted(set(labels.drop_nulls().unique()) - set(trained))):
        log.info(
            "Only the held-out split has these labels, so they count as errors: %s.",
            ", ".join(unseen[:12]),
        )
    return unseen


def _named(rows: Rows, known: list[str]) -> list[str]:
    """The classes in --classes, as the dataset spells them."""
    spelling = {name.casefold(): name for name in known} | {name: name for name in known}
    named = []
    for name in rows.classes:
        if found := spelling.get(name) or spelling.get(name.casefold()):
            named.append(found)
        elif name.casefold() != REST:
            raise FselError(
                f"There is no class {name!r}. The classes are: {', '.join(known[:60])}."
            )
    return named


def _with_rest(instances: pl.DataFrame, named: list[str]) -> pl.Series:
    """The complement is every row that never has a named label, ambiguous ones included."""
    every = pl.concat_list("label")
    every = pl.coalesce("labels", every) if "labels" in instances else every
    never = ~every.list.eval(pl.element().is_in(named)).list.any()
    return instances.select(pl.when(never).then(pl.lit(REST)).otherwise("label")).to_series()


def _capped(y: np.ndarray, training: np.ndarray, rows: Rows) -> np.ndarray:
    """Which rows stay. A test split stays whole."""
    keep = y >= 0
    sizes = np.bincount(y[keep & training])
    cap = min(rows.max_per_class or len(y), sizes[sizes > 0].min() if rows.balanced else len(y))
    rng = np.random.default_rng(rows.seed)
    for label in np.flatnonzero(sizes > cap):
        keep[rng.permutation(np.flatnonzero(training & (y == label)))[cap:]] = False
    return keep


def _multi_label(dataset: Dataset, rows: Rows, training: np.ndarray, held_out: str) -> Examples:
    labels = dataset.instances["labels"]
    sizes = dict(labels.filter(training).explode().drop_nulls().value_counts().iter_rows())
    known = sorted(sizes)
    named = _named(rows, known)
    if wants_rest(rows) and len(named) == 1:
        label = pl.when(pl.col.labels.list.contains(named[0])).then(pl.lit(named[0]))
        instances = dataset.instances.with_columns(label=label.otherwise(pl.lit(f"not {named[0]}")))
        return prepare(replace(dataset, instances=instances), rows, held_out)
    if rows.balanced or rows.max_per_class or wants_rest(rows):
        raise FselError("Rows have several labels here. For that, pick one: --classes a,rest.")
    wanted = [c for c in named or known if sizes[c] >= rows.min_per_class]
    _check_classes(len(wanted))
    has = {c: labels.list.contains(c).to_numpy() for c in wanted}
    if not has:
        raise FselError("No label is left. Lower --min-per-class.")
    unseen = () if named else _unseen(labels.explode(), known)
    y = np.column_stack([*has.values(), *(labels.list.contains(c).to_numpy() for c in unseen)])
    return Examples(dataset, y, list(has), rows.seed, unseen, held_out)
