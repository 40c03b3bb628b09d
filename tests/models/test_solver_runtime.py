"""Vector arithmetic, interruption, imports, and the cache of compiled kernels."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numba
import numpy as np
import pytest
from solver_cases import make

import fsel
from fsel.models.logistic import Fit, fit_many
from fsel.solver import block
from fsel.solver.simd import exp, load, log, single, store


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


def test_the_compile_note_ignores_functions_of_other_libraries(caplog):
    def generated(a):
        return a + 1

    generated.__module__ = None
    with caplog.at_level("INFO", "fsel"):
        assert numba.njit(generated)(1) == 2
    assert not caplog.messages


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_every_thread(threads, monkeypatch):
    once = threading.Lock()

    def endless(x, state, epoch, *_):
        if once.acquire(blocking=False):
            signal.raise_signal(signal.SIGINT)
        return epoch

    monkeypatch.setattr(block, "run_epochs", endless)
    with pytest.raises(KeyboardInterrupt):
        fit_many(*make(0), [Fit()] * 40, threads=threads)
    for thread in threading.enumerate():
        if thread.name.startswith("fsel"):
            thread.join(60)
            assert not thread.is_alive()


def python(code, **options):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, capture_output=True, text=True, check=True, **options)


def test_importing_the_api_loads_no_heavy_library():
    code = "import sys, fsel.models.logistic; print({'numba', 'sklearn'} & set(sys.modules))"
    assert python(code).stdout.strip() == "set()"


def test_an_install_that_cannot_be_written_compiles_once_with_a_note(tmp_path):
    package = tmp_path / "fsel"
    shutil.copytree(Path(fsel.__file__).parent, package, ignore=shutil.ignore_patterns("__py*"))
    (package / "solver" / "__pycache__").touch()  # a file in the way stops root too
    env = os.environ | {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    env.pop("NUMBA_CACHE_DIR", None)
    code = (
        "import logging, numpy, scipy.sparse; from fsel.solver import matrix;"
        "logging.basicConfig(level='INFO');"
        "x = matrix.from_scipy(scipy.sparse.eye_array(3).tocsr());"
        "print(matrix.keep_columns(x, numpy.arange(3) > 0).indices)"
    )
    first, second = (python(code, cwd=tmp_path, env=env) for _ in range(2))
    assert first.stdout == second.stdout == "[0 1]\n"
    assert first.stderr.count("Compiling fsel's kernels") == 1
    assert "Compiling" not in second.stderr
