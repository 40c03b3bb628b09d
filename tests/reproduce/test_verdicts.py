import numpy as np
import pytest
from scipy import stats

from fsel.evaluate import folds
from fsel.reproduce.notebook import Notebook
from fsel.reproduce.pos.tasks import Task, measure
from fsel.reproduce.settings import all_features, selecting
from fsel.reproduce.verdicts import Interval, Quantity, condition, mean, verdict

POINTS = selecting("chi2", [2])


@pytest.fixture
def book(store):
    """Ten columns, each a little about the label."""
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=600)
    x = rng.random((600, 10)) < 0.35 + 0.3 * y[:, None]
    store.features_matrix(x, y)
    store.features_matrix(x, y, name="again")
    return Notebook(store, range(2))


def loss(book, dataset="matrix"):
    series = measure(book, Task(dataset=dataset), {"chi2": POINTS})["chi2"]
    return series.full - series.at(2)


@pytest.mark.parametrize(
    ("ends", "expected"),
    [
        ([(0.1, 0.9)], "held"),
        ([(-0.1, 0.9)], "inconclusive"),
        ([(0.1, 1.1)], "inconclusive"),
        ([(-2, 2)], "inconclusive"),
        ([(-0.9, -0.1)], "did not hold"),
        ([(1.1, 1.2)], "did not hold"),
        ([(0.1, 0.9), (-2, 2)], "inconclusive"),
        ([(-2, 2), (1.1, 1.2)], "did not hold"),
    ],
)
def test_a_verdict_goes_by_the_ends_of_its_intervals(ends, expected):
    intervals = [Interval((low + high) / 2, low, high) for low, high in ends]
    assert verdict([condition("it", each, above=0, below=1) for each in intervals]) == expected


def test_a_condition_says_what_it_needs():
    shown = str(condition("the lead", Interval(1, -0.5, 2.5), above=-0.5, below=0.5))
    assert shown == "the lead is +1.00 (-0.50 to +2.50), and must be above -0.5 and below 0.5"


def test_the_interval_of_a_mean_is_students():
    values = [3.0, 4.5, 2.0, 6.0]
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert Interval.of_mean(values)[1:] == pytest.approx(tuple(expected))


def test_one_seed_gives_the_paired_interval_of_a_sweep(book):
    """But for the luck of the bootstrap, whose blocks differ."""
    [point] = book.store.sweep("matrix", methods="chi2", k=2, refit_C=1, tolerance=None).curve
    book.seeds = range(1)
    value, low, high = loss(book).interval()
    assert value == pytest.approx(-point.versus_full.difference)
    assert high - low == pytest.approx(point.versus_full.high - point.versus_full.low, rel=0.15)


def test_more_seeds_or_the_same_words_again_do_not_narrow_an_interval(book):
    found = loss(book)
    one = Quantity(found.values[:1], found.uncertainties[:1])
    assert Quantity(one.values * 9, one.uncertainties * 9).interval() == pytest.approx(
        one.interval()
    )
    assert mean([found, loss(book, "again")]).interval() == pytest.approx(found.interval())
    apart = Quantity((one.value - 5, one.value + 5), one.uncertainties * 2)
    assert apart.interval().high > one.interval().high + 5


def test_folds_fitted_together_score_as_they_do_alone(book):
    experiment, points = book.experiment("matrix"), [all_features(), *POINTS]
    runs = [
        (points, folds.outer(experiment.examples, 4)),
        (POINTS, folds.outer(experiment.examples, 3)),
    ]
    engine = experiment.engine
    scored = engine.scored_together([(own, engine.trials(some, own)) for own, some in runs])
    for (own, some), together in zip(runs, scored, strict=True):
        alone = engine.pooled(some, own)
        assert [each.estimate() for each in together] == [each.estimate() for each in alone]
