"""The model file: a NumPy `.npz` archive of a JSON header and plain arrays. No pickle."""

import io
import json
import zipfile
from dataclasses import dataclass, fields, is_dataclass
from importlib import import_module
from pathlib import Path
from typing import IO, Any

import numpy as np
import scipy.sparse as sp

from fsel.models.registry import CLASSIFIERS
from fsel.runtime.errors import FselError
from fsel.runtime.files import PathLike, replacing
from fsel.spec.recipes import Recipe
from fsel.spec.results.runs import ModelSummary

FORMAT = 2  # it adds fields to the recipes, whose defaults mean what format 1 did
MAX_BYTES = 8 << 30  # unpacked

# The classes that any model file may name, with their modules. A classifier can declare more.
_SHARED_CLASSES = {
    "LinearModel": "fsel.models.linear",
    "AnyOf": "fsel.models.classifier",
    "Weighted": "fsel.models.classifier",
    "Thresholded": "fsel.models.classifier",
    "Cut": "fsel.models.classifier",
    "Tree": "fsel.models.tree",
    "Tagger": "fsel.models.tagger",
    "Crf": "fsel.models.crf.model",
}


@dataclass(frozen=True)
class Model[R: Recipe]:
    """A classifier over the features `names` alone, and the recipe that computes them."""

    classifier: Any
    classes: list[str]
    names: list[str]
    columns: list[int]  # where those features stood in the dataset
    recipe: R
    about: ModelSummary


def save(model: Model[Recipe], path: PathLike) -> None:
    arrays: dict[str, np.ndarray] = {}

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


def load(path: PathLike) -> Model[Recipe]:
    if not Path(path).is_file():
        raise FselError(
            f"There is no model file {path}. Make one with `fsel train DATASET --out {path}`."
        )
    try:
        with Path(path).open("rb") as stream:
            arrays = _arrays(stream)
        header = json.loads(arrays["header"].tobytes())
        if (version := header.pop("fsel_model")) <= FORMAT:
            header["classifier"] = _decoded(header["classifier"], arrays)
            header["recipe"] = Recipe.from_json(header["recipe"])
            header["about"] = ModelSummary.from_json(header["about"])
            return Model(**header)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise damaged(path) from error
    raise FselError(
        f"{path} is a model of format {version}, newer than this fsel reads. Upgrade fsel."
    )


def damaged(path: PathLike) -> FselError:
    return FselError(f"{path} is not an fsel model, or is damaged. Train it again.")


def _arrays(stream: IO[bytes]) -> dict[str, np.ndarray]:
    """Each member is read to its end, which compares its checksum, before NumPy parses it."""
    try:
        with zipfile.ZipFile(stream) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise ValueError("too large")
            return {
                name.removesuffix(".npy"): np.lib.format.read_array(
                    io.BytesIO(archive.read(name)), allow_pickle=False
                )
                for name in archive.namelist()
            }
    except MemoryError:
        raise
    except Exception as error:  # a changed bit can ask for any method, password or offset
        raise ValueError("not a whole archive of arrays") from error


def _decoded(value: Any, arrays: dict[str, np.ndarray]) -> Any:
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
    kind = getattr(import_module(_modules()[value["type"]]), value["type"])
    return kind(**{name: _decoded(part, arrays) for name, part in value["fields"].items()})


def _modules() -> dict[str, str]:
    """The only classes that a file can name, with the modules that define them."""
    declared = {name: each.module for each in CLASSIFIERS.components() for name in each.saved_as}
    return _SHARED_CLASSES | declared
