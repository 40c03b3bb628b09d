import pytest

from fsel import FselError
from tests.support.limits import capped
from tests.support.tables import LEAKY_TABLE

TABLE = "id,size,colour,class\n1,1.5,red,a\n2,,blue,b\n3,-2,red,a\n"


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        "Sizes\r\n\r\nid;size;colour;class\r\n1;1,5;red;a\r\n2;NA;blue;b\r\n;;;\r\n3;-2;Red;A\r\n",
    ],
)
def test_a_table(store, write, content):
    store.ingest_table(write("t.csv", content))
    dataset = store.dataset("table")
    assert dataset.names.to_list() == ["colour=blue", "colour=red", "size", "size=?"]
    assert dataset.x.toarray().tolist() == [[0, 1, 1.5, 0], [1, 0, 0, 1], [0, 1, -2, 0]]
    assert dataset.instances["label"].to_list() == ["a", "b", "a"]


@pytest.mark.parametrize("odd", ["1,234", "12 kg", "5%"])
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
    with pytest.raises(FselError, match="line 3: 'pay' seems to have thousands separators"):
        store.ingest_table(write("t.csv", "age;pay;label\n1,5;900;a\n2,5;1.200;b\n"))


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
