"""The model file: a NumPy `.npz` archive of a JSON header and plain arrays. No pickle."""

import json
import zipfile
import zlib
from dataclasses import dataclass, fields, is_dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp

from fsel.runtime.errors import FselError
from fsel.runtime.files import PathLike, replacing

FORMAT = 1
MAX_BYTES = 8 << 30  # unpacked

# The only types that a file can name, with the modules that define them.
_TYPES = {
    "LinearModel": "linear",
    "AnyOf": "classifier",
    "Weighted": "classifier",
    "Bayes": "scorers",
    "Kernel": "scorers",
    "Neighbours": "scorers",
    "Tree": "tree",
    "Tagger": "tagger",
}


@dataclass(frozen=True)
class Model:
    """A classifier over the features `names` alone, and the recipe that computes them."""

    classifier: Any
    classes: list[str]
    names: list[str]
    columns: list[int]  # where those features stood in the dataset
    recipe: dict[str, Any]
    about: dict[str, Any]


def save(model: Model, path: PathLike) -> None:
    arrays: dict[str, Any] = {}

    def encoded(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            arrays[key := f"a{len(arrays)}"] = value
            return {"array": key}
        if sp.issparse(value):
            return {"csr": encoded([value.data, value.indices, value.indptr]), "shape": value.shape}
        if is_dataclass(value):
            parts = {each.name: encoded(getattr(value, each.name)) for each in fields(value)}
            return {"type": type(value).__name__, "fields": parts}
        if isinstance(value, list):
            return [encoded(item) for item in value]
        return value.item() if isinstance(value, np.generic) else value

    header = {"fsel_model": FORMAT, **vars(model), "classifier": encoded(model.classifier)}
    text = np.frombuffer(json.dumps(header, ensure_ascii=False).encode(), np.uint8)
    with (
        replacing(path) as scratch,
        zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name, array in {"header": text, **arrays}.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def load(path: PathLike) -> Model:
    if not Path(path).is_file():
        raise FselError(
            f"There is no model file {path}. Make one with `fsel train DATASET --out {path}`."
        )
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise ValueError("too large")
        with np.load(path, allow_pickle=False) as arrays:
            header = json.loads(arrays["header"].tobytes())
            if (version := header.pop("fsel_model")) <= FORMAT:
                return Model(**{**header, "classifier": _decoded(header["classifier"], arrays)})
    except (
        ValueError,
        KeyError,
        TypeError,
        EOFError,
        RecursionError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise FselError(f"{path} is not an fsel model, or is damaged. Train it again.") from error
    raise FselError(
        f"{path} is a model of format {version}, newer than this fsel reads. Upgrade fsel."
    )


def _decoded(value: Any, arrays: Any) -> Any:
    if isinstance(value, list):
        return [_decoded(item, arrays) for item in value]
    if not isinstance(value, dict):
        return value
    if "array" in value:
        return arrays[value["array"]]
    if "csr" in value:
        x = sp.csr_array(tuple(_decoded(value["csr"], arrays)), tuple(value["shape"]))
        x.check_format()
        return x
    kind = getattr(import_module(f"fsel.models.{_TYPES[value['type']]}"), value["type"])
    return kind(**{name: _decoded(part, arrays) for name, part in value["fields"].items()})
