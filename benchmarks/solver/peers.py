"""Each peer as a function from a matrix, labels, C and a tolerance to weights and an intercept."""

import os
import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from types import ModuleType

import numpy as np
import scipy.sparse as sp

Answer = tuple[np.ndarray, np.ndarray | float]

# Where a solver cannot leave the intercept unpenalised, it gets a constant column of this size.
LARGE_BIAS = 10.0
MULTICORE = "FSEL_LIBLINEAR_MULTICORE"


@dataclass(frozen=True)
class Peer:
    fit: Callable[[sp.csr_matrix, np.ndarray, float, float], Answer]
    loosest: float  # the tolerance that the search starts from
    cores: str = "threads"  # how it uses a second core: fits on threads or processes, or "itself"


@cache
def _liblinear_module(multicore: bool) -> ModuleType:
    """The two builds share an import name, so the multicore one is loaded under another."""
    if not multicore:
        return import_module("liblinear.liblinearutil")
    package = sys.modules["multicore"] = ModuleType("multicore")
    package.__path__ = [str(Path(os.environ[MULTICORE]) / "liblinear")]
    return import_module("multicore.liblinearutil")


def preload(skglm: bool) -> None:
    """Import and compile all that can be shared by forks, which excludes starting OpenMP."""
    import_module("celer")
    import_module("sklearn.linear_model")
    x, y = sp.csr_matrix(np.eye(4)), np.array([0, 1, 0, 1])
    if skglm:
        _skglm(x, y, 5.0, 1e-2)
    for data in (x.data, np.broadcast_to(np.float32(1), 4), np.ones(4, np.float32)):
        x.data = data
        for multicore in {False, MULTICORE in os.environ}:
            _liblinear_module(multicore).problem(y, x)


def _liblinear(solver: int, bias: float, multicore: bool, x, y, C, tolerance) -> Answer:
    train = _liblinear_module(multicore).train
    options = f"-q -s {solver} -c {C} -e {tolerance} -B {bias}" + " -R" * (solver != 7)
    model = train(y.astype(float), x, options + f" -m {os.cpu_count()}" * multicore)
    w = np.ctypeslib.as_array(model.w, (x.shape[1] + 1,)) * (1 if model.label[0] else -1)
    return w[:-1], w[-1] * bias


def _sklearn(solver: str, l1: bool, x, y, C, tolerance) -> Answer:
    from sklearn.linear_model import LogisticRegression

    warnings.simplefilter("ignore")
    model = LogisticRegression(
        C=C,
        l1_ratio=float(l1),
        solver=solver,
        tol=tolerance,
        max_iter=10**6,
        intercept_scaling=LARGE_BIAS,
        random_state=0,
    ).fit(x.astype(np.float64, copy=False), y)
    return model.coef_.T.squeeze(), model.intercept_


def _celer(x, y, C, tolerance) -> Answer:
    from celer import celer_path

    warnings.simplefilter("ignore")
    x = sp.hstack([x, np.full((len(y), 1), LARGE_BIAS)], format="csr", dtype=np.float64).tocsc()
    w = celer_path(
        x, 2.0 * y - 1, "logreg", alphas=np.array([1 / C]), tol=tolerance, max_iter=100, use_PN=True
    )[1][:, 0]
    return w[:-1], w[-1] * LARGE_BIAS


def _skglm(x, y, C, tolerance) -> Answer:
    from skglm.datafits import Logistic
    from skglm.penalties import L1
    from skglm.solvers import ProxNewton

    alpha = 1 / (C * len(y))
    solver = ProxNewton(tol=tolerance * alpha, max_iter=1000, fit_intercept=True)
    w = solver.solve(x.astype(np.float64).tocsc(), 2.0 * y - 1, Logistic(), L1(alpha))[0]
    return w[:-1], w[-1]


def peers(penalty: str, scheme: str) -> dict[str, Peer]:
    """The contenders, the likely winners first."""
    l1 = penalty == "l1"
    if scheme == "softmax":
        solvers = {"saga": 0.1} if l1 else {"newton-cg": 1e-3, "lbfgs": 1e-3, "saga": 0.1}
        return {
            f"sklearn {s}": Peer(partial(_sklearn, s, l1), t, "itself") for s, t in solvers.items()
        }
    primal = 6 if l1 else 0
    found = {f"liblinear -s {primal}": Peer(partial(_liblinear, primal, 1, False), 0.1)}
    if MULTICORE in os.environ:
        found[f"multicore -s {primal}"] = Peer(partial(_liblinear, primal, 1, True), 0.1, "itself")
    found["sklearn liblinear"] = Peer(partial(_sklearn, "liblinear", l1), 0.1)
    if l1:
        return found | {
            "celer": Peer(_celer, 1e-2, "processes"),
            "skglm": Peer(_skglm, 1, "processes"),
        }
    for bias in (1, LARGE_BIAS):
        found[f"liblinear -s 7 -B {bias:g}"] = Peer(partial(_liblinear, 7, bias, False), 10)
    return found | {
        f"sklearn {s}": Peer(partial(_sklearn, s, l1), 1e-2, "processes")
        for s in ("newton-cg", "lbfgs")
    }
