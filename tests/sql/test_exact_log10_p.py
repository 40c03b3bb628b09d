import itertools
import math

import numpy as np
import polars as pl
import pytest
from scipy import special, stats

from fsel import sql


def log10_p(tables):
    frame = pl.DataFrame(np.array(tables), schema=list("abcd"))
    with sql.connect() as db:
        db.register("counts", frame.__arrow_c_stream__())
        return db.sql("select exact_log10_p(a, b, c, d) as p from counts").fetchnumpy()["p"]


def by_definition(a, b, c, d):
    """The summed chances of the tables with these totals and at least this chi-square."""
    n, with_feature, with_label = a + b + c + d, a + b, a + c
    possible = np.arange(a - min(a, d), a + min(b, c) + 1)
    distance = np.abs(n * possible - with_feature * with_label)
    as_far = possible[distance >= abs(a * d - b * c)]
    chances = stats.hypergeom.logpmf(as_far, n, with_label, with_feature)
    return special.logsumexp(chances) / math.log(10)


def test_a_feature_in_one_row_of_a_class_of_two():
    assert 10 ** log10_p([(1, 0, 1, 574)]) == pytest.approx([2 / 576])


def test_every_small_table():
    tables = list(itertools.product(range(6), repeat=4))[1:]
    assert log10_p(tables) == pytest.approx([by_definition(*t) for t in tables], abs=1e-9)


def test_skewed_tables_near_independence_and_far_from_it():
    rng, tables = np.random.default_rng(0), []
    for _ in range(400):
        n = int(10 ** rng.uniform(2, 6))
        with_feature, with_label = (int(n ** rng.uniform(0, 0.97)) for _ in range(2))
        expected = with_feature * with_label / n
        a = round(expected + rng.normal() * rng.choice([1, 4, 50]) * math.sqrt(expected + 1))
        a = min(max(a, 0, with_feature + with_label - n), with_feature, with_label)
        tables.append((a, with_feature - a, with_label - a, n - with_feature - with_label + a))
    expected = [by_definition(*table) for table in tables]
    assert min(expected) < -400  # p itself would underflow
    assert log10_p(tables) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("deviations", [0.1, 0.5, 1, 3, 6])
def test_a_sum_that_is_cut_short_errs_on_the_safe_side(deviations):
    quarter, shift = 25_000_000, int(2500 * deviations)
    high, low = quarter + shift, quarter - shift
    expected = math.log10(2 * stats.norm.sf((shift - 0.5) / 2500))  # close, for so even a table
    assert -1e-5 < log10_p([(high, low, low, high)])[0] - expected < 0.02


def test_empty_missing_and_impossible_tables():
    tables = ["0, 0, 0, 0", "5, 5, 0, 0", "null, 1, 1, 1", "9, -1, 1, 9"]
    query = "select " + ", ".join(f"exact_log10_p({table})" for table in tables)
    assert sql.connect().execute(query).fetchall() == [(0, 0, None, None)]


@pytest.mark.parametrize("kind", ["tinyint", "uinteger", "hugeint", "double"])
def test_the_callers_types_and_names_do_not_matter(kind):
    query = f"""
        select exact_log10_p(s.a, k, tail, t.d)
        from (select 90::{kind} as a, 120::{kind} as k, 1 as t) as s,
            (select 110::{kind} as tail, 70::{kind} as d, 2 as two) as t"""
    [(found,)] = sql.connect().execute(query).fetchall()
    assert found == pytest.approx(by_definition(90, 120, 110, 70))
