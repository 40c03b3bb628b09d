"""Lines of `label index:value ...`, as LIBLINEAR and scikit-learn write them."""

from typing import Any

import numpy as np
import polars as pl
import scipy.sparse as sp
lazy import pyarrow as pa

from fsel.io.inputs import Input
from fsel.io.line_counts import LineCounts
from fsel.io.names import Header
from fsel.io.records import Records
from fsel.runtime.errors import InputError
from fsel.runtime.jit import allocating
from fsel.runtime.progress import progress
from fsel.spec.dataset import MAX_COLUMNS, check_size, is_binary, matrix
from fsel.spec.options.tables import LabelValues
from fsel.spec.reading import Reading
from fsel.spec.recipes import MatrixRecipe

OK, NOT_A_PAIR, TOO_WIDE = range(3)
LF, CR, SPACE, HASH, COLON, ZERO, Q, CAPITAL_Q = b"\n\r #:0qQ"


class SvmlightRecipe(MatrixRecipe):
    reading: Reading | None = None


def read_svmlight(
    inputs: list[Input], line_counts: LineCounts
) -> tuple[sp.csr_array, list[Records]]:
    """One matrix of all the files' rows, and what `read_file` says of each file's."""
    files = [read_file(source, line_counts) for source in inputs]
    return one_matrix([x for x, _ in files]), [records for _, records in files]


def read_file(source: Input, line_counts: LineCounts) -> tuple[sp.csr_array, Records]:
    """The matrix, with each index as its column; and each row's `qid` and `label`, as written."""
    blocks: list[list[Any]] = []
    with progress("Reading svmlight", source.size) as advance:
        line = 1
        for chunk in source.chunks(advance):
            *block, lines = _block(source, chunk if chunk.endswith(b"\n") else chunk + b"\n", line)
            blocks.append(block)
            line_counts.kept += len(blocks[-1][0])
            line_counts.drop("empty or comment", lines - len(blocks[-1][0]))
            line += lines
    if not sum(len(block[0]) for block in blocks):
        raise InputError(source, None, "there are no rows in it.")
    frames, lengths, columns, values = zip(*blocks, strict=True)
    indices = np.concatenate(columns)
    rows = pl.concat(frames)
    if not len(indices) and rows["label"].str.contains("[,;]").all():
        raise InputError(source, None, "no line has index:value pairs. Is it a table?")
    check_size(len(indices), 0, "Split the file.")
    filled = [np.ones(len(c)) if v is None else v for c, v in zip(columns, values, strict=True)]
    data = None if all(v is None for v in values) else np.concatenate(filled)
    x = matrix(
        np.cumsum(np.concatenate([[0], *lengths])), indices, int(indices.max(initial=0)) + 1, data
    )
    return x, Records(Header(source, ["qid", "label"]), [rows["qid"], rows["label"]], rows["line"])


def one_matrix(matrices: list[sp.csr_array]) -> sp.csr_array:
    """The rows of several files, as wide as the widest."""
    if len(matrices) == 1:
        return matrices[0]
    check_size(sum(x.nnz for x in matrices), 0, "Give fewer files.")
    indptr = np.cumsum(np.concatenate([[0], *(np.diff(x.indptr) for x in matrices)]))
    indices, width = (
        np.concatenate([x.indices for x in matrices]),
        max(x.shape[1] for x in matrices),
    )
    if all(map(is_binary, matrices)):
        return matrix(indptr, indices, width)
    return matrix(indptr, indices, width, np.concatenate([x.data for x in matrices], dtype=float))


def as_labels(files: list[pl.Series], options: LabelValues, as_lists: bool) -> list[pl.Series]:
    """`+1`, `1` and `1.0` are one label. Commas make a multi-label task."""

    def plain(label: pl.Expr) -> pl.Expr:
        return label.str.replace(r"^\+?(-?\d+)(?:\.0*)?$", "$1")

    texts = [cells for cells in files if cells.dtype == pl.String]
    has_commas = any(cells.str.contains(",").any() for cells in texts) and not options.as_classes
    as_lists = as_lists or has_commas or bool(options.any_of)
    labels = []
    for cells in files:
        if cells.dtype == pl.String and not as_lists:
            labels.append(cells.to_frame().select(plain(pl.first())).to_series())
        else:
            lists = cells.str.split(options.any_of or ",") if cells.dtype == pl.String else cells
            labels.append(lists.list.eval(plain(pl.element().str.strip_chars())))
    return labels


def _block(
    source: Input, chunk: bytes, line: int
) -> tuple[pl.DataFrame, np.ndarray, np.ndarray, np.ndarray | None, int]:
    if not chunk.isascii() or b"\0" in chunk:
        source.decode(chunk, line)
    rows, indices, ends, digits, lines, rising, fault = _scan(
        np.frombuffer(chunk, np.uint8), MAX_COLUMNS
    )
    if fault:
        problem = "expected a label and then index:value pairs, as `+1 3:1 7:0.5`."
        problem = (
            f"an index is above the limit of {MAX_COLUMNS:,}." if fault == TOO_WIDE else problem
        )
        raise InputError(source, line + lines, problem)
    numbers, indptr = line + rows[:, 0], np.append(0, rows[:, 5])

    def refuse(bad: np.ndarray, problem: str) -> None:
        if bad.any():
            raise InputError(
                source, numbers[np.searchsorted(indptr, bad.argmax(), "right") - 1], problem
            )

    values = None
    if len(digits) != len(indices) or (digits != ord("1")).any():
        texts = pa.StringArray.from_buffers(len(indices), pa.py_buffer(ends), pa.py_buffer(digits))
        values = pl.Series(texts).cast(pl.Float64, strict=False).to_numpy(writable=True)
        refuse(~np.isfinite(values), "a value is not a finite number with a decimal point.")
    if not rising:
        keys = np.repeat(np.arange(len(rows)), np.diff(indptr)) << 32 | indices
        order = np.argsort(keys)
        refuse(np.diff(keys[order]) == 0, "an index occurs twice.")
        indices, values = indices[order], None if values is None else values[order]
    frame = pl.DataFrame(
        {
            "line": numbers,
            "label": _texts(chunk, rows[:, 1:3]),
            "qid": _texts(chunk, rows[:, 3:5]).str.replace(r"^0+(\d+)$", "$1"),
        }
    )
    if (bare := np.diff(indptr) == 0).any():
        named = frame["label"].str.contains(r"[^-+.,\deE]").to_numpy()
        if (titles := bare & named).any() and (~bare).any() and not named[~bare].any():
            problem = "this looks like a title, not a row. Put a # before it."
            raise InputError(source, numbers[titles.argmax()], problem)
    return frame, np.diff(indptr), indices, values, lines


def _texts(chunk: bytes, spans: np.ndarray) -> pl.Series:
    if not (spans[:, 0] < spans[:, 1]).any():
        return pl.repeat("", len(spans), eager=True)
    return pl.Series([chunk[start:end].decode() for start, end in spans.tolist()], dtype=pl.String)


@allocating
def _scan(
    text: np.ndarray, widest: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, int, bool, int]:
    """Rows of (line, the label's and the qid's start and end, cells so far); the indices; and the
    values' text as Arrow offsets and bytes, for a library to convert exactly."""
    rows = np.empty((len(text) // 2 + 1, 6), np.int64)
    indices = np.empty(len(text) // 4 + 1, np.int32)
    ends, digits = np.zeros(len(indices) + 1, np.int32), np.empty(len(text), np.uint8)
    at = n = cells = filled = line = 0
    rising, fault = True, OK
    while at < len(text) and fault == OK:
        label_start = label_end = qid_start = qid_end = items = 0
        previous = -1
        while text[at] != LF and text[at] != CR and text[at] != HASH:
            start, index, colon, numeric = at, 0, -1, True
            while text[at] > SPACE and text[at] != HASH:
                if colon >= 0:
                    digits[filled] = text[at]
                    filled += 1
                elif text[at] == COLON:
                    colon = at
                else:
                    numeric &= ZERO <= text[at] <= ZERO + 9
                    index = min(index * 10 + (text[at] & 15), widest + 1) if numeric else 0
                at += 1
            if at == start:
                at += 1
                continue
            items += 1
            if colon < 0 and items == 1:
                label_start, label_end = start, at
            elif colon == start + 3 and text[start] in (Q, CAPITAL_Q) and not qid_end:
                qid_start, qid_end, filled = colon + 1, at, ends[cells]
            elif colon <= start or colon + 1 == at or not numeric or index > widest:
                fault = TOO_WIDE if index > widest else NOT_A_PAIR
                break
            else:
                rising &= index > previous
                indices[cells] = previous = index
                cells += 1
                ends[cells] = filled
        while text[at] != LF and text[at] != CR:
            at += 1
        if items:
            row = (line, label_start, label_end, qid_start, qid_end, cells)
            for place, value in enumerate(row):
                rows[n, place] = value
            n += 1
        at += 2 if text[at] == CR and text[at + 1] == LF else 1
        line += fault == OK
    return rows[:n], indices[:cells], ends[: cells + 1], digits[:filled], line, rising, fault
