"""The formats that `export` writes.

A format's code is a `MatrixWriter`; or, for the whole store, a function `write(store, out, options)`
that returns the names of the tables; or, for a model, a function `write(model_file, options)`.
"""

from dataclasses import dataclass

from fsel.spec.options.store import DatabaseOptions, DatasetExportOptions
from fsel.spec.registry import Component, Registry


@dataclass(frozen=True, eq=False, repr=False)
class Export(Component):
    endings: tuple[str, ...] = ()  # of file names, beside the format's own name
    whole_store: bool = False
    of_model: bool = False


def _matrix(name: str, title: str, *endings: str) -> Export:
    code = f"fsel.formats.matrix_files:{name.upper()}"
    return Export(name, title, code, DatasetExportOptions, endings)


def _model(name: str, title: str, function: str) -> Export:
    return Export(name, title, f"fsel.commands.export_model:{function}", of_model=True)


EXPORTS = Registry(
    "format",
    _matrix("npz", "SciPy's sparse matrix"),
    _matrix("svmlight", "svmlight and LIBSVM", "svm", "libsvm"),
    _matrix("mtx", "Matrix Market"),
    _matrix("parquet", "Parquet, with a row per cell"),
    _matrix("crfsuite", "CRFsuite's training data"),
    Export(
        "duckdb",
        "the whole store as one database",
        "fsel.store.database:write",
        DatabaseOptions,
        endings=("db",),
        whole_store=True,
    ),
    _model("py", "a model as a Python module", "write_module"),
    _model("json", "a model as plain data", "write_json"),
)
