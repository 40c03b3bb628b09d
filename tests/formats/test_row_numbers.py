import numpy as np
import polars as pl
import pytest

RISING = np.cumsum(np.random.default_rng(0).integers(1, 9, 100))


@pytest.fixture
def ingest(store, cli, tmp_path):
    """Ingest noise that is sorted by class, with one more column. Gives the features."""

    def ingest(name, values, *flags):
        noise = np.random.default_rng(1).normal(size=100)
        table = pl.DataFrame({name: values, "x": noise, "label": np.arange(100) // 50})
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


@pytest.mark.parametrize(
    ("name", "values", "warned"),
    [
        ("price", RISING, True),
        ("atomic_number", RISING, True),
        ("lipid", RISING, True),
        ("age", RISING // 10, False),
        ("weight", RISING / 7, False),
        ("shop_id", RISING // 100, False),
    ],
)
def test_a_measurement_that_the_table_is_sorted_by_stays(ingest, cli, name, values, warned):
    assert name in ingest(name, values)
    assert ("The rows are sorted by" in cli.err) == warned


@pytest.mark.parametrize(("name", "values"), [("sample_id", RISING), ("dose", np.arange(100))])
def test_numeric_overrules(ingest, cli, name, values):
    assert ingest(name, values, "--numeric", name) == [name, "x"]
    assert name not in cli.err
