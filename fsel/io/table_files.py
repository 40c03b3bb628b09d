"""Tables whose format leaves nothing to guess: Parquet, JSON, ARFF and fastText."""

import io
import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import polars as pl
lazy import arff

from fsel.io.cells import check_cells
from fsel.io.inputs import Input, split_lines
from fsel.io.json_lines import json_text, json_values
from fsel.io.line_counts import LineCounts
from fsel.runtime.errors import InputError

_ARFF_START = re.compile(r"(?:\s*+%.*+)*+\s*+@relation\s", re.I)
_ARFF_VALUE = r"""\s*+(?:'(?:\\.|[^'])*+'|"(?:\\.|[^"])*+"|[^\s,]*?)\s*+"""
_ARFF_ATTRIBUTE = re.compile(
    rf"""@attribute\s+('[^']*'|"[^"]*"|[^\s{{]+)\s*(?:(numeric|real|integer|string|date)\b.*"""
    rf"""|(\{{(?:{_ARFF_VALUE},)*+{_ARFF_VALUE}\}}))""",
    re.I,
)
_FASTTEXT_START = re.compile(r"\s*+__label__[^\s,;]+[ \t]")
_FASTTEXT_LABEL = r"(?:^|\s)__label__\S+"


class Table(NamedTuple):
    names: list[str]
    columns: list[pl.Series]
    lines: pl.Series
    categorical: frozenset[str] = frozenset()  # columns that the file declares to be categories


def read_parquet(source: Input) -> Table:
    try:
        scan = pl.scan_parquet(io.BytesIO(source.whole()))
        rows = scan.select(pl.len()).collect().item()
        check_cells(source, rows, len(schema := scan.collect_schema()))
        # By place, since Polars takes a name such as `*` or `^a$` for a pattern.
        texts = (_as_texts(pl.nth(place), kind) for place, kind in enumerate(schema.values()))
        columns = scan.collect().select(texts).get_columns()
    except pl.exceptions.PolarsError as error:
        problem = "this is not a Parquet file with plain columns, or it is damaged."
        raise InputError(source, None, problem) from error
    return Table(schema.names(), columns, pl.int_range(1, rows + 1, eager=True))


def _as_texts(column: pl.Expr, kind: Any) -> pl.Expr:
    """Without NULs, which mark a text's end. Accents stay as they are, as saved models saw them."""
    if kind == pl.List:
        return column.list.eval(_as_texts(pl.element(), kind.inner)).fill_null([])
    texts = column.struct.json_encode() if kind == pl.Struct else column.cast(pl.String)
    if not kind.is_numeric():
        texts = texts.str.replace_all("\0", " ", literal=True)
    return texts.fill_null("")


def read_json(source: Input, text: str) -> Table:
    found = [
        (line, record)
        for line, value in json_values(source, text)
        for record in (value if isinstance(value, list) else [value])
    ]
    for line, record in found:
        if not isinstance(record, dict):
            problem = 'each record must be an object, as {"text": ..., "label": ...}.'
            raise InputError(source, line, problem)
    if len(found) == 1 and _holds_a_table(found[0][1]):
        problem = "this is one object that holds a whole table, and not a list of records."
        raise InputError(source, None, f'{problem} From pandas, save it with orient="records".')
    names = list(dict.fromkeys(key for _, record in found for key in record))
    check_cells(source, len(found), len(names))
    columns = []
    for key in names:
        values = [record.get(key) for _, record in found]
        if any(isinstance(value, list) for value in values):
            lists = [list(map(_json_cell, v if isinstance(v, list) else [v])) for v in values]
            columns.append(pl.Series(lists, dtype=pl.List(pl.String)))
        else:
            columns.append(pl.Series(list(map(_json_cell, values)), dtype=pl.String))
    return Table(list(map(json_text, names)), columns, pl.Series([line for line, _ in found]))


def _holds_a_table(record: dict[str, Any]) -> bool:
    """Whether its values are all columns or rows, as in what pandas writes by default."""
    return bool(record) and all(isinstance(value, dict | list) for value in record.values())


def _json_cell(value: Any) -> str:
    if isinstance(value, str):
        return json_text(value)
    return "" if value is None else json.dumps(value)


def is_fasttext(text: str) -> bool:
    return bool(_FASTTEXT_START.match(text))


def read_fasttext(source: Input, text: str, line_counts: LineCounts) -> Table:
    """Lines of `__label__pos some text`. If any line has several labels, each has a list."""
    every = pl.DataFrame({"text": split_lines(text)}).with_row_index("line", 1)
    rows = every.filter(pl.col.text.str.contains(r"\S")).select(
        "line",
        labels=pl.col.text.str.extract_all(_FASTTEXT_LABEL).list.eval(
            pl.element().str.strip_chars().str.strip_prefix("__label__")
        ),
        text=pl.col.text.str.replace_all(_FASTTEXT_LABEL, "").str.strip_chars(),
    )
    line_counts.drop("empty", len(every) - len(rows))
    counts = rows["labels"].list.len()
    if (counts == 0).any():
        problem = "this line has no __label__. Label it, or join it to the line above."
        raise InputError(source, rows["line"].filter(counts == 0)[0], problem)
    if (counts == 1).all():
        return Table(["label", "text"], [rows["labels"].list.first(), rows["text"]], rows["line"])
    return Table(["labels", "text"], [rows["labels"], rows["text"]], rows["line"])


def is_arff(source: Input, text: str) -> bool:
    return source.name.endswith(".arff") or bool(_ARFF_START.match(text))


def read_arff(source: Input, text: str, line_counts: LineCounts) -> Table:
    """Weka's format, dense or sparse. A missing value, `?`, becomes an empty cell."""
    line, lines = 0, split_lines(text)

    def counted() -> Iterator[str]:
        nonlocal line
        for line, written in enumerate(lines, 1):
            yield _arff_declaration(source, line, written) if "@" in written else written

    is_sparse = bool(re.search(r"^[ \t]*\{", text, re.M))
    try:
        loaded = arff.load(counted(), return_type=arff.LOD_GEN if is_sparse else arff.DENSE_GEN)
        kinds = dict(loaded["attributes"])
        check_cells(source, len(lines) - line, len(kinds))
        found = [(line, row) for row in loaded["data"]]
    except InputError:
        raise
    except (arff.ArffException, ValueError) as error:
        problem = {
            arff.BadNominalValue: "a value is not among those that its @attribute lists.",
            arff.BadDataFormat: "this row does not have one value for each @attribute.",
            arff.BadAttributeName: "two attributes have this name.",
        }.get(type(error), "this is not ARFF: @relation, each @attribute, @data and then rows.")
        raise InputError(source, line, problem) from error
    line_counts.drop("header, comment or empty", len(lines) - len(found))
    rows = [row for _, row in found]
    if is_sparse:
        columns = _filled_out(rows, list(kinds.values()))
    else:
        columns = [pl.Series(cells, dtype=pl.String) for cells in zip(*rows, strict=True)]
    texts = [column.fill_null("").str.replace_all("\0", " ") for column in columns]
    nominal = frozenset(name for name, kind in kinds.items() if isinstance(kind, list))
    return Table(list(kinds), texts, pl.Series([start for start, _ in found]), nominal)


def _arff_declaration(source: Input, line: int, written: str) -> str:
    """The line as liac-arff should see it: it lacks dates, rounds integers and needs spaces."""
    keyword = written.strip()[:10].lower()
    if keyword.startswith("@relation"):
        return "@relation data"
    if keyword != "@attribute":
        return written.strip()
    if not (declared := _ARFF_ATTRIBUTE.fullmatch(written.strip())):
        problem = "an @attribute needs a name, and then numeric, string, date or {a,b,c}."
        raise InputError(source, line, problem)
    return f"@attribute {declared[1]} {declared[3] or 'string'}"


def _filled_out(rows: list[dict[int, str | None]], kinds: list[Any]) -> list[pl.Series]:
    """What a sparse row leaves out is 0, or the first of the values that its attribute lists."""
    cells: list[dict[int, str | None]] = [{} for _ in kinds]
    for number, row in enumerate(rows):
        for place, value in row.items():
            cells[place][number] = value
    columns = []
    for kind, given in zip(kinds, cells, strict=True):
        column = pl.Series([kind[0] if isinstance(kind, list) else "0"], dtype=pl.String)
        values = pl.Series(list(given.values()), dtype=pl.String)
        column = column.new_from_index(0, len(rows))
        columns.append(column.scatter(list(given), values) if given else column)
    return columns
