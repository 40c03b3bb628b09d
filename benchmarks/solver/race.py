"""Timing fsel and a peer on one case, each in a fork of this process."""

import multiprocessing
import os
import re
import signal
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
import scipy.sparse as sp
from cases import Case
from peers import Peer
from scipy.special import logsumexp
from threadpoolctl import threadpool_limits

from fsel import Fit, fit_many

CORES = os.cpu_count() or 1
TARGET = 1e-3
FAR = 0.1  # from this far above the optimum, a peer's tolerance falls tenfold at once
FORK = multiprocessing.get_context("fork")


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
    while process.is_alive() and not receiver.poll(0.002):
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
    x, y, fits = case.load()
    before = memory("VmRSS")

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


@lru_cache(1)
def for_peers(case: Case) -> sp.csr_matrix:
    x = sp.csr_matrix(case.load()[0])
    x.indices, x.indptr = (each.astype(np.int32, copy=False) for each in (x.indices, x.indptr))
    return x


def run_peer(case: Case, peer: Peer, tolerance: float, optimum: float, limit: float) -> dict:
    global _solve
    x, y, fits = case.load()
    jobs, scale = case.jobs(y, fits)
    warm_up(peer, sp.issparse(x) and x.data.strides == (0,))
    x = for_peers(case) if sp.issparse(x) or peer.sparse_only else x
    before = memory("VmRSS")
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
        spent = scale * sum(seconds) / workers if case.sample else time.perf_counter() - start
        return spent, answers

    with (
        threadpool_limits(1 if peer.one_blas_thread else CORES // workers),
        np.errstate(all="ignore"),
    ):
        limit *= (1.3 if case.sample else 1) / scale
        seconds, answers = timed(work, limit, repeats=1)
        peak = memory("VmHWM") - before
        reached = sum(
            objective(x, target, fit, case.penalty, *answer)
            for (fit, target), answer in zip(jobs, answers, strict=True)
        )
        if reached <= optimum * (1 + TARGET) and seconds < 1:
            seconds = min(seconds, timed(work, 0, repeats=3)[0])
    return {"seconds": seconds, "excess": reached / optimum - 1, "MB": peak}


def warm_up(peer: Peer, ones: bool) -> None:
    """Import and compile on a toy matrix of the same types."""
    x = sp.csr_matrix(np.eye(4))
    x.data = np.broadcast_to(np.float32(1), 4) if ones else x.data
    peer.fit(x, np.array([0, 1, 0, 1]), 5.0, 1e-2)


def search(case: Case, label: str, peer: Peer, notes: dict, limit: float) -> dict | None:
    """Tighten the peer's tolerance until it reaches the target. None if it is stopped first."""
    for_peers(case)
    label = label.removesuffix(", one thread")  # which needs the same tolerance
    notes.setdefault(label, peer.loosest)
    while notes[label] > peer.loosest * 1e-10:
        run = isolated(partial(run_peer, case, peer, notes[label], notes["optimum"], limit))
        print(
            f"  {label} at {notes[label]:.0e}: {run or f'stopped at {limit:.2f} s'}",
            file=sys.stderr,
        )
        if run is None or run["excess"] <= TARGET:
            return run
        notes[label] /= 10**0.5 if run["excess"] < FAR else 10
    return None
