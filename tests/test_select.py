import numpy as np
import pytest
import scipy.sparse as sp
from conftest import rows
from sklearn.feature_selection import chi2, mutual_info_classif
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import fsel
from fsel.models.data import Data
from fsel.select.base import Request, best
from fsel.select.brain_damage import merit
from fsel.select.methods import METHODS
from fsel.spec.options import METHODS as NAMES
from fsel.spec.options import Ranking, Size


@pytest.fixture(scope="module")
def data():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 3, 300)
    chances = np.full((3, 60), 0.1)
    chances[:, :9] += 0.5 * np.tile(np.eye(3), 3)
    return Data(sp.csr_array((rng.random((300, 60)) < chances[y]) * 1.0), y, 3)


def select(method, data, rows=None, **size):
    part = Request(np.ones(len(data.y), bool) if rows is None else rows, (Size(**size),))
    return METHODS[method](data, [part], Ranking())[0][0]


# Features 0 to 4 in three binary models. Each model's order: 0 1 2 3 4; 1 3 2 0 4; 4 2 1 3 0.
WEIGHTS = np.array([[9, 1, 0], [-5, 6, 2], [3, -3, 3], [2, 4, -1], [0, 0, -7]], float)


@pytest.mark.parametrize(
    ("ranking", "order"),
    [
        (Ranking("max"), [0, 4, 1, 3, 2]),  # 9, 7, 6, 4, 3
        (Ranking("average"), [1, 0, 2, 3, 4]),  # sums 13, 10, 9, and 7 twice
        (Ranking("min"), [2, 1, 3, 0, 4]),  # 3, 2, 1, and 0 twice
        (Ranking("balanced"), [0, 1, 4, 2, 3]),  # each model's best, then the first two again
        (Ranking("vote", votes=2), [1, 2, 0, 3, 4]),  # second-best ranks 2, 3, 4, 4, 5
        (Ranking("vote", votes=3), [1, 2, 3, 0, 4]),  # worst ranks 3, 3, 4, 5, 5
    ],
)
def test_ranking_rules(ranking, order):
    assert best(merit(WEIGHTS, ranking), 5).columns.tolist() == order


def test_vote_keeps_what_enough_models_have_in_their_top(pos):
    run = pos.select("pos", method="bd", rule="vote", votes=2, top=10, rank_scheme="ovo")
    dataset = pos.dataset("pos")
    model = fsel.LogisticClassifier(scheme="ovo").fit(dataset.x, dataset.instances["label"])
    tops = np.argsort(-np.abs(model.coef_), axis=1, kind="stable")[:, :10]
    expected = dataset.names.filter(np.bincount(tops.ravel(), minlength=72) >= 2)
    assert sorted(feature["name"] for feature in run["features"]) == expected.to_list() != []


@pytest.mark.parametrize("method", NAMES)
def test_exactly_k_and_the_informative_ones_first(data, method):
    assert sorted(select(method, data, k=9).columns) == list(range(9))
    for k in (1, 17, 60):
        kept = select(method, data, k=k)
        assert len(set(kept.columns)) == k
        assert (np.diff(kept.scores) <= 0).all()


@pytest.mark.parametrize("method", NAMES)
def test_a_fold_selects_as_if_the_other_rows_did_not_exist(data, method):
    masks = [np.arange(300) % 3 != fold for fold in range(3)]
    together = METHODS[method](
        data, [Request(mask, (Size(k=5), Size(k=20))) for mask in masks], Ranking()
    )
    for mask, (_, kept) in zip(masks, together, strict=True):
        relabelled = Data(data.x, np.where(mask, data.y, 0), 3)
        assert select(method, relabelled, mask, k=20).columns.tolist() == kept.columns.tolist()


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


def test_l1_keeps_one_of_equal_columns_and_names_the_others(store):
    column = np.arange(40) % 2
    x = np.column_stack([column, np.arange(40) % 3 == 0, column, column])
    store.features_matrix(x, column, name="m", feature_names=list("abcd"))
    [feature] = store.select("m", method="l1", C=1)["features"]
    assert (feature["name"], feature["copies"]) == ("a", ["c", "d"])
    assert [f["name"] for f in store.select("m", method="l1", k=4)["features"]] == list("abcd")


@pytest.mark.parametrize("kind", [fsel.Chi2Selector, fsel.BrainDamageSelector, fsel.L1Selector])
def test_estimators(data, kind):
    check_estimator(kind(k=2), on_skip=None)
    x = data.x.copy()
    x.indices, x.indptr = x.indices.astype(np.int64), x.indptr.astype(np.int64)
    pipeline = make_pipeline(kind(), fsel.LogisticClassifier())
    search = GridSearchCV(pipeline, {f"{kind.__name__.lower()}__k": [1, 9]}, cv=3).fit(x, data.y)
    assert search.best_estimator_[0].get_feature_names_out().tolist() == [f"x{n}" for n in range(9)]
    assert kind(k=9).fit_transform(data.x.toarray(), data.y).shape == (300, 9)
