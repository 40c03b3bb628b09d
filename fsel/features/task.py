"""What a task does: build a dataset, and give new input the same features."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from fsel.spec.options.layout import NO_OPTIONS, LayoutOptions
from fsel.spec.recipes import Recipe
from fsel.spec.results.ingested import Built
from fsel.store.catalog import Catalog

# Not lazy imports: a dataclass looks at its annotations, and would load them.
if TYPE_CHECKING:
    import polars as pl

    from fsel.models.file import Model
    from fsel.spec.dataset import Dataset


@dataclass(frozen=True)
class NewInput:
    """What `predict`, `score` or `explain prediction` was given, and how to read it."""

    store: Catalog | None  # None for a model that `fsel.load` opened without one
    inputs: Any  # paths, texts, a frame or a matrix
    encoding: str
    layout: LayoutOptions = NO_OPTIONS
    text: tuple[str, ...] = ()
    label: str | None = None


class Labelled(NamedTuple):
    inputs: Any  # what to predict, as `featurise` takes it
    truth: pl.DataFrame  # with `label` or `labels`, in the same order


@dataclass(frozen=True)
class TaskCode[R: Recipe]:
    recipe: type[R]
    # New instances with their cells. Columns that the model lacks are dropped afterwards. A
    # boolean column `known` among the instances marks those that there is evidence about.
    featurise: Callable[[Model[R], NewInput], Dataset]
    # From the task's options. None where an ingest gives the dataset directly.
    build: Callable[[Catalog, Any], Built] | None = None
    # For `score --model`. Sentences need none: their labels are in their lines.
    read_labelled: Callable[[Model[R], NewInput], Labelled] | None = None
    names_label: bool = True  # whether `read_labelled` heeds the name of a column of labels
    expects_features: bool = False  # whether a row without any deserves a note


class Evidence(NamedTuple):
    """What `explain` can show behind a task's cells."""

    # From the store, a recipe and an instance's name: a row for each `feature` that it has.
    of_instance: Callable[[Catalog, Recipe, str], pl.DataFrame]
    # From the names of a dataset and a feature: a query with a row for each instance's `name`.
    of_feature: Callable[[str, str], str]
