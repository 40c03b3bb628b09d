import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.feature_selection import chi2, mutual_info_classif

import fsel
from fsel.models.data import Data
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
        ({"p": 1e-6}, "min(log10_p) <= -6"),
        ({"critical": 20}, "max(chi2) >= 20"),
        ({"k": 72}, "true"),
    ],
)
def test_select_equals_the_sql_view(pos, size, having):
    query = f"select name, max(chi2) from feature_scores group by name having {having}"
    expected = rows(pos, f"{query} order by 2 desc, 1")
    assert len(expected) > 3
    assert [(f["name"], f["score"]) for f in pos.select("pos", **size)["features"]] == expected
