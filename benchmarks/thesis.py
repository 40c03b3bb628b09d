"""The demo and the reproduction: their speed beside LIBLINEAR's, and how sound the verdicts are."""

import sys
import tempfile
import time

from benchmarks.harness import PEERS, case, corpora, fastest, fsel, line, process, row, script
from benchmarks.selection import books_store

SWAPPED = "the same on LIBLINEAR"
SEEDS = (0, 3, 6, 9, 12)  # a run takes up to three, so no two share one
SIGNS = {"held": "yes", "did not hold": "**no**", "inconclusive": "?"}
VERDICTS_HEADER = (
    f"| Claim | Measured with `--seed 0` | {' | '.join(map(str, SEEDS))} |\n"
    f"|---|---|{':-:|' * len(SEEDS)}"
)
COVERAGE_HEADER = (
    "| Generator | Rows | Intervals | Covered | By the seeds' spread alone |\n|---|--:|--:|--:|--:|"
)
RUNS, FRESH = 40, 20_000


def on_liblinear(*arguments):
    """Run a command with each binary problem given to LIBLINEAR, at its default tolerance."""
    import numpy as np
    import scipy.sparse as sp
    from liblinear.liblinearutil import train

    from fsel.cli import main
    from fsel.models import logistic
    from fsel.runtime.parallel import map_jobs
    from fsel.solver.problem import Solution

    def solve(x, problem, settings):
        target, cost = problem.target_and_cost()
        columns = np.arange(x.shape[1]) if problem.columns is None else problem.columns
        part = sp.csr_matrix(x[cost > 0][:, columns], dtype=float)
        options = f"-q -s {6 if settings.l1 else 0} -c {problem.C} -B 1 -R"
        model = train(target[cost > 0].astype(float), part, options)
        w = np.ctypeslib.as_array(model.w, (len(columns) + 1,)) * (1 if model.label[0] else -1)
        kept = np.flatnonzero(w[:-1])
        return Solution(columns[kept], w[kept, None], w[-1:], 0, 0)

    logistic.solve_all = lambda x, problems, settings, _: map_jobs(
        solve, [(x, problem, settings) for problem in problems]
    )
    sys.argv = ["fsel", *arguments]
    main()


@case(PEERS)
def demo(scratch):
    ours, peer = (
        fastest(lambda words=words: process(sys.executable, *words), 5)
        for words in (["-m", "fsel", "--help"], ["-c", "import click"])
    )
    row("`--help`", ours, "Python, loading Click", peer)
    fsel(scratch / "compiling", "demo")
    ours, peer = (
        fsel(scratch / "ours", "demo"),
        script(on_liblinear, "demo", "--store", scratch / "peer"),
    )
    row("`demo`, into a new store", ours, SWAPPED, peer)


def thesis_store(store):
    """With data for every chapter."""
    books_store(store)
    fsel(store, "ingest", "ptb", corpora() / "penn" / "treebank.zip")
    fsel(store, "ingest", "stems", corpora() / "hungarian" / "stems.tsv")
    for split in ("train", "test"):
        file = corpora() / "conll2000" / f"{split}.txt.gz"
        fsel(store, "ingest", "conll", file, "--split", split)


@case(PEERS)
def reproduce(scratch):
    thesis_store(store := scratch / "store")
    command = ("reproduce", "pos", "--out", scratch / "r.html")
    row(
        "`reproduce pos`",
        fsel(store, *command),
        SWAPPED,
        script(on_liblinear, *command, "--store", store),
    )
    row("`reproduce all`", fsel(store, "reproduce", "all", "--out", scratch / "r.html"))


@case(VERDICTS_HEADER)
def verdicts(scratch):
    """Five whole runs. It fails if a claim held in one of them and did not hold in another."""
    from fsel import Store

    thesis_store(store := scratch / "store")
    runs = []
    for seed in SEEDS:
        start = time.process_time()
        found = Store(store).reproduce("all", out=scratch / f"seed-{seed}.html", seed=seed)
        if found.missing:
            sys.exit(f"Missing: {found.missing}")
        runs.append(found.claims)
        print(f"Seed {seed}: {time.process_time() - start:.0f} CPU seconds.", file=sys.stderr)
        for claim in found.claims:
            print(f"  {claim.verdict}: {claim.here}", file=sys.stderr)
    flipped = []
    for by_seed in zip(*runs, strict=True):
        found = [claim.verdict for claim in by_seed]
        line(by_seed[0].claim, by_seed[0].here, *(SIGNS[each] for each in found))
        flipped += [by_seed[0].claim] * ({"held", "did not hold"} <= set(found))
    if flipped:
        sys.exit(f"These verdicts flipped: {flipped}")


def differences(generator, n, seed):
    """For each difference: whether its interval holds the true one, and whether Student's
    interval over the seeds alone would. True is what models of all the rows score on fresh ones."""
    import numpy as np

    from benchmarks.quality import generators
    from fsel import Store
    from fsel.reproduce.notebook import Notebook
    from fsel.reproduce.pos.tasks import Task, measure
    from fsel.reproduce.settings import selecting
    from fsel.reproduce.verdicts import Interval

    x, y = getattr(generators, generator)(np.random.default_rng([seed, n]), n + FRESH)
    curves = {method: selecting(method, [10, 50]) for method in ("bd", "chi2")}
    with tempfile.TemporaryDirectory() as folder:
        store = Store(folder)
        store.features_matrix(x[:n], y[:n])
        store.features_matrix(x, y, name="fresh", splits=["train"] * n + ["test"] * FRESH)
        runs = (
            measure(Notebook(store, range(seeds)), Task(dataset=name), curves)
            for name, seeds in (("matrix", 3), ("fresh", 1))
        )
        found, true = (
            [run["bd"].over() - run["chi2"].over(), run["bd"].full - run["bd"].at(50)]
            for run in runs
        )
    return [
        [
            ends.low <= truth.value <= ends.high
            for ends in (each.interval(), Interval.of_mean(each.values))
        ]
        for each, truth in zip(found, true, strict=True)
    ]


@case(COVERAGE_HEADER)
def verdict_coverage(scratch):
    import numpy as np

    from fsel.runtime.blas import one_blas_thread

    for generator, n in (("decaying", 200), ("decaying", 2000), ("topics", 2000)):
        with one_blas_thread():
            covered = np.array([differences(generator, n, seed) for seed in range(RUNS)])
        line(generator, f"{n:,}", str(2 * RUNS), *(f"{s:.0%}" for s in covered.mean(axis=(0, 1))))
