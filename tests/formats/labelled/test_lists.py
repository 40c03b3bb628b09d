import polars as pl
import pytest

from fsel import FselError
from fsel.formats.labelled.lists import as_lists


@pytest.mark.parametrize("separator", [None, ","])
@pytest.mark.parametrize(
    "cell",
    [
        "['oil', 'gas']",
        '["oil","gas"]',
        "['oil' 'gas']",
        "('oil', 'gas',)",
        "{'oil', 'gas'}",
        'c("oil", "gas")',
        "[oil,gas]",
    ],
)
def test_a_list_as_programs_write_it(cell, separator):
    found = as_lists(pl.Series([cell, "[]", "", "corn"]), separator, ())
    assert found.to_list() == [["oil", "gas"], [], [], ["corn"]]


def test_items_with_commas_quotes_and_escapes():
    cells = pl.Series([repr(["a, b", "it's"]), r'["caf\u00e9"]', "[3, 17]"])
    assert as_lists(cells, None, ()).to_list() == [["a, b", "it's"], ["café"], ["3", "17"]]


@pytest.mark.parametrize("cells", ["[spam] [ham]", "[0,9] [10,19]", "[0,10] (10,20]", "() a"])
def test_classes_in_brackets(cells):
    assert as_lists(pl.Series(cells.split()), None, ()) is None


def test_lists_make_a_multi_label_task(store, write):
    store.ingest_documents(write("d.csv", "text,topics\nx,\"['oil', 'gas']\"\ny,[]\n"))
    assert store.sql("select labels from documents")["labels"].to_list() == [["gas", "oil"], []]


@pytest.mark.parametrize("mark", ";,|")
def test_labels_that_join_other_labels_need_a_flag(store, mark):
    rows = pl.DataFrame({"text": ["a", "b", "c"], "label": ["oil", "gas", f"oil{mark} gas"]})
    with pytest.raises(FselError, match=r"line 3: .* may be one label or several"):
        store.ingest_documents(rows)
    assert store.ingest_documents(rows, any_of=mark)["labels"] == {"gas": 2, "oil": 2}
    assert len(store.ingest_documents(rows, name="whole", as_classes=True)["labels"]) == 3


def test_a_comma_between_other_words_is_part_of_the_label(store):
    rows = pl.DataFrame({"text": ["a", "b", "c"], "label": ["good", "bad", "good, but slow"]})
    assert len(store.ingest_documents(rows)["labels"]) == 3


def test_answers_with_a_comma_are_classes(store):
    labels = ["Yes", "No", "Yes, sometimes", "No, sometimes"]
    ingested = store.ingest_table(pl.DataFrame({"x": list("abab"), "label": labels}))
    assert set(ingested.labels) == set(labels)
