"""The demo and the reproduction, against themselves with LIBLINEAR in place of fsel's solver."""

import sys

from benchmarks.harness import PEERS, case, corpora, fastest, fsel, process, row, script
from benchmarks.selection import books_store

SWAPPED = "the same on LIBLINEAR"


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


@case(PEERS)
def reproduce(scratch):
    books_store(store := scratch / "store")
    fsel(store, "ingest", "ptb", corpora() / "penn" / "treebank.zip")
    command = ("reproduce", "pos", "--out", scratch / "r.html")
    row(
        "`reproduce pos`",
        fsel(store, *command),
        SWAPPED,
        script(on_liblinear, *command, "--store", store),
    )
    fsel(store, "ingest", "stems", corpora() / "hungarian" / "stems.tsv")
    for split in ("train", "test"):
        fsel(
            store, "ingest", "conll", corpora() / "conll2000" / f"{split}.txt.gz", "--split", split
        )
    row("`reproduce all`", fsel(store, "reproduce", "all", "--out", scratch / "r.html"))
