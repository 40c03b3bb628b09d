"""Timing a process, and printing one row of the results."""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[1]
DATA = ROOT / "benchmarks" / "data"
CASES = {}
PEERS = "| Job | fsel s | MB | Peer | s | MB | Ratio | Check |\n|---|--:|--:|---|--:|--:|--:|---|"


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float
    output: str = ""

    def __add__(self, other):
        return Timing(
            self.seconds + other.seconds, max(self.megabytes, other.megabytes), other.output
        )

    @property
    def json(self):
        return json.loads(self.output.splitlines()[-1])


@dataclass(frozen=True)
class Case:
    header: str
    function: Callable[[Path], None]
    only_quick: bool


def case(header, only_quick=False):
    """Register a benchmark that prints rows under `header`. It gets an empty scratch folder.

    One that is `only_quick` stands in for a longer one, and is no part of a whole run.
    """

    def register(function):
        CASES[function.__name__.replace("_", "-")] = Case(header, function, only_quick)
        return function

    return register


def corpora():
    if not (folder := os.environ.get("FSEL_CORPORA")):
        sys.exit("Set FSEL_CORPORA to the folder of real data; see docs/corpora.md.")
    return Path(folder).resolve()


def remembered(name, arrays, work):
    """A peer's result that takes long and is not a time. It is kept for these very inputs."""
    digest = hashlib.sha256(b"".join(each.tobytes() for each in arrays)).hexdigest()[:16]
    if not (file := DATA / "remembered" / f"{name} {digest}.json").exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(work()))
    return json.loads(file.read_text())


def process(*command):
    """Wall time and peak memory of a whole process, start-up included."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        start = time.perf_counter()
        running = subprocess.Popen(list(map(str, command)), stdout=out, stderr=err, cwd=ROOT)
        _, status, usage = os.wait4(running.pid, 0)
        seconds, running.returncode = time.perf_counter() - start, status
        out.seek(0)
        err.seek(0)
        if status:
            sys.exit(f"{command} failed:\n{err.read()}")
        return Timing(
            seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), out.read()
        )


def fsel(store, *arguments):
    return process(sys.executable, "-m", "fsel", *arguments, "--store", store)


def script(function, *arguments):
    """Run a function as a process of its own. What it returns comes back as `.json`."""
    code = (
        f"import json, sys; from {function.__module__} import {function.__name__} as f; "
        "print(json.dumps(f(*json.loads(sys.argv[1]))))"
    )
    return process(sys.executable, "-c", code, json.dumps(arguments, default=str))


def inside(function, *arguments):
    """The same, for a function that returns (seconds, result) of its own work: no start-up."""
    timing = script(function, *arguments)
    seconds, result = timing.json
    return Timing(seconds, timing.megabytes, json.dumps(result))


def clocked(work, times=3):
    """(seconds, result) of the fastest of a few calls."""
    runs = []
    for _ in range(times):
        start = time.perf_counter()
        result = work()
        runs.append((time.perf_counter() - start, result))
    return min(runs, key=lambda run: run[0])


def fastest(run, times=3, enough=float("inf")):
    """The fastest of a few runs; the first, if it takes `enough` seconds to be steady."""
    timings = [run()]
    while len(timings) < times and timings[0].seconds < enough:
        timings.append(run())
    return min(timings, key=lambda timing: timing.seconds)


def line(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def row(what, ours, peer_name="", peer=None, note=""):
    cells = [what, f"{ours.seconds:.2f}", f"{ours.megabytes:.0f}", peer_name, "", "", "", note]
    if peer:
        cells[4:7] = (
            f"{peer.seconds:.2f}",
            f"{peer.megabytes:.0f}",
            f"**{peer.seconds / ours.seconds:.1f}x**",
        )
    line(*cells)
