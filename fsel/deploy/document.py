"""A linear text or table model as one JSON document. `docs/deploying.md` describes its keys."""

import json
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from fsel.deploy.flat import Features, flattened
from fsel.deploy.text_settings import kinds_table, text_settings
from fsel.formats.table import TableRecipe, values_by_column
from fsel.formats.values.kinds import CATEGORY
from fsel.formats.values.numbers import COMMA
from fsel.io.spelling import are_answers, spelling_key
from fsel.models.file import Model
from fsel.runtime.errors import FselError
from fsel.runtime.version import VERSION
from fsel.spec.record import Json

FORMAT_KEY, FORMAT = "fsel_export", 1
_INSTEAD = "In Python, fsel.load applies any model."
_NOT_ASCII = re.compile("[^ -~]")
_compact = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def document(model: Model[Any]) -> Json:
    """The model as plain data, or an error that says why it cannot be that."""
    recipe = model.recipe
    if recipe.task not in ("text", "table"):
        raise FselError(
            f"Only models of texts or tables can be exported, and this one's task is {recipe.task}. "
            + _INSTEAD
        )
    if (data := flattened(model)) is None:
        raise FselError(
            f"Only linear models can be exported, and {model.about.model} is not linear. Train one "
            f"with --model logistic or svm. {_INSTEAD}"
        )
    if recipe.task == "text":
        settings = text_settings(recipe) | {"kinds": kinds_table(recipe.word_rule)}
    else:
        settings = _table_settings(recipe, model.names)
    features = _plain(data.pop("features"))
    heading = {FORMAT_KEY: FORMAT, "fsel_version": VERSION, "task": recipe.task}
    return {**heading, **data, "features": features, recipe.task: settings}


def _table_settings(recipe: TableRecipe, names: list[str]) -> Json:
    """Only the columns that the model's features come from."""
    known, columns = values_by_column(names), {}
    for column, kind in recipe.columns.items():
        if column not in known:
            continue
        columns[column] = about = dict[str, Any](kind=kind)
        if kind == CATEGORY:
            about["values"] = values = sorted(known[column])
            any_spelling = not recipe.exact_categories or are_answers(values)
            about["spellings"] = {spelling_key(value): value for value in values if any_spelling}
    return {"decimal_mark": "," if recipe.decimal == COMMA else ".", "columns": columns}


def _plain(features: Features) -> dict[str, Json]:
    # A shift is compared with cells, so it must stay the very same number.
    numbers = {
        key: (array if key == "shift" else _with_own_digits(array)).tolist()
        for key, array in features.numbers.items()
    }
    rows = zip(features.names, *numbers.values(), strict=True)
    return {name: dict(zip(numbers, row, strict=True)) for name, *row in rows}


def _with_own_digits(array: np.ndarray) -> np.ndarray:
    """Single precision needs up to 9 digits. Merely widened, it would be written with 17."""
    if array.dtype != np.float32:
        return array
    digits = pl.Series(array.ravel()).cast(pl.String)
    return digits.cast(pl.Float64).to_numpy().reshape(array.shape)


def json_text(value: Any, indent: str = "") -> str:
    """JSON with a line for each feature, state and kind."""
    if not (isinstance(value, Mapping) and any(map(_needs_a_line, value.values()))):
        return _visible(_compact(value))
    inner = indent + " "
    lines = (f"{inner}{json_text(key)}: {json_text(each, inner)}" for key, each in value.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def _needs_a_line(value: object) -> bool:
    is_table = isinstance(value, list) and bool(value) and isinstance(value[0], list)
    return is_table or isinstance(value, dict)


def _visible(text: str) -> str:
    """Escape what cannot be seen, and what could turn the line around or break it in an editor."""
    if text.isprintable():
        return text
    return _NOT_ASCII.sub(lambda c: c[0] if c[0].isprintable() else json.dumps(c[0])[1:-1], text)
