"""`fsel.load`: a saved model, to predict with in a program of your own."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from os import PathLike as AnyPath
from typing import Any
from unicodedata import category

import numpy as np
import polars as pl
import scipy.sparse as sp

from fsel.api import Store
from fsel.commands.predict import load_model, predictions
from fsel.deploy.flat import flattened
from fsel.deploy.standalone.linear import LinearClassifier
from fsel.deploy.standalone.rows import cell_text
from fsel.deploy.standalone.texts import TextCells
from fsel.deploy.text_settings import kinds_on_demand, text_settings
from fsel.features.task import NewInput
from fsel.io.paths import is_frame
from fsel.models.file import Model
from fsel.runtime.errors import FselError
from fsel.runtime.files import PathLike
from fsel.spec.options.base import Frame
from fsel.store.catalog import Catalog
lazy from fsel.features.tagging import written_labels

Row = Mapping[str, object]
type Inputs = PathLike | Row | Iterable[PathLike] | Iterable[Row] | Frame | np.ndarray | sp.sparray

# Plain Python is the faster way up to about so many characters. The other way, by a matrix, starts
# with work that grows with the model.
FEW_CHARACTERS, MORE_PER_FEATURE = 20_000, 0.5


def load(path: PathLike, store: Store | PathLike | None = None) -> LoadedModel:
    """Open a model file that `train` wrote.

    Only a part-of-speech model needs a `store`, in which it looks up the n-grams of new words.
    """
    folder = store.path if isinstance(store, Store) else store
    return LoadedModel(load_model(path), None if folder is None else Catalog(folder))


class LoadedModel:
    """A trained model, from `fsel.load`. Its methods take one input or several, of its task's kind.

    A string is always a text (or a word, a stem or a sentence), and a `Path` is a file. A table's
    rows can also be a data frame or dicts, and a matrix model takes a matrix.
    """

    def __init__(self, model: Model[Any], store: Catalog | None) -> None:
        self._model, self._store = model, store

    def __repr__(self) -> str:
        sizes = f"{len(self.classes):,} classes, {len(self._model.names):,} features"
        return f"<fsel {self.task} model: {self._model.about.model}, {sizes}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return LoadedModel, (self._model, self._store)  # for worker processes, without the caches

    @property
    def task(self) -> str:
        """What it labels: "text", "table", "pos", "chunk" and so on."""
        return self._model.recipe.task

    @property
    def classes(self) -> list[str]:
        """The labels, in the order of the columns of `predict_proba`."""
        if not self._model.recipe.sequence:
            return list(self._model.classes)
        return sorted(set(written_labels(self._model)))

    @property
    def features(self) -> list[str]:
        """The names of the features that it uses."""
        return list(self._model.names)

    def predict(self, inputs: Inputs) -> list[Any]:
        """The label of each text, row, word or token.

        A multi-label model gives a list of labels for each. A word with no evidence gets None.
        """
        given = _listed(inputs)
        if self._are_few_texts(given) and self._exported:
            return self._exported.predict(given)
        if isinstance(given, list) and not given:
            return []
        found = self._frame(given, labels_only=True)
        return found["labels" if "labels" in found else "label"].to_list()

    def predict_proba(self, inputs: Inputs) -> np.ndarray:
        """A row for each label that `predict` gives, with the probability of each of `classes`.

        A word with no evidence gets NaN.
        """
        given = _listed(inputs)
        if isinstance(given, list) and not given:
            return np.empty((0, len(self.classes)))
        if self._are_few_texts(given) and self._exported:
            return np.array(self._exported.predict_proba(given))
        found = self.predict_frame(given)
        if found.is_empty():
            return np.empty((0, len(self.classes)))
        if "probabilities" not in found:
            raise FselError("Of chunkers and taggers, only a crf gives probabilities.")
        return found["probabilities"].struct.unnest().to_numpy().astype(float, copy=False)

    def predict_frame(self, inputs: Inputs, *, encoding: str = "utf-8") -> pl.DataFrame:
        """Names, labels and probabilities together, as `Store.predict` gives them.

        A chunker or tagger gives a row for each token. `encoding` is that of any files.
        """
        return self._frame(_listed(inputs), encoding)

    def _frame(
        self, given: Any, encoding: str = "utf-8", labels_only: bool = False
    ) -> pl.DataFrame:
        if self._model.recipe.sequence and isinstance(given, list) and not given:
            given = [""]  # a text with no tokens
        if isinstance(given, list) and given and all(isinstance(x, Mapping) for x in given):
            given = _frame_of(given)
        elif isinstance(given, list) and all(isinstance(each, str) for each in given):
            given = np.array(given, object)  # so that none is even looked for on the disk
        found = predictions(self._model, NewInput(self._store, given, encoding), labels_only)
        if self._model.recipe.sequence:
            return _tokens(found)
        return found

    def _are_few_texts(self, given: Any) -> bool:
        if self.task != "text" or not isinstance(given, list):
            return False
        room = FEW_CHARACTERS + MORE_PER_FEATURE * len(self._model.names)
        for text in given:
            if not isinstance(text, str) or (room := room - len(text) - 1) < 0:
                return False
            if not _python_knows(text):
                return False
        return True

    @cached_property
    def _exported(self) -> LinearClassifier | None:
        """The code that `export` writes, on this model's arrays. None if it is not linear."""
        if (data := flattened(self._model)) is None:
            return None
        recipe = self._model.recipe
        cells = TextCells(text_settings(recipe), kinds_on_demand(recipe.word_rule))
        return LinearClassifier(data, cells)


def _listed(inputs: Any) -> Any:
    """Texts, paths or dicts as a list. Frames and matrices stay as they are."""
    if isinstance(inputs, list):
        return inputs
    if isinstance(inputs, str | AnyPath | Mapping):
        return [inputs]
    is_matrix = sp.issparse(inputs) or (
        isinstance(inputs, np.ndarray) and inputs.dtype.kind in "biuf"
    )
    if is_frame(inputs) or is_matrix or not isinstance(inputs, Iterable):
        return inputs
    return list(inputs)


def _python_knows(text: str) -> bool:
    """Whether Python's Unicode has all its characters. Polars, which training uses, may have more."""
    return text.isascii() or text.isprintable() or {"Cn", "Cs"}.isdisjoint(map(category, text))


def _tokens(lines: pl.DataFrame) -> pl.DataFrame:
    """Without the lines that are no tokens, and with the sentences of all inputs counted from 0."""
    # Each input counts its own sentences, and an empty line stands between two inputs.
    tokens = lines.with_columns(gaps=(pl.col.line == "").cum_sum()).drop_nulls("label")
    return tokens.with_columns(sentence=pl.struct("gaps", "sentence").rle_id()).drop("gaps", "line")


def _frame_of(rows: list[Row]) -> pl.DataFrame:
    for number, row in enumerate(rows, 1):
        if odd := row.keys() ^ rows[0].keys():
            raise FselError(
                f"Only one of rows 1 and {number} has the column {min(odd, key=str)!r}. Where a "
                "value is unknown, give None."
            )
    return pl.DataFrame({str(name): [cell_text(row[name]) for row in rows] for name in rows[0]})
