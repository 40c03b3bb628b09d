import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.feature_selection import chi2, mutual_info_classif

import fsel
from fsel.models.data import Data
from fsel.select.base import Request
from fsel.select.filters import CHI2
from fsel.spec.options.base import Options
from fsel.spec.options.learning import Size
from tests.support.matrices import select
from tests.support.stores import rows
from tests.support.tables import DAYS, weather


@pytest.mark.parametrize(
    ("outlook", "gains"),
    [
        ("SOR", {"Outlook": 0.246750, "Humidity": 0.151836, "Windy": 0.048127, "Temp": 0.029223}),
        ("S", {"Humidity": 0.970951, "Temp": 0.570951, "Windy": 0.019973, "Outlook": 0}),
    ],
)
def test_gains(store, write, outlook, gains):
    store.ingest_table(write("w.csv", weather(day for day in DAYS.split() if day[0] in outlook)))
    found = store.select("table", method="gain")["attributes"]
    assert [each["attribute"] for each in found] == list(gains)
    assert [each["gain"] for each in found] == pytest.approx(list(gains.values()), abs=1e-6)


def test_gain_and_the_sklearn_variant_equal_scikit_learns(data):
    kept = select("gain", data, k=60)
    expected = mutual_info_classif(data.x, data.y, discrete_features=True) / np.log(2)
    assert kept.scores == pytest.approx(expected[kept.columns], abs=1e-12)
    counts = Data(sp.csr_array(data.x.toarray() * np.arange(1, 301)[:, None] / 7), data.y, 3)
    kept = select("chi2-sklearn", counts, k=60)
    assert kept.scores == pytest.approx(chi2(counts.x, data.y)[0][kept.columns])


def test_chi2_ranks_unlike_scikit_learn_where_absence_matters():
    x = np.array([[1, 1]] * 2 + [[1, 0]] * 5 + [[0, 0]] * 3)
    selector = fsel.Chi2Selector(k=2).fit(x, [1] * 5 + [0] * 5)
    assert selector.ranking_.tolist() == [0, 1]
    assert selector.scores_ == pytest.approx([30 / 7, 2.5])
    assert (
        fsel.Chi2Selector(k=2, statistic="chi2-sklearn").fit(x, [1] * 5 + [0] * 5).ranking_[0] == 1
    )


@pytest.mark.parametrize(
    ("size", "having"),
    [
        ({"p": 1e-6}, "min(log10_p_corrected) <= -6"),
        ({"critical": 20}, "max(chi2) >= 20"),
        ({"k": 72}, "true"),
    ],
)
def test_select_equals_the_sql_view(pos, size, having):
    query = f"select name, max(chi2) from feature_scores group by name having {having}"
    expected = rows(pos, f"{query} order by 2 desc, 1")
    assert len(expected) > 3
    assert [
        (f["name"], f["score"]) for f in pos.select("pos", method="chi2", **size)["features"]
    ] == expected


def _noise_labels(kind, rng, n):
    if kind == "a rare class":
        return (np.arange(n) < 4).astype(np.intp), 2
    if kind == "many classes":
        return np.concatenate([np.arange(40), rng.zipf(1.5, n - 40) % 40]), 40
    return rng.random((n, 12)) < np.geomspace(0.005, 0.5, 12), 12


@pytest.mark.parametrize("method", ["chi2", "g2"])
@pytest.mark.parametrize("kind", ["a rare class", "many classes", "multi-label"])
def test_p_keeps_at_most_that_share_of_noise(method, kind):
    rng, n, columns = np.random.default_rng(0), 500, 10_000
    x = sp.csr_array(rng.random((n, columns)) < np.geomspace(0.002, 0.5, columns))
    data = Data(x.astype(np.float32), *_noise_labels(kind, rng, n))
    for p in (0.05, 0.005):
        assert 0 < len(select(method, data, p=p).columns) <= p * columns


def _rare_and_common():
    """Column 0 has the higher chi-square, and column 1 the smaller p-value. Column 2 is empty."""
    x, y = np.zeros((576, 3)), np.repeat([0, 1, 2], [2, 287, 287])
    x[0, 0] = x[2:42, 1] = 1
    return Data(sp.csr_array(x), y, 3)


def test_p_passes_over_a_high_statistic_that_rests_on_one_row():
    sizes = (Size(p=0.001), Size(k=1), Size(p=0.05), Size(p=1e-300), Size(p=1))
    request = Request(np.ones(576, bool), sizes, every_score=True)
    [kept] = CHI2(_rare_and_common(), [request], Options())
    assert [each.columns.tolist() for each in kept] == [[1], [0], [0, 1], [], [0, 1, 2]]
    assert kept[0].scores.tolist() == [kept[0].every_score[1]]


def test_p_among_some_candidates():
    request = Request(np.ones(576, bool), (Size(p=0.05),), columns=np.array([1, 2]))
    assert CHI2(_rare_and_common(), [request], Options())[0][0].columns.tolist() == [1]


@pytest.mark.parametrize(
    ("rows_used", "multi_label", "tests"), [(576, False, 3), (289, False, 1), (289, True, 2)]
)
def test_p_is_corrected_for_the_labels_of_the_training_rows(rows_used, multi_label, tests):
    data, used = _rare_and_common(), np.arange(576) < rows_used
    data = Data(data.x, np.eye(3, dtype=bool)[data.y], 3) if multi_label else data
    p = tests * 2 / rows_used
    assert 0 in select("chi2", data, used, p=p * 1.001).columns
    assert 0 not in select("chi2", data, used, p=p * 0.999).columns
