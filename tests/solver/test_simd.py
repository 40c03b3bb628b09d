import numba
import numpy as np

from fsel.solver.simd import exp, load, log, rough_log, single, store


@numba.njit
def elementary(x, exps, rough_exps, logs, lanes):
    for i in range(len(x) // len(lanes)):
        store(exps, i, exp(load(x, i, lanes)))
        store(rough_exps, i, exp(single(load(x, i, lanes))))
        store(logs, i, log(load(exps, i, lanes)))


def test_exp_and_log_have_their_stated_accuracy():
    x = np.random.default_rng(0).normal(size=4000) * np.repeat([1e-3, 1, 10, 150], 1000)
    exps, rough_exps, logs = np.empty(4000), np.empty(4000, np.float32), np.empty(4000)
    elementary(x, exps, rough_exps, logs, (0,) * 4)
    np.testing.assert_allclose(exps, np.exp(x), rtol=1e-13)
    np.testing.assert_allclose(rough_exps, np.exp(x.clip(-30, 30)), rtol=1e-5)
    np.testing.assert_allclose(logs, np.log(exps), rtol=1e-15)


@numba.njit
def rough_logs(x, logs, lanes):
    for i in range(len(x) // len(lanes)):
        store(logs, i, rough_log(load(x, i, lanes)))


def test_the_rough_log_has_its_stated_accuracy():
    x, logs = np.exp(np.linspace(-80, 80, 4000, dtype=np.float32)), np.empty(4000, np.float32)
    rough_logs(x, logs, (0,) * 4)
    np.testing.assert_allclose(logs, np.log(x), atol=0.031)
