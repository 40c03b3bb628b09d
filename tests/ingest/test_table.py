import numpy as np
import polars as pl
import pytest
import xlsxwriter

from fsel import FselError
from tests.support.limits import capped
from tests.support.tables import LEAKY_TABLE

TABLE = "id,size,colour,class\n1,1.5,red,a\n2,,blue,b\n3,-2,red,a\n"


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        "Sizes\r\n\r\nid;size;colour;class\r\n1;1,5;red;a\r\n2;NA;blue;b\r\n;;;\r\n3;-2;red;A\r\n",
    ],
)
def test_a_table(store, write, content):
    store.ingest_table(write("t.csv", content))
    dataset = store.dataset("table")
    assert dataset.names.to_list() == ["colour=blue", "colour=red", "size", "size=?"]
    assert dataset.x.toarray().tolist() == [[0, 1, 1.5, 0], [1, 0, 0, 1], [0, 1, -2, 0]]
    assert dataset.instances["label"].to_list() == ["a", "b", "a"]


@pytest.mark.parametrize("odd", ["12 kg", "5%", "$5", "(5)", "1,2,3", "inf"])
def test_an_odd_number_is_not_guessed(store, write, odd):
    with pytest.raises(FselError, match=r"line 3: .* is not a plain number"):
        store.ingest_table(write("t.csv", f"size;class\n1;a\n{odd};b\n3;a\n4;b\n7;a\n"))


def test_a_tables_options_are_never_passed_over(store, write):
    train, test = write("train.csv", LEAKY_TABLE), write("test.csv", LEAKY_TABLE + "a,1,a\n")
    store.ingest_table(train)
    store.ingest_table(test, split="test")
    for file, split in ((train, "train"), (test, "test")):
        with pytest.raises(FselError, match="'leak' in another way"):
            store.ingest_table(file, split=split, ignore="leak", replace=True)


def test_the_test_split_does_not_decide_the_columns(store, write):
    numbered = "x,z,label\n" + "".join(f"{n},k,{'ab'[n % 2]}\n" for n in range(11))
    store.ingest_table(write("test.csv", numbered), split="test")
    with pytest.raises(FselError, match="train split first"):
        store.ingest_table(write("train.csv", "x,z,label\n0.5,k,a\n7.5,k,b\n"))


def test_y_beside_x_is_a_coordinate(store, write):
    store.ingest_table(write("t.csv", "x,y,index,kind\n" + "1,2,0,a\n3,5,5,b\n" * 3))
    assert store.dataset("table").names.to_list() == ["index", "x", "y"]


def test_points_beside_decimal_commas_are_refused(store, write):
    with pytest.raises(FselError, match=r"line 3: '1.200' in 'pay' may have .* thousands"):
        store.ingest_table(write("t.csv", "age;pay;label\n1,5;900;a\n2,5;1.200;b\n"))


def cells(store, name="table"):
    """Each row's features, with their values."""
    dataset = store.dataset(name)
    rows = dataset.x.toarray().tolist()
    return [{n: v for n, v in zip(dataset.names, row, strict=True) if v} for row in rows]


def labels(store):
    return store.dataset("table").instances["label"].to_list()


@pytest.mark.parametrize(
    ("one", "other"), [("Polish", "polish"), ("MPa", "mPa"), ("250", "250.0"), ("Inc.", "Inc")]
)
def test_categories_stay_apart_unless_merged(store, write, caplog, one, other):
    file = write("t.csv", "kind,label\n" + f"{one},a\n" * 30 + f"{other},b\n")
    store.ingest_table(file, categorical="kind")
    assert set(store.dataset("table").names) == {f"kind={one}", f"kind={other}"}
    assert "kept apart" in caplog.text and "`merge_spellings`" in caplog.text
    store.ingest_table(file, categorical="kind", merge_spellings=True)
    assert store.dataset("table").names.to_list() == [f"kind={one}"]


def test_yes_and_no_are_one_however_they_are_spelt(store, write):
    store.ingest_table(write("train.csv", "wet,label\nTrue,a\nFalse,b\nTrue,a\ntrue,a\n"))
    store.ingest_table(write("test.csv", "wet,label\nTRUE,a\nFALSE,b\n"), split="test")
    assert store.dataset("table").names.to_list() == ["wet=False", "wet=True"]


@pytest.mark.parametrize("order", [("train", "test"), ("test", "train")])
def test_the_training_rows_spell_labels_and_categories(store, write, order):
    rows = {"train": "Red,Pos\nblue,Neg\n", "test": "red,pos\n" * 5}
    for split in order:
        file = write(f"{split}.csv", "colour,label\n" + rows[split])
        store.ingest_table(file, split=split, merge_spellings=True)
    assert set(labels(store)) == {"Pos", "Neg"}
    assert sum("colour=Red" in row for row in cells(store)) == 6
    assert store.dataset("table").names.to_list() == ["colour=Red", "colour=blue"]


def test_a_split_column_is_no_feature_and_no_label(store, write):
    splits = ["train", "test", "train", "valid"] * 6
    rows = "".join(f"{n},{n % 3},{'ab'[n // 12]},{split}\n" for n, split in enumerate(splits))
    result = store.ingest_table(write("t.csv", "row,size,kind,split\n" + rows))
    assert result.splits == {"train": 12, "dev": 6, "test": 6}
    dataset = store.dataset("table")
    assert dataset.names.to_list() == ["size"]  # nor is the row's number, though it has gaps
    for name, split, label, size in zip(
        *dataset.instances.select("name", "split", "label"), dataset.x.toarray()[:, 0], strict=True
    ):
        n = int(name.removeprefix("t.csv:")) - 2
        assert (split, label, size) == (splits[n].replace("valid", "dev"), "ab"[n // 12], n % 3)


def test_test_rows_in_the_same_file_do_not_decide_the_columns(store, write):
    rows = "1,a,train\n2,b,train\n" + "high,a,test\n" * 20
    with pytest.raises(FselError, match="line 4: 'high' in 'size' is not a plain number"):
        store.ingest_table(write("t.csv", "size,label,split\n" + rows))


def test_splits_of_one_file_are_replaced_together(store, write):
    store.ingest_table(write("t.csv", "size,label,split\n1,a,train\n2,b,train\n3,a,test\n"))
    file = write("t.csv", "size,label,split\n1,a,train\n2,b,train\n3,a,train\n")
    with pytest.raises(FselError, match="`replace`"):
        store.ingest_table(file)
    store.ingest_table(file, replace=True)
    assert store.dataset("table").instances["split"].to_list() == ["train"] * 3


@pytest.mark.parametrize("header", ["size,category,sentiment", "category,size,churn"])
def test_it_asks_which_column_is_the_label(store, write, header):
    with pytest.raises(FselError, match=r"could be the column 'category' or .* `label`"):
        store.ingest_table(write("t.csv", f"{header}\n1,2,a\n3,4,b\n"))


def test_dates_and_dressed_numbers(store, write, tmp_path):
    table = 'day,price,label\n10.01.2021,"1,707.61",a\n02.01.1970,"2,000",b\n,3.5,b\n'
    store.ingest_table(write("t.csv", table))
    assert cells(store) == [
        {"day": 18637, "price": 1707.61},
        {"day": 1, "price": 2000},
        {"day=?": 1, "price": 3.5},
    ]


def test_the_training_rows_say_how_an_unclear_cell_is_read(store, write):
    store.ingest_table(write("a.csv", "day;price;label\n1/13/1970;1.707,5;a\n1/3/1970;2;b\n"))
    store.ingest_table(write("b.csv", "day;price;label\n1/2/1970;1.200;a\n"), split="test")
    assert cells(store)[-1] == {"day": 1, "price": 1200}


def test_flags_say_how_an_unclear_cell_is_read(store, write):
    file = write("t.csv", "day;price;label\n1/2/1970;1,200;a\n1/3/1970;5;b\n")
    with pytest.raises(FselError, match="line 2: '1/2/1970' in 'day' may start with the day"):
        store.ingest_table(file, decimal="point")
    store.ingest_table(file, decimal="point", dates="day-first")
    assert cells(store)[0] == {"day": 31, "price": 1200}
    store.ingest_table(file, decimal="comma", dates="month-first")
    assert cells(store)[0] == {"day": 1, "price": 1.2}


def test_what_a_folder_has_beside_its_tables_is_counted(store, write, tmp_path):
    for name in ("t.csv", "README.md", ".t.csv.swp"):
        write(f"set/{name}", TABLE)
    dropped = store.ingest_table(tmp_path / "set").dropped
    assert dropped == {"header": 1, "README or licence": 1, "hidden or backup file": 1}


def test_a_table_with_no_header(store, write, tmp_path):
    file = write("t.data", "a|1|red\nb|2|blue\n" * 5)
    store.ingest_table(file, separator="|", columns="label,_,colour")
    assert cells(store)[:2] == [{"colour=red": 1}, {"colour=blue": 1}]
    store.train("table", model := tmp_path / "m")
    found = store.predict(model, write("new", "blue|7\nred|7\n"), columns="colour,_")
    assert found["label"].to_list() == ["b", "a"]
    store.ingest_table(file, no_header=True, label="column1")
    assert (labels(store)[:2], cells(store)[0]) == (["a", "b"], {"column2": 1, "column3=red": 1})
    store.train("table", model)
    with pytest.raises(FselError, match="it has 2 columns"):
        store.predict(model, write("new", "1|red\n2|blue\n1|red\n"), no_header=True)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.txt", '"size" "code" "class"\n"1" 1.5 "x" "a"\n"2" 0 "y" "b"\n'),
        (
            "t.arff",
            "@relation t\n@attribute size real\n@attribute code {x,y}\n@attribute class {b,a}\n"
            "@data\n{0 1.5, 2 a}\n{1 y}\n",
        ),
        ("t.xlsx", None),
    ],
)
def test_other_programs_tables(store, write, tmp_path, name, content):
    if content:
        write(name, content)
    else:
        with xlsxwriter.Workbook(tmp_path / name) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate(
                [["size", "code", "class"], [1.5, "x", "a"], [0, "y", "b"]]
            ):
                sheet.write_row(number, 0, row)
    store.ingest_table(tmp_path / name)
    assert cells(store) == [{"size": 1.5, "code=x": 1}, {"code=y": 1}]
    assert labels(store) == ["a", "b"]


def test_arffs_nominal_numbers_are_categories(store, write):
    arff = "@relation t\n@attribute code {1,2}\n@attribute class {a,b}\n@data\n1,a\n2,b\n"
    store.ingest_table(write("t.arff", arff))
    assert cells(store) == [{"code=1": 1}, {"code=2": 1}]


@pytest.mark.parametrize(
    "content",
    ["a\nb\n\n", "label\r\na\r\nb\r\n", ",y\n0,a\n1,b\n", "id,class\nr2,b\nr1,a\n", "r2 b\nr1 a\n"],
)
def test_labels_in_a_file_of_their_own(store, write, content):
    data = "id,size\nr1,5\nr2,7\n" if "r1" in content else "size,age\n5,0\n7,0\n"
    store.ingest_table(write("x.csv", data), labels=write("y.csv", content))
    assert (cells(store), labels(store)) == ([{"size": 5}, {"size": 7}], ["a", "b"])


@pytest.mark.parametrize(
    ("data", "content"),
    [
        ("Guest,size\n1,5\n0,7\n", "guest,stayed\n0,b\n1,a\n"),
        ("Guest,size\n1,5\n0,7\n", "label,guest\nb,0\na,1\n"),
        (",size\n1,5\n0,7\n", ",y\n0,b\n1,a\n"),
        ("id,size\n1,5\n0,7\n", ",y\n0,a\n1,b\n"),  # pandas's index is not the id
    ],
)
def test_labels_are_matched_by_a_column_that_both_files_have(store, write, data, content):
    store.ingest_table(write("x.csv", data), labels=write("y.csv", content))
    assert labels(store) == ["a", "b"]


def test_too_few_labels(store, write):
    with pytest.raises(FselError, match="y: it has 1 labels for the 2 rows"):
        store.ingest_table(write("x.csv", "size,age\n5,1\n7,1\n"), labels=write("y", "a\n"))


def test_a_price_is_cut_by_the_training_rows_alone(store, write, tmp_path):
    train = write(
        "train.csv", "size,price\n" + "".join(f"{n % 2 + n // 20 * 9},{n}.5\n" for n in range(40))
    )
    test = write("test.csv", "size,price\n" + "9,1000\n" * 50 + "0,20\n")
    with pytest.raises(FselError, match=r"40 different numbers.*`bins`"):
        store.ingest_table(train)
    with pytest.raises(FselError, match="training rows decide"):
        store.ingest_table(test, split="test", bins=2)
    assert store.ingest_table([train, test], bins=2).labels == {"from 20.5": 70, "under 20.5": 21}
    assert store.ingest_table(test, split="test").labels == {"from 20.5": 70, "under 20.5": 21}
    with pytest.raises(FselError, match="not have their labels cut at the same values"):
        store.ingest_table(test, split="test", cuts=[500])
    store.train("table", model := tmp_path / "m")
    assert store.score(test, model=model)["accuracy"] == 100


def test_columns_in_many_batches(store, monkeypatch):
    monkeypatch.setattr("fsel.formats.values.cells.BATCH_CELLS", 40)
    rng, columns = np.random.default_rng(0), {}
    expected = [{} for _ in range(12)]
    for number in range(60):
        name, values = f"c{number}", rng.integers(0, 4, 12).tolist()
        written, kind = ["{}", "v{}", "1,00{}.5"][number % 3], number % 3
        columns[name] = [written.format(value) if value else "" for value in values]
        for row, value in zip(expected, values, strict=True):
            feature = f"{name}=?" if not value else f"{name}=v{value}" if kind == 1 else name
            row[feature] = 1 if "=" in feature else value if kind == 0 else 1000.5 + value
    store.ingest_table(pl.DataFrame(columns | {"label": ["a", "b"] * 6}))
    assert cells(store) == expected


FILES = {
    "cells": (
        "table",
        "f.csv",
        lambda: "a," * 30_000 + "b" + "\n1,2" * 30_000,
        "100,000,000 cells",
    ),
}
CALLS = {
    "frame": (
        "store.ingest_table(pl.select(**dict.fromkeys('abcdefghijk', pl.repeat(True, 10**7))))",
        "100,000,000 cells",
    ),
}


@pytest.mark.parametrize("limit", FILES)
def test_a_file_at_a_limit(tmp_path, limit):
    reader, name, make, message = FILES[limit]
    assert message in capped(tmp_path, f"store.ingest_{reader}(file)", name, make())


@pytest.mark.parametrize("limit", CALLS)
def test_a_dataset_past_a_limit(tmp_path, limit):
    call, message = CALLS[limit]
    assert message in capped(tmp_path, call, "stems", "csipkebokor\t1\nmotor\t0\n")


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("Dept.,Shift,Attrition", "Eng.,Day,Left\nSales,Night,Stayed\n"),
        ("1st choice,2nd choice,won", "1st,2nd,yes\n2nd,1st,no\n"),
    ],
)
def test_names_that_look_like_their_values_are_a_header(store, write, header, rows):
    assert store.ingest_table(write("t.csv", f"{header}\n{rows * 20}")).instances == 40
