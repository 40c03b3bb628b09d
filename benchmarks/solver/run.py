"""Wall time to an objective within 0.1% of the optimum: fsel against the fastest peer.

    python -m benchmarks.solver.run [CASE ...]        names or patterns: 'conll*', 'tall/*', '*/*'

fsel runs with its defaults and pays for its own certificate. A peer is told the answer: it gets
the loosest tolerance, in steps of sqrt(10), at which it reaches the target, and only that run
counts. The tolerances and the winners are remembered in benchmarks/data. A peer is stopped at the
time-out, or once it is slower than the best so far. Each run is a fork, so this needs Linux.

FSEL_CORPORA names the data. FSEL_LIBLINEAR_MULTICORE names a folder that holds that package,
which has the import name of liblinear-official. adelie runs under FSEL_PEER_PYTHON.
"""

import argparse
import json
import statistics
import sys
import time
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import partial

from benchmarks import peer_python
from benchmarks.solver import matrices
from benchmarks.solver.cases import CASES, GENERATED, LARGE, TUNED_SEED, Case
from benchmarks.solver.peers import Peer, peers, preload
from benchmarks.solver.race import Job, Race, isolated, memory, search, timed
from fsel import fit_many

ENOUGH = 20  # on a generated case, peers are stopped at so many times fsel's time
WORTH_TIMING = 0.02  # seconds that the peer must take for a loss to count


@dataclass(frozen=True)
class Result:
    name: str
    ours: dict
    peer: str | None  # None if none finished
    theirs: dict  # then the seconds are those at which they were stopped

    @property
    def ratio(self) -> float:
        return self.theirs["seconds"] / self.ours["seconds"]

    def row(self) -> list[str]:
        if self.peer is None:
            stopped = f"none in {self.theirs['seconds']:.2g} s"
            return [self.name, *cells(self.ours), stopped, "", "", f"over {self.ratio:.1f}"]
        peer = [self.peer, *cells(self.theirs), f"**{self.ratio:.1f}**"]
        return [self.name, *cells(self.ours), *peer]


def cells(run: dict) -> list[str]:
    seconds = run["seconds"]
    return [f"{seconds:.3g}" if seconds < 100 else f"{seconds:.0f}", f"{run['MB']:.0f}"]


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


def run_of(race: Race, label: str, peer: Peer, notes: dict, limit: float) -> dict | None:
    """The peer's run that reaches the target. `notes` has the tolerance that it has come to."""
    label = label.removesuffix(", one thread")  # which needs the same tolerance
    run_search = partial(peer_python.call, search) if peer.elsewhere else search
    run, notes[label] = run_search(race, label, peer, notes.get(label, peer.loosest), limit)
    return run


def compare(name: str, timeout: float, only: str) -> Result:
    case, path = CASES[name], matrices.CACHE / f"{name.replace('/', '-')}-{case_key(name)}.json"
    x, y, fits = case.load()
    # The forks share the kernels that this loads.
    fit_many(x, y, fits[:1], penalty=case.penalty, scheme=case.scheme)
    path.parent.mkdir(parents=True, exist_ok=True)
    notes = json.loads(path.read_text()) if path.exists() else isolated(partial(find_optimum, case))
    ours = isolated(partial(run_fsel, case))
    if ours["gap"] > 1e-3:
        print(f"fsel did not converge on {name}.", file=sys.stderr)
    softmax = case.scheme == "softmax"
    unknowns = x.shape[1] * (y.max() + 1 if softmax else 1)
    contenders = peers(case.penalty == "l1", softmax, unknowns, large=name not in GENERATED)
    labels = sorted(contenders, key=lambda label: label != notes.get("fastest"))
    labels = labels[:1] if only == "likeliest" else [each for each in labels if fnmatch(each, only)]
    jobs, scale = case.jobs(y, fits)
    jobs = [Job(target, fit.rows, fit.C) for fit, target in jobs]
    race, longest = Race(x, case.penalty, jobs, scale, notes["optimum"]), timeout * scale
    if name in GENERATED:
        longest = min(longest, max(ENOUGH * ours["seconds"], 1))
    # All get a short time first, so that a slow peer is never waited for while a quick one exists.
    limit = min(max(1.5 * notes.get("seconds", 0), 3 * ours["seconds"], 0.1), longest)
    while True:
        best = Result(name, ours, None, {"seconds": limit})
        for label in labels:
            run = run_of(race, label, contenders[label], notes, limit)
            if run and (best.peer is None or run["seconds"] < best.theirs["seconds"]):
                best = Result(name, ours, label, run)
                notes |= {"fastest": label, "seconds": run["seconds"]}
                limit = min(limit, 1.2 * run["seconds"] + 0.01)  # a first run is the slowest
        path.write_text(json.dumps(notes, indent=1))
        if best.peer or limit == longest:
            return best
        limit = min(3 * limit, longest)


def case_key(name: str) -> str:
    return "real" if CASES[name].seed is None else f"seed{CASES[name].seed}"


def family_row(family: str, results: list[Result]) -> list[str]:
    """Geometric means of the ratios. Where no peer finished, the ratio is its lower bound."""

    def mean(some: list[Result]) -> str:
        return f"{statistics.geometric_mean(each.ratio for each in some):.1f}" if some else ""

    fresh = [each for each in results if CASES[each.name].seed != TUNED_SEED]
    finished = [each for each in results if each.peer]
    timed = [each for each in finished if each.theirs["seconds"] >= WORTH_TIMING]
    worst = min(timed, key=lambda each: each.ratio, default=None)
    return [
        family,
        f"**{mean(results)}**",
        mean(fresh),
        f"{mean(finished)} ({len(finished)} of {len(results)})",
        str(sum(each.ratio < 1 for each in timed)),
        f"{worst.ratio:.2g} ({worst.name.partition('/')[2]})" if worst else "",
        f"{max(each.ours['seconds'] for each in results):.2g}",
    ]


def scaling() -> None:
    for penalty in ("l1", "l2"):
        fit_many(*Case("pos700", penalty).load(), penalty=penalty)  # the forks share its kernels
        small, large = (
            isolated(partial(run_fsel, Case(m, penalty))) for m in ("pos700", "pos700x10")
        )
        baseline = ["fsel, on a tenth of the rows", *cells(small)]
        growth = f"{large['seconds'] / small['seconds']:.1f} times as long"
        print(f"scaling-{penalty}", *cells(large), *baseline, growth, sep="\t", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument(
        "cases", nargs="*", default=["*"], help=" ".join([*CASES, "large", "scaling"])
    )
    parser.add_argument("--timeout", type=float, default=60, help="seconds for one run of a peer")
    parser.add_argument("--peers", default="*", help="a pattern; or `likeliest`, the last winner")
    options = parser.parse_args()
    patterns = [*options.cases, *(LARGE if "large" in options.cases else ())]
    names = [name for name in CASES if any(fnmatch(name, each) for each in patterns)]
    preload(skglm=fnmatch("skglm", options.peers) and not set(names) <= set(GENERATED))
    families: dict[str, list[Result]] = {}
    for name in names:
        result = compare(name, options.timeout, options.peers)
        if name in GENERATED:
            families.setdefault(CASES[name].matrix, []).append(result)
        print(*result.row(), sep="\t", file=sys.stderr if name in GENERATED else None, flush=True)
    for family, results in families.items():
        print(*family_row(family, results), sep="\t")
    if any(fnmatch("scaling", each) for each in options.cases):
        scaling()


if __name__ == "__main__":
    main()
