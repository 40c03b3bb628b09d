"""A dataset in the file formats of other tools."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import IO

import numpy as np
import polars as pl
import scipy.sparse as sp
lazy from scipy.io import mmwrite

from fsel.formats.arrow import as_lists
from fsel.runtime.errors import FselError
from fsel.runtime.files import beside, replacing, sync, write_lines
from fsel.runtime.parallel import map_jobs
from fsel.spec.dataset import Dataset, is_binary, row_spans
from fsel.spec.options.base import Options

BLOCK_CELLS = 1_000_000  # text is made for so many at a time


@dataclass(frozen=True)
class MatrixWriter:
    """An export format for datasets."""

    write_matrix: Callable[[Dataset, IO[bytes]], None]
    lists_classes: bool = False  # whether its labels are numbers, which a list must explain

    def write(self, dataset: Dataset, out: Path, options: Options) -> list[str]:
        """Write the matrix to `out`, and lists such as `out.features.txt` beside it."""
        lists = _lists(dataset, self.lists_classes)
        writers = {out: partial(self.write_matrix, dataset)}
        writers |= {beside(out, name): partial(write_lines, items=lists[name]) for name in lists}
        with ExitStack() as stack:  # nothing is replaced until everything is written
            scratches = [stack.enter_context(replacing(file)) for file in writers]
            map_jobs(_write_file, list(zip(scratches, writers.values(), strict=True)))
        for name in {"classes", "splits", "groups"} - set(lists):  # left by an earlier export
            beside(out, name).unlink(missing_ok=True)
        return list(map(str, writers))


def _write_file(file: Path, write: Callable[[IO[bytes]], None]) -> None:
    with file.open("wb") as stream:
        write(stream)
    sync(file)  # here, so that one file waits for the disk while another is being made


def _lists(dataset: Dataset, with_classes: bool) -> dict[str, pl.Series]:
    instances = dataset.instances
    lists = {
        "features": dataset.names,
        "instances": instances["name"],
        "labels": instances["label"]
        if "label" in instances
        else instances["labels"].list.join(","),
    }
    if with_classes:
        lists["classes"] = _classes(dataset)
    if (instances["split"] != "train").any():
        lists["splits"] = instances["split"]
    if "group" in instances:
        lists["groups"] = instances["group"]
    return lists


def _npz(dataset: Dataset, stream: IO[bytes]) -> None:
    sp.save_npz(stream, dataset.x, compressed=False)


def _mtx(dataset: Dataset, stream: IO[bytes]) -> None:
    x = dataset.x
    if not (x.nnz and is_binary(x)):
        mmwrite(stream, x.copy(), field="real", symmetry="general")
        return
    # The same text as SciPy's, which Polars writes faster.
    header = "%%MatrixMarket matrix coordinate pattern general\n%\n"
    stream.write(f"{header}{x.shape[0]} {x.shape[1]} {x.nnz}\n".encode())
    for first, end in pairwise(row_spans(x, BLOCK_CELLS)):
        rows = np.arange(first, end, dtype=np.int32).repeat(np.diff(x.indptr[first : end + 1]))
        columns = x.indices[x.indptr[first] : x.indptr[end]]
        cells = pl.DataFrame({"row": rows + 1, "column": columns + 1})
        cells.write_csv(stream, include_header=False, separator=" ")


def _parquet(dataset: Dataset, stream: IO[bytes]) -> None:
    """One row per cell."""
    x = dataset.x
    rows = np.repeat(np.arange(x.shape[0], dtype=np.int32), np.diff(x.indptr))
    cells = {"instance": rows, "feature": x.indices, "value": x.data.astype(np.float64)}
    pl.DataFrame(cells).write_parquet(stream, compression_level=1)


def _svmlight(dataset: Dataset, stream: IO[bytes]) -> None:
    """Columns count from 1. A label is its line in `classes`, from 0, unless all are integers."""
    x, classes, instances = dataset.x, _classes(dataset), dataset.instances
    numbers = (
        classes
        if classes.str.contains(r"^(0|-?[1-9]\d{0,8})$").all()
        else pl.int_range(len(classes), eager=True).cast(str)
    )
    if "label" in instances:
        labels = instances["label"].replace_strict(classes, numbers)
    else:
        labels = (
            instances["labels"]
            .list.eval(pl.element().replace_strict(classes, numbers))
            .list.join(",")
        )
    columns = pl.int_range(1, x.shape[1] + 1, eager=True).cast(str)
    # Readers take the width from the last column that they meet, so an empty one is spelt out.
    pad = x.shape[1] > 0 and x.indices.max(initial=-1) < x.shape[1] - 1
    for first, lines in _lines(x, labels, columns, " ", ":1"):
        if pad and first == 0:
            lines[0] = f"{lines[0]} {x.shape[1]}:0"
        lines = lines.replace("", " 1:0")  # readers skip an empty line
        lines.to_frame().write_csv(stream, include_header=False, quote_style="never")


def _crfsuite(dataset: Dataset, stream: IO[bytes]) -> None:
    """A line a token, with an empty line after each sentence."""
    instances = dataset.instances
    if "label" not in instances:
        raise FselError("CRFsuite's format has one label a row. Use svmlight for this dataset.")
    names = dataset.names.str.replace_all(r"[\\:]", r"\$0").str.replace_all(r"[\t\r\n]", " ")
    labels = instances["label"].str.replace_all(r"[\\:]", r"\$0")
    sentence = (
        instances["sentence"]
        if "sentence" in instances
        else pl.int_range(len(instances), eager=True)
    )
    ends = sentence.ne_missing(sentence.shift(-1)).replace_strict([True, False], ["\n", ""])
    for first, lines in _lines(dataset.x, labels, names, "\t", ""):
        (lines + ends[first : first + len(lines)]).to_frame().write_csv(
            stream, include_header=False, quote_style="never"
        )


def _lines(
    x: sp.csr_array, labels: pl.Series, columns: pl.Series, gap: str, one: str
) -> Iterator[tuple[int, pl.Series]]:
    """Blocks of lines `label column:value ...`, each with its first row. `one` stands for `:1`."""
    binary = is_binary(x)
    columns = gap + columns + (one if binary else ":")
    for first, end in pairwise(row_spans(x, BLOCK_CELLS)):
        cells = slice(x.indptr[first], x.indptr[end])
        items = columns.gather(x.indices[cells])
        if not binary:
            items += pl.Series(x.data[cells], dtype=pl.Float64).cast(str).str.strip_suffix(".0")
        offsets = x.indptr[first : end + 1] - x.indptr[first]
        yield (
            first,
            labels[first:end]
            + pl.Series(as_lists(items.rechunk().to_arrow(), offsets)).list.join(""),
        )


def _classes(dataset: Dataset) -> pl.Series:
    return dataset.label_counts().to_series()


NPZ = MatrixWriter(_npz)
MTX = MatrixWriter(_mtx)
PARQUET = MatrixWriter(_parquet)
SVMLIGHT = MatrixWriter(_svmlight, lists_classes=True)
CRFSUITE = MatrixWriter(_crfsuite)
