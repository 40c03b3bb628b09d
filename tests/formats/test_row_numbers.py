import numpy as np
import polars as pl
import pytest

from fsel import FselError

RISING = np.cumsum(np.random.default_rng(0).integers(1, 9, 100))
BY_CLASS = np.arange(100) // 50


@pytest.fixture
def ingest(store, cli, tmp_path):
    """Ingest noise that is sorted by class, with one more column. Gives the features."""

    def ingest(name, values, *flags, labels=BY_CLASS):
        noise = np.random.default_rng(1).normal(size=100)
        table = pl.DataFrame({name: values, "x": noise, "label": labels})
        table.write_csv(tmp_path / "t.csv")
        cli("ingest", "table", tmp_path / "t.csv", *flags)
        return store.dataset("table").names.to_list()

    return ingest


@pytest.mark.parametrize("name", ["sample_id", "SampleID", "sampleid", "ID_study", "Case No."])
@pytest.mark.parametrize("values", [RISING, RISING[::-1], RISING * 1.0, np.repeat(RISING[:50], 2)])
def test_ids_with_gaps_are_left_out(ingest, cli, name, values):
    assert ingest(name, values) == ["x"]
    assert f"Left out, as they only name the rows: {name!r}" in cli.err


def test_ids_need_not_be_in_order(ingest):
    assert ingest("sample_id", np.random.default_rng(0).permutation(RISING)) == ["x"]


@pytest.mark.parametrize("values", [RISING, RISING[::-1]])
@pytest.mark.parametrize(
    "labels",
    [
        BY_CLASS,
        np.arange(100) // 4,  # many small classes
        np.arange(100) // 25 % 2,  # in batches
        np.where(np.isin(np.arange(100), [20, 70]), 1 - BY_CLASS, BY_CLASS),  # with corrections
        np.array(["['a', 'b']", "['b']"])[BY_CLASS],
    ],
)
def test_numbers_of_any_name_are_left_out_if_the_labels_run_along_them(ingest, cli, values, labels):
    assert ingest("accession", values, labels=labels) == ["x"]
    assert "one class after another, which would give the labels away: 'accession'" in cli.err


@pytest.mark.parametrize("name", ["accession", "sample_id"])
@pytest.mark.parametrize("mark", ", '")
@pytest.mark.parametrize("start", [900, 5000])
def test_grouped_digits_do_not_hide_row_numbers(ingest, name, mark, start):
    assert ingest(name, [f"{start + number:,}".replace(",", mark) for number in RISING]) == ["x"]


@pytest.mark.parametrize("values", [RISING * 1000, np.arange(100) * 10, np.repeat(RISING[:50], 2)])
def test_sorted_numbers_that_may_be_ids_or_the_best_measurement_need_a_flag(store, ingest, values):
    with pytest.raises(FselError, match="sorted by 'dose', and the labels come in runs"):
        store.ingest_table(pl.DataFrame({"dose": values, "x": 1.5, "label": BY_CLASS}))
    assert ingest("dose", values, "--numeric", "dose") == ["dose", "x"]


@pytest.mark.parametrize("values", [1900 + np.arange(100) * 2, 400 + np.arange(100) * 5])
def test_shuffled_years_and_settings_stay(ingest, values):
    order = np.random.default_rng(0).permutation(100)
    assert "setting" in ingest("setting", values[order], labels=BY_CLASS[order])


def test_shuffling_the_rows_does_not_hide_their_numbers(ingest):
    order = np.random.default_rng(0).permutation(100)
    assert ingest("ticket", RISING[order], labels=BY_CLASS[order]) == ["x"]


def test_binned_labels_count_as_their_classes(ingest):
    assert ingest("accession", RISING, "--bins", 2, labels=np.arange(100) / 7) == ["x"]


@pytest.mark.parametrize(
    ("name", "values"),
    [("price", RISING * 137), ("year", 1600 + RISING), ("atomic_number", RISING)],
)
def test_a_measurement_that_the_table_is_sorted_by_stays(ingest, cli, name, values):
    noise = np.random.default_rng(2).normal(scale=25, size=100)
    assert name in ingest(name, values, labels=np.arange(100) + noise > 50)
    assert name not in cli.err


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("age", RISING // 10),
        ("weight", RISING / 7),
        ("shop_id", RISING // 100),
        ("size", np.tile(RISING[:50], 2) * 50 + BY_CLASS * 999),  # sorted within each class
        ("mass", np.random.default_rng(0).integers(0, 200, 100) + BY_CLASS * 10_000),
    ],
)
def test_a_measurement_stays_in_a_table_that_is_sorted_by_class(ingest, name, values):
    assert name in ingest(name, values)


@pytest.mark.parametrize(
    ("name", "values"), [("sample_id", RISING), ("price", RISING), ("dose", np.arange(100))]
)
def test_numeric_overrules(ingest, cli, name, values):
    assert ingest(name, values, "--numeric", name) == [name, "x"]
    assert name not in cli.err
