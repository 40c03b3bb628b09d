"""Wall time to an objective within 0.1% of the optimum: fsel against the fastest peer.

    python benchmarks/solver/run.py [CASE ...]        names or patterns, such as 'conll*'

fsel runs with its defaults and pays for its own certificate. A peer is told the answer: it gets
the loosest tolerance, in steps of sqrt(10), at which it reaches the target, and only that run
counts. The tolerances are remembered in benchmarks/data. The first peer has a time-out; the others
are stopped once slower than the best so far, or than the case's cap.
Each run is a fresh fork of this process, so this needs Linux.

FSEL_CORPORA names the data. FSEL_LIBLINEAR_MULTICORE names a folder that holds that package,
which has the import name of liblinear-official.
"""

import argparse
import json
import multiprocessing
import os
import re
import signal
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

import matrices
import numpy as np
import scipy.sparse as sp
from peers import Peer, peers, preload
from scipy.special import logsumexp
from threadpoolctl import threadpool_limits

from fsel.models.logistic import Fit, fit_many

CORES = os.cpu_count() or 1
TARGET = 1e-3
FORK = multiprocessing.get_context("fork")


@dataclass(frozen=True)
class Case:
    matrix: str
    penalty: str
    ladder: tuple[float, ...] = (1.0,)
    scheme: str = "ovr"
    only: int | None = None  # one class against the rest
    cap: float = 3  # peers after the first are stopped at this many times fsel's time
    folds: int = 1
    sample: int | None = None  # peers solve this many of the binary problems; the time is scaled

    def load(self) -> tuple[sp.csr_array, np.ndarray, list[Fit]]:
        x, y = matrices.load(self.matrix)
        fold = np.random.default_rng(0).permutation(len(y)) % self.folds
        masks = [fold != k for k in range(self.folds)] if self.folds > 1 else [None]
        fits = [Fit(rows, C) for C in self.ladder for rows in masks]
        return x, y if self.only is None else (y == self.only).astype(int), fits

    def jobs(self, y: np.ndarray, fits: list[Fit]) -> tuple[list[tuple[Fit, np.ndarray]], float]:
        """The peers' problems, and how many problems each stands for."""
        single = y.max() == 1 or self.scheme == "softmax"
        targets = [y] if single else [(y == k).astype(int) for k in range(y.max() + 1)]
        if self.sample is None:
            return [(fit, target) for fit in fits for target in targets], 1
        step = len(fits) // self.sample
        picks = [
            (fits[k * step + k % step], targets[3 * k % len(targets)]) for k in range(self.sample)
        ]
        return picks[::-1], len(fits) * len(targets) / self.sample


CASES = {
    f"{name}-{penalty}": Case(matrix, penalty, **options)
    for name, matrix, options in [
        ("conll-one", "conll", {"only": 1, "cap": 7}),
        ("conll", "conll", {"cap": 12}),
        ("conll-softmax", "conll", {"scheme": "softmax", "cap": 7}),
        ("reviews", "reviews", {}),
        ("tfidf", "tfidf", {"ladder": (10.0,)}),
        ("pos", "pos", {}),
        ("pos-softmax", "pos", {"scheme": "softmax"}),
        ("pos700", "pos700", {}),
        ("elision", "elision", {"ladder": (4.0,)}),
        ("penn", "penn", {}),
        ("szeged", "szeged", {}),
    ]
    for penalty in ("l1", "l2")
} | {
    "conll-grid-l1": Case(
        "conll", "l1", tuple(2.0 ** np.arange(-5, 3)), cap=35, folds=10, sample=8
    ),
    "pos-grid-l1": Case("pos", "l1", tuple(2.0 ** np.arange(-5, 3)), cap=35, folds=10, sample=40),
}


def objective(x: sp.csr_array, y: np.ndarray, fit: Fit, penalty: str, w, b) -> float:
    scores = x @ w + b
    if scores.ndim == 1:
        scores = np.column_stack([0 * scores, scores])
    loss = logsumexp(scores, axis=1) - scores[np.arange(len(y)), y]
    size = np.abs(w).sum() if penalty == "l1" else np.square(w).sum() / 2
    return float(size + fit.C * loss[slice(None) if fit.rows is None else fit.rows].sum())


def memory(field: str) -> float:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def isolated(work: Callable[[], dict]) -> dict | None:
    """The result of `work` in a process of its own, or None if its alarm went off."""
    receiver, sender = FORK.Pipe(duplex=False)

    def main() -> None:
        os.setpgrp()
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        sender.send(work())

    process = FORK.Process(target=main)
    process.start()
    while process.is_alive() and not receiver.poll(0.02):
        pass
    result = receiver.recv() if receiver.poll() else None
    process.join()
    if process.exitcode == -signal.SIGALRM:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)  # its workers
    elif process.exitcode:
        raise SystemExit("A run failed.")
    return result


def timed(
    work: Callable[[], tuple[float, object]], limit: float, repeats: int = 5
) -> tuple[float, object]:
    """The best of as many runs as start within a second. A `limit` of 0 sets no alarm."""
    runs, start = [], time.perf_counter()
    while len(runs) < repeats and time.perf_counter() < start + 1:
        signal.setitimer(signal.ITIMER_REAL, limit)
        runs.append(work())
    signal.setitimer(signal.ITIMER_REAL, 0)
    return min(runs, key=lambda run: run[0])


def run_fsel(case: Case) -> dict:
    before = memory("VmRSS")
    x, y, fits = case.load()

    def work() -> tuple[float, object]:
        start = time.perf_counter()
        models = fit_many(x, y, fits, penalty=case.penalty, scheme=case.scheme)
        return time.perf_counter() - start, max(model.gap for model in models)

    seconds, gap = timed(work, 0)
    return {"seconds": seconds, "gap": gap, "MB": memory("VmHWM") - before}


def find_optimum(case: Case) -> dict:
    """An objective that some weights reach, so never below the optimum that peers are held to."""
    x, y, fits = case.load()
    options = {"penalty": case.penalty, "scheme": case.scheme, "tolerance": 2e-4}
    jobs = case.jobs(y, fits)[0]
    return {
        "optimum": sum(fit_many(x, target, [fit], **options)[0].objective for fit, target in jobs)
    }


_solve: Callable[[int], tuple]


def _forked_solve(k: int) -> tuple:
    return _solve(k)


def run_peer(case: Case, peer: Peer, tolerance: float, optimum: float, limit: float) -> dict:
    global _solve
    x, y, fits = case.load()
    jobs, scale = case.jobs(y, fits)
    warm_up(peer, x.data.strides == (0,))
    before = memory("VmRSS") - x.indices.nbytes / 2**20 - x.data.strides[0] * x.nnz / 2**20
    x = sp.csr_matrix(x)
    workers = 1 if peer.cores == "itself" else min(CORES, len(jobs))

    def _solve(k: int) -> tuple:
        (fit, target), start = jobs[k], time.perf_counter()
        part = (x, target) if fit.rows is None else (x[fit.rows], target[fit.rows])
        answer = peer.fit(*part, fit.C, tolerance)
        return time.perf_counter() - start, answer

    def work() -> tuple[float, object]:
        forks = workers > 1 and peer.cores == "processes"
        start = time.perf_counter()
        with ProcessPoolExecutor(workers, FORK) if forks else ThreadPoolExecutor(workers) as pool:
            seconds, answers = zip(*pool.map(_forked_solve, range(len(jobs))), strict=True)
        # A sample is credited with a perfect balance between the cores.
        return scale * sum(
            seconds
        ) / workers if case.sample else time.perf_counter() - start, answers

    with threadpool_limits(CORES // workers):
        limit *= (1.3 if case.sample else 1) / scale
        seconds, answers = timed(work, limit, repeats=1)
        peak = memory("VmHWM") - before
        reached = sum(
            objective(x, target, fit, case.penalty, *answer)
            for (fit, target), answer in zip(jobs, answers, strict=True)
        )
        if reached <= optimum * (1 + TARGET) and seconds < 1:
            seconds = min(seconds, timed(work, 0)[0])
    return {"seconds": seconds, "excess": reached / optimum - 1, "MB": peak}


def warm_up(peer: Peer, ones: bool) -> None:
    """Import and compile on a toy matrix of the same types."""
    x = sp.csr_matrix(np.eye(4))
    x.data = np.broadcast_to(np.float32(1), 4) if ones else x.data
    peer.fit(x, np.array([0, 1, 0, 1]), 5.0, 1e-2)


def search(case: Case, label: str, peer: Peer, notes: dict, limit: float) -> dict | None:
    """Tighten the peer's tolerance until it reaches the target. None if it is stopped first."""
    notes.setdefault(label, peer.loosest)
    while notes[label] > peer.loosest * 1e-7:
        run = isolated(partial(run_peer, case, peer, notes[label], notes["optimum"], limit))
        print(
            f"  {label} at {notes[label]:.0e}: {run or f'stopped at {limit:.2f} s'}",
            file=sys.stderr,
        )
        if run is None or run["excess"] <= TARGET:
            return run
        notes[label] /= 10**0.5
    return None


def cells(run: dict) -> list[str]:
    return [
        f"{run['seconds']:.3g}" if run["seconds"] < 100 else f"{run['seconds']:.0f}",
        f"{run['MB']:.0f}",
    ]


def compare(name: str, timeout: float, only: str) -> None:
    """Print the case's row, with tabs between its cells."""
    case, path = CASES[name], matrices.CACHE / f"{name}.json"
    scale = case.jobs(*case.load()[1:])[1]
    notes = json.loads(path.read_text()) if path.exists() else isolated(partial(find_optimum, case))
    ours = isolated(partial(run_fsel, case))
    contenders = {k: v for k, v in peers(case.penalty, case.scheme).items() if fnmatch(k, only)}
    finished, stopped = {}, []
    limit = min(timeout * scale, max(4 * case.cap, 40) * ours["seconds"])
    for label in sorted(contenders, key=lambda label: label != notes.get("fastest")):
        if run := search(case, label, contenders[label], notes, limit):
            finished[label] = run
            notes["fastest"] = min(finished, key=lambda label: finished[label]["seconds"])
            limit = min(limit, run["seconds"] + 0.05)
        else:
            stopped.append(limit / ours["seconds"])
        limit = min(limit, max(case.cap * ours["seconds"], 0.5))
        path.write_text(json.dumps(notes, indent=1))
    peer = ["none finished", "", "", f"over {max(stopped, default=0):.1f}"]
    if best := finished.get(notes.get("fastest")):
        peer = [notes["fastest"], *cells(best), f"**{best['seconds'] / ours['seconds']:.1f}**"]
    others = (
        f"{len(stopped)} of {len(contenders)}, at {min(stopped):.1f}x or later" if stopped else ""
    )
    print(name, *cells(ours), *peer, others, sep="\t", flush=True)


def scaling() -> None:
    for penalty in ("l1", "l2"):
        small, large = (
            isolated(partial(run_fsel, Case(m, penalty))) for m in ("pos700", "pos700x10")
        )
        baseline = ["fsel, on a tenth of the rows", *cells(small)]
        growth = f"{large['seconds'] / small['seconds']:.0f} times as long"
        print(f"scaling-{penalty}", *cells(large), *baseline, growth, "", sep="\t", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("cases", nargs="*", default=["*"], help=" ".join([*CASES, "scaling"]))
    parser.add_argument("--timeout", type=float, default=25, help="seconds for one run of a peer")
    parser.add_argument("--peers", default="*", help="a pattern")
    options = parser.parse_args()
    # Compile here, once, for all the forks.
    x, y = matrices.load("pos700")
    for labels, count in ((y == 0, 1), (y, 1), (y, 2), (y, 4)):
        fit_many(x[:1000], labels[:1000], [Fit(C=0.01)] * count, penalty="l1", threads=1)
    fit_many(x[:1000], np.arange(1000) % 8, [Fit(C=0.01)], scheme="softmax", threads=1)
    preload(skglm=fnmatch("skglm", options.peers))
    for pattern in options.cases:
        for name in [*CASES, "scaling"]:
            if name == "scaling" and fnmatch(name, pattern):
                scaling()
            elif fnmatch(name, pattern):
                compare(name, options.timeout, options.peers)


if __name__ == "__main__":
    main()
