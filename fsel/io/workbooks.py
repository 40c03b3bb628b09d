"""A spreadsheet program's own files, as rows of text."""

import io
import unicodedata

lazy from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from fsel.io.cells import Row, check_cells
from fsel.io.inputs import Input
from fsel.io.layout.header import TOP
from fsel.io.names import header_key
from fsel.runtime.errors import InputError
from fsel.runtime.progress import log

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")


def read_workbook(source: Input) -> list[Row]:
    """The rows of the first visible sheet that is more than a cover, under their numbers in the sheet."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(source.whole()))
        shown = [x.name for x in book.sheets_metadata if x.visible == SheetVisibleEnum.Visible]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in shown)
        filled = [sheet for sheet in sheets if sheet.start]
        if not filled:
            return []
        sheet = next((x for x in filled if x.height > 1 and x.width > 1), filled[0])
        check_cells(source, sheet.height, sheet.width)
        values, names = sheet.to_python(), _first_names(sheet)
        twins = [x.name for x in filled if x is not sheet and names and _first_names(x) == names]
    except CalamineError as error:
        problem = f"this is not a workbook, or it is damaged or locked ({error})."
        raise InputError(source, None, problem) from error
    if twins:  # more rows, another split or another version: nothing tells which
        problem = f"the sheets {sheet.name!r} and {twins[0]!r} have the same columns."
        advice = "Save each that you want as a file of its own, or hide the others."
        raise InputError(source, None, f"{problem} {advice}")
    if len(filled) > 1:
        note = "%s: of %d sheets, %r is read. To read another, move it to the front."
        log.info(note, source, len(filled), sheet.name)
    first_row, _ = sheet.start or (0, 0)
    return list(enumerate(([_text(x) for x in row] for row in values), first_row + 1))


def _first_names(sheet: CalamineSheet) -> set[str]:
    """The cells of the first row that is as full as any near the top, as a header is."""
    rows = ([text for x in row if (text := _text(x))] for row in sheet.to_python(nrows=TOP))
    fullest: list[str] = max(rows, key=len, default=[])
    return set(map(header_key, fullest))


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))  # a workbook stores 12 as 12.0
    if isinstance(value, bool):
        return str(value).upper()  # as the sheet shows it, and saves it in a CSV file
    text = str(value).replace("\0", " ").replace("\r\n", "\n")
    return unicodedata.normalize("NFC", text).strip()
