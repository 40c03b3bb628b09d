"""Each peer as a function from a matrix, labels, C and a tolerance to weights and an intercept."""

import os
import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from types import ModuleType

import numpy as np
import scipy.sparse as sp

Answer = tuple[np.ndarray, np.ndarray | float]

# Where a solver cannot leave the intercept unpenalised, it gets a constant column of this size.
LARGE_BIAS = 10.0
MOST_FOR_CHOLESKY = 5000  # unknowns
MULTICORE = "FSEL_LIBLINEAR_MULTICORE"


@dataclass(frozen=True)
class Peer:
    fit: Callable[[sp.csr_matrix, np.ndarray, float, float], Answer]
    loosest: float  # the tolerance that the search starts from
    cores: str = "threads"  # how it uses a second core: fits on threads or processes, or "itself"
    one_blas_thread: bool = False  # NumPy's and SciPy's threads can get in each other's way
    sparse_only: bool = False  # a dense matrix is converted for it before the clock starts
    elsewhere: str | None = None  # its package, if that runs under `peer_python`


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
    for module in ("celer", "sklearn.linear_model"):
        import_module(module)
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
        alpha=1 / C,
        l1_ratio=float(l1),
        solver=solver,
        tol=tolerance,
        max_iter=10**6,
        intercept_scaling=LARGE_BIAS,
        random_state=0,
    ).fit(x.astype(np.float64, copy=False), y)
    return model.coef_.T.squeeze(), model.intercept_


def _adelie(l1: bool, path: int, threads: int, x, y, C, tolerance) -> Answer:
    """It is made for paths of penalties, so it may come down to C in `path` steps."""
    import adelie

    outputs = y.max() + 1 if y.max() > 1 else 1
    x = x.astype(np.float64, copy=False)
    x = adelie.matrix.sparse(x.tocsc(), n_threads=threads) if sp.issparse(x) else x.copy("F")
    state = adelie.grpnet(
        x,
        adelie.glm.multinomial(np.eye(outputs)[y]) if outputs > 1 else adelie.glm.binomial(1.0 * y),
        alpha=float(l1),
        penalty=np.ones(x.shape[1]),
        lmda_path=3.0 ** np.arange(path)[::-1] / (C * len(y) * outputs),
        tol=tolerance,
        irls_tol=tolerance,
        n_threads=threads,
        early_exit=False,
        progress_bar=False,
    )
    if not len(state.intercepts):  # it gave up
        return np.zeros((x.shape[1], outputs)).squeeze(), 0.0
    return state.betas[[-1]].toarray().reshape(-1, outputs).squeeze(), state.intercepts[-1]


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


def peers(l1: bool, softmax: bool, unknowns: int, large: bool) -> dict[str, Peer]:
    """The contenders that can solve such a problem, the likely winners first."""

    def sklearn(solver: str, loosest: float, cores: str) -> dict[str, Peer]:
        return {f"sklearn {solver}": Peer(partial(_sklearn, solver, l1), loosest, cores)}

    def liblinear(name: str, solver: int, bias: float, loosest: float) -> dict[str, Peer]:
        multicore = name.startswith("multicore")
        fit = partial(_liblinear, solver, bias, multicore)
        return {name: Peer(fit, loosest, "itself" if multicore else "threads", sparse_only=True)}

    found: dict[str, Peer] = {}
    if not l1 and unknowns <= MOST_FOR_CHOLESKY:
        found |= sklearn("newton-cholesky", 1e-1, "processes")
    if not softmax:
        primal = 6 if l1 else 0
        found |= liblinear(f"liblinear -s {primal}", primal, 1, 0.1)
        if MULTICORE in os.environ:
            found |= liblinear(f"multicore -s {primal}", primal, 1, 0.1)
        found |= sklearn("liblinear", 0.1, "threads")
    if not softmax and not l1:
        for bias in (1, LARGE_BIAS):
            found |= liblinear(f"liblinear -s 7 -B {bias:g}", 7, bias, 10)
    if not l1:
        found |= sklearn("newton-cg", 1e-2, "processes") | sklearn("lbfgs", 1e-2, "processes")
        for name in [name for name in found if name.endswith(("lbfgs", "cholesky", "cg"))]:
            found = {f"{name}, one thread": replace(found[name], one_blas_thread=True)} | found
    if not (softmax and l1):  # there it has a group lasso
        adelie = partial(Peer, loosest=1e-3, elsewhere="adelie")
        found["adelie"] = adelie(partial(_adelie, l1, 1, 1), cores="processes")
        found["adelie, by a path"] = adelie(partial(_adelie, l1, 6, os.cpu_count()), cores="itself")
    if large and l1 and not softmax:
        found |= {"celer": Peer(_celer, 1e-2, "processes"), "skglm": Peer(_skglm, 1, "processes")}
    return found | sklearn("saga", 0.1, "threads")
