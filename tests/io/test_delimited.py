import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fsel import FselError
from fsel.io import delimited as module
from fsel.io.line_counts import LineCounts
from fsel.io.records import read_records
from tests.support.inputs import delimited, source
from tests.support.strategies import cells, seeded, words

ODD_ROWS = ["", ",,", "a,b,c", 'x, "y",z', '5" disk,y,z', "x", "x,y", "x,y,", "1,2,3,4", '"x',
            "x^,,", '",y,z', " , , "]  # fmt: skip


def outcome(text):
    line_counts = LineCounts()
    try:
        records = read_records(source(text), line_counts)
    except FselError as error:
        return str(error)
    return list(records.rows(*range(len(records.columns)))), line_counts


@settings(seeded, max_examples=100)
@given(
    st.lists(st.tuples(cells, words, cells) | st.sampled_from(ODD_ROWS), max_size=4),
    st.sampled_from("\t,;|"),
)
def test_polars_and_the_csv_module_agree(rows, separator):
    odd = "".join(
        row.replace(",", separator) + "\n" if type(row) is str else delimited([row], separator)
        for row in rows
    )
    text = delimited([["Title"], [], ["a", "b", "c"], *[["d", "e", "f"]] * 20], separator) + odd
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "FEWEST_FOR_POLARS", 0)
        fast = outcome(text)
    assert fast == outcome(text)


def test_a_row_of_empty_cells_does_not_hide_a_stray_line(monkeypatch):
    monkeypatch.setattr(module, "FEWEST_FOR_POLARS", 0)
    assert "line 23: one cell, 'x'" in outcome("a,b,c\n" + "d,e,f\n" * 20 + ",,\nx\n")


def test_a_long_clean_file_is_left_to_polars(monkeypatch):
    monkeypatch.delattr(module, "read_rows")
    rows, line_counts = outcome("label,text\n" + 'a,"x,\ny"\n\nb,\n' * 300)
    assert rows[-2:] == [(1198, ["a", "x,\ny"]), (1201, ["b", ""])]
    assert line_counts.report() == {
        "read": 901,
        "kept": 600,
        "dropped": {"empty": 300, "header": 1},
    }


@pytest.mark.parametrize("rows", [3, 1000])
def test_a_stray_line_is_no_row(rows):
    text = "label,text\n" + "a,x\n" * rows + "Source: my notes\n"
    assert f"line {rows + 2}: one cell" in outcome(text)


def test_the_callers_csv_limit_is_left_alone():
    before = csv.field_size_limit(1000)
    try:
        rows, _ = outcome(f'label,text\na,"{"x" * 200_000}"\n')
        assert "broken quoting" in outcome('label,text\na,"x\n')
        assert (len(rows[0][1][1]), csv.field_size_limit()) == (200_000, 1000)
    finally:
        csv.field_size_limit(before)


@pytest.mark.parametrize(
    "text",
    [
        "x^,label\n1,a\n2,b",
        '\n\n"a 5" disk\n\nsize,label\n1,"a"\n2,"b"',
        "size,label\n1\v,a\n2,b\n",
    ],
)
def test_polars_reads_below_any_first_lines(monkeypatch, text):
    monkeypatch.setattr(module, "FEWEST_FOR_POLARS", 0)
    monkeypatch.delattr(module, "read_rows")
    assert [cells for _, cells in outcome(text)[0]] == [["1", "a"], ["2", "b"]]
