"""`export`: a dataset as a matrix file with its names beside it, or the store as one database."""

from pathlib import Path

from fsel.commands.exports import EXPORTS, Export
from fsel.commands.options import ExportOptions
from fsel.io.name_lists import listed
from fsel.runtime.errors import FselError, check_choice
from fsel.runtime.files import beside
from fsel.spec.results.showing import Exported
from fsel.store.catalog import Catalog


def export(store: Catalog, options: ExportOptions) -> Exported:
    out, dataset = Path(options.out), options.dataset
    format = EXPORTS[options.format] if options.format else _by_ending(out)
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
    from fsel.store import datasets

    loaded = datasets.load(store, dataset)
    loaded = loaded if options.features is None else loaded.columns(listed(options.features))
    files = format.load().write(loaded, out, options.only(format.options))
    rows, columns = loaded.x.shape
    return Exported(
        dataset=dataset, format=format.name, instances=rows, features=columns, files=files
    )


def _by_ending(out: Path) -> Export:
    ending = out.suffix.lower()[1:]
    name = next((each.name for each in EXPORTS.components() if ending in each.endings), ending)
    check_choice("--format", name, EXPORTS)
    return EXPORTS[name]
