"""`export MODEL`: a linear model as a Python module that needs no fsel, or as JSON."""

import re
import sys
from collections.abc import Callable
from pathlib import Path

from fsel.commands.options import ExportOptions
from fsel.commands.predict import load_model
from fsel.deploy.document import FORMAT_KEY, document, json_text
from fsel.deploy.module import module_text
from fsel.runtime.errors import FselError
from fsel.runtime.files import write_text
from fsel.runtime.progress import log
from fsel.spec.record import Json
from fsel.spec.results.showing import Exported

MANY_WEIGHTS = 500_000
_MARK = re.compile(rf'^ "{FORMAT_KEY}": \d+,$'.encode(), re.M)
_MARK_WITHIN = 100_000  # bytes; in a module it follows the code


def write_module(model: Path, options: ExportOptions) -> Exported:
    if (name := Path(options.out).stem) in {*sys.stdlib_module_names, "fsel"}:
        raise FselError(f"{options.out} would hide the module {name}. Give another name.")
    return _write(model, options, "py", module_text)


def write_json(model: Path, options: ExportOptions) -> Exported:
    return _write(model, options, "json", lambda data: json_text(data) + "\n")


def _write(
    model: Path, options: ExportOptions, format: str, as_text: Callable[[Json], str]
) -> Exported:
    out = Path(options.out)
    if options.features is not None:
        raise FselError("A model is exported whole. Give --features to `fsel train` instead.")
    loaded = load_model(model)
    if out.exists() and out.samefile(model):
        raise FselError(f"{out} is the model itself. Give another name.")
    if out.is_file() and not options.replace and not _is_an_export(out):
        raise FselError(f"{out} exists, and is no exported model. To overwrite it, give --replace.")
    data = document(loaded)
    if (weights := len(data["features"]) * len(data["intercepts"])) > MANY_WEIGHTS:
        note = "Writing %s weights, which will be slow to load. For fewer, train with --k."
        log.info(note, f"{weights:,}")
    write_text(out, as_text(data))
    return Exported(
        model=str(model), format=format, features=len(data["features"]), files=[str(out)]
    )


def _is_an_export(file: Path) -> bool:
    with file.open("rb") as stream:
        return bool(_MARK.search(stream.read(_MARK_WITHIN).replace(b"\r", b"")))
