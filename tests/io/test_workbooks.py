import datetime

import pytest
import xlsxwriter

from fsel import FselError
from fsel.io.inputs import Input
from fsel.io.line_counts import LineCounts
from fsel.io.records import read_records


def workbook(path, *sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd.mm.yyyy"}) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 1, row)
    return Input(str(path))


def test_cells_come_as_a_csv_file_has_them(tmp_path):
    rows = [
        [],
        ["My table"],
        ["size", "day", "code", "class"],
        [12, datetime.date(2021, 1, 10), "007", True],
        [],
        [1.25e-12, None, " two\nlines", False],
    ]
    records = read_records(workbook(tmp_path / "t.xlsx", [["A cover"]], rows), LineCounts())
    assert records.header.names == ["size", "day", "code", "class"]
    assert list(records.rows(0, 1, 2, 3)) == [
        (4, ["12", "2021-01-10", "007", "TRUE"]),
        (6, ["1.25e-12", "", "two\nlines", "FALSE"]),
    ]


def test_word_lists_and_stems(store, tmp_path):
    workbook(file := tmp_path / "w.xlsx", [["run", "verb"], ["dog", "noun"]])
    assert store.ingest_ldv(file)["labels"] == {"noun": 1, "verb": 1}
    workbook(file := tmp_path / "s.xlsx", [["Label", "Stem"], [1, "bokor"], [0, "ház"]])
    assert store.ingest_stems(file)["labels"] == {"1": 1, "0": 1}


def test_a_damaged_or_empty_workbook(tmp_path):
    file = workbook(path := tmp_path / "t.xlsx", [])
    with pytest.raises(FselError, match="empty"):
        read_records(file, LineCounts())
    path.write_bytes(path.read_bytes()[:-50])
    with pytest.raises(FselError, match=r"t\.xlsx: .*damaged"):
        read_records(file, LineCounts())


def test_no_sheet_of_the_same_table_is_passed_over(tmp_path):
    table = [["size", "class"], [1, "a"], [2, "b"]]
    more, legend = [["More"], ["Class", "Size"], ["a", 3]], [["code", "means"], ["a", "apple"]]
    with pytest.raises(FselError, match="'Sheet1' and 'Sheet3' have the same columns"):
        read_records(workbook(tmp_path / "t.xlsx", table, legend, more), LineCounts())
    assert len(read_records(workbook(tmp_path / "u.xlsx", table, legend), LineCounts()).lines) == 2
