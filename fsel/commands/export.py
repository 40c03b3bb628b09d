"""`export`: a dataset as a matrix file, a model as code or data, or the store as one database."""

import os
from pathlib import Path

from fsel.commands.exports import EXPORTS, Export
from fsel.commands.options import ExportOptions
from fsel.runtime.errors import FselError, check_choice
from fsel.runtime.files import PathLike, beside
from fsel.runtime.progress import log
from fsel.spec.results.showing import Exported
from fsel.store.catalog import Catalog
lazy from fsel.io.name_lists import listed
lazy from fsel.store import datasets


def export(store: Catalog, options: ExportOptions) -> Exported:
    out, dataset = Path(options.out), options.dataset
    format = EXPORTS[options.format] if options.format else _by_ending(out)
    if format.of_model:
        store.check_output(options.out)
        return format.load()(_model_file(store, dataset, format), options)
    # An earlier export may be written again, even if it has been ingested since.
    earlier = [
        name
        for name, entry in store.manifest().entries.items()
        if entry.params.get("ingested") == format.name and name != dataset
    ]
    store.check_output(options.out, but=earlier if beside(out, "features").exists() else ())
    if format.whole_store:
        if dataset or options.features is not None:
            raise FselError(
                f"--format {format.name} exports the whole store. Leave out the dataset's name."
            )
        tables = format.load()(store, out, options.only(format.options))
        return Exported(format=format.name, tables=tables, files=[str(out)])
    if dataset is None:
        raise FselError(
            f"Name the dataset to export: `fsel export DATASET --format {format.name} --out FILE`."
        )
    dataset = _dataset_name(store, dataset, format)
    loaded = datasets.load(store, dataset)
    loaded = loaded if options.features is None else loaded.columns(listed(options.features))
    files = format.load().write(loaded, out, options.only(format.options))
    rows, columns = loaded.x.shape
    return Exported(
        dataset=dataset, format=format.name, instances=rows, features=columns, files=files
    )


def _model_file(store: Catalog, name: PathLike | None, format: Export) -> Path:
    """The format decides whether a name is a file or a dataset. Where it is both, a note says so."""
    if name is None:
        raise FselError(f"Name the model to export: `fsel export MODEL --out FILE.{format.name}`.")
    if _is_dataset(store, name):
        if not Path(name).is_file():
            raise FselError(
                f"{name!r} is a dataset, and the format {format.name} is for a model. Make one with "
                f"`fsel train {name} --out {name}.model`, and export that file."
            )
        log.warning("Exporting the model file %s, and not the dataset of that name.", name)
    return Path(name)


def _dataset_name(store: Catalog, name: PathLike, format: Export) -> str:
    is_file = os.path.isfile(name)  # noqa: PTH113  (unlike Path's, this takes any text)
    if not isinstance(name, str) or (is_file and not _is_dataset(store, name)):
        raise FselError(
            f"{name} is a file, and the format {format.name} is for a dataset of the store. A model "
            "is exported to a .py or .json file."
        )
    if is_file:
        log.warning("Exporting the dataset %s, and not the file of that name.", name)
    return name


def _is_dataset(store: Catalog, name: PathLike) -> bool:
    entry = store.manifest().entries.get(name) if isinstance(name, str) else None
    return entry is not None and entry.role == "dataset"


def _by_ending(out: Path) -> Export:
    ending = out.suffix.lower()[1:]
    name = next((each.name for each in EXPORTS.components() if ending in each.endings), ending)
    check_choice("--format", name, EXPORTS)
    return EXPORTS[name]
