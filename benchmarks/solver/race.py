"""Timing a peer on one case, in a fork of this process. Nothing here needs fsel."""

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
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path

import numpy as np
import scipy.sparse as sp
from scipy.special import logsumexp
from threadpoolctl import threadpool_limits

from benchmarks.solver.peers import Peer

CORES = os.cpu_count() or 1
TARGET = 1e-3
FAR = 0.1  # from this far above the optimum, a peer's tolerance falls tenfold at once
FORK = multiprocessing.get_context("fork")


@dataclass(frozen=True)
class Job:
    """One fit for a peer."""

    y: np.ndarray
    rows: np.ndarray | None
    C: float


@dataclass(frozen=True)
class Race:
    x: sp.csr_array | np.ndarray
    penalty: str
    jobs: list[Job]
    scale: float  # how many fits each job stands for; more than 1 if they are a sample
    optimum: float

    @cached_property
    def sparse(self) -> sp.csr_matrix:
        x = sp.csr_matrix(self.x)
        x.indices, x.indptr = (each.astype(np.int32, copy=False) for each in (x.indices, x.indptr))
        return x


def objective(x: sp.csr_array, job: Job, penalty: str, w, b) -> float:
    scores = x @ w + b
    if scores.ndim == 1:
        scores = np.column_stack([0 * scores, scores])
    loss = logsumexp(scores, axis=1) - scores[np.arange(len(job.y)), job.y]
    size = np.abs(w).sum() if penalty == "l1" else np.square(w).sum() / 2
    return float(size + job.C * loss[slice(None) if job.rows is None else job.rows].sum())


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


_solve: Callable[[int], tuple]


def _forked_solve(k: int) -> tuple:
    return _solve(k)


def run_peer(race: Race, peer: Peer, tolerance: float, limit: float) -> dict:
    global _solve
    x, jobs, scale, optimum = race.x, race.jobs, race.scale, race.optimum
    warm_up(peer, sp.issparse(x) and x.data.strides == (0,))
    x = race.sparse if sp.issparse(x) or peer.sparse_only else x
    before = memory("VmRSS")
    workers = 1 if peer.cores == "itself" else min(CORES, len(jobs))

    def _solve(k: int) -> tuple:
        job, start = jobs[k], time.perf_counter()
        part = (x, job.y) if job.rows is None else (x[job.rows], job.y[job.rows])
        answer = peer.fit(*part, job.C, tolerance)
        return time.perf_counter() - start, answer

    def work() -> tuple[float, object]:
        forks = workers > 1 and peer.cores == "processes"
        start = time.perf_counter()
        with ProcessPoolExecutor(workers, FORK) if forks else ThreadPoolExecutor(workers) as pool:
            seconds, answers = zip(*pool.map(_forked_solve, range(len(jobs))), strict=True)
        # A sample is credited with a perfect balance between the cores.
        spent = scale * sum(seconds) / workers if scale > 1 else time.perf_counter() - start
        return spent, answers

    with (
        threadpool_limits(1 if peer.one_blas_thread else CORES // workers),
        np.errstate(all="ignore"),
    ):
        limit *= (1.3 if scale > 1 else 1) / scale
        seconds, answers = timed(work, limit, repeats=1)
        peak = memory("VmHWM") - before
        reached = sum(
            objective(x, job, race.penalty, *answer)
            for job, answer in zip(jobs, answers, strict=True)
        )
        if reached <= optimum * (1 + TARGET) and seconds < 1:
            seconds = min(seconds, timed(work, 0, repeats=3)[0])
    return {"seconds": seconds, "excess": reached / optimum - 1, "MB": peak}


def warm_up(peer: Peer, ones: bool) -> None:
    """Import and compile on a toy matrix of the same types."""
    x = sp.csr_matrix(np.eye(4))
    x.data = np.broadcast_to(np.float32(1), 4) if ones else x.data
    peer.fit(x, np.array([0, 1, 0, 1]), 5.0, 1e-2)


def search(
    race: Race, label: str, peer: Peer, tolerance: float, limit: float
) -> tuple[dict | None, float]:
    """Tighten the peer's tolerance until it reaches the target, and give that run and tolerance.

    The run is None if the peer is stopped first.
    """
    if peer.elsewhere:
        import_module(peer.elsewhere)  # once for all forks, as is the matrix
    _ = race.sparse
    while tolerance > peer.loosest * 1e-10:
        run = isolated(partial(run_peer, race, peer, tolerance, limit))
        stopped = f"stopped at {limit:.2f} s"
        print(f"  {label} at {tolerance:.0e}: {run or stopped}", file=sys.stderr)
        if run is None or run["excess"] <= TARGET:
            return run, tolerance
        tolerance /= 10**0.5 if run["excess"] < FAR else 10
    return None, tolerance
