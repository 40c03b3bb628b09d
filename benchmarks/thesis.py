"""Whole commands that have no peer: start-up, the demo, the reproduction, and growth with size."""

import subprocess
import sys

from benchmarks.harness import PEERS, ROOT, case, corpora, fastest, fsel, process, row, script
from benchmarks.selection import books_store


@case(PEERS)
def start_up(scratch):
    row("`--help`", fastest(lambda: process(sys.executable, "-m", "fsel", "--help"), 5))
    fsel(scratch / "first", "demo")
    row("`demo`, into a new store", fsel(scratch / "second", "demo"))
    row("`demo`, again", fsel(scratch / "second", "demo"))


def invent(folder, scale):
    """The usual size of each kind of input, `scale` times over."""
    from pathlib import Path

    import numpy as np
    import polars as pl

    rng, folder = np.random.default_rng(0), Path(folder)
    n = 10_000 * scale
    y = rng.integers(0, 3, n)
    words = pl.Series(
        (20_000 ** rng.random((n, 40))).astype(int) * 3 + y[:, None] * (rng.random((n, 40)) < 0.1)
    )
    texts = words.arr.to_list().list.eval("w" + pl.element().cast(str)).list.join(" ")
    pl.DataFrame({"text": texts, "label": y}).write_csv(folder / "documents.csv")
    columns = {
        f"c{c}": pl.Series(rng.integers(0, 5, n) + y * (c < 2)).cast(str) + "x" for c in range(8)
    }
    pl.DataFrame({**columns, "size": rng.normal(y), "class": y}).write_csv(folder / "table.csv")
    pl.DataFrame({"word": [f"w{i}" for i in range(n)], "pos": np.array(list("nva"))[y]}).write_csv(
        folder / "list.csv"
    )
    tree = (
        "( (S (NP-SBJ (DT the) (JJ big) (NN w{})) (VP (VBZ sees) (NP (DT a) (NN cat))) (. .)) )\n"
    )
    (folder / "trees.mrg").write_text("".join(map(tree.format, range(n))))


@case(PEERS)
def growth(scratch):
    model, out = scratch / "model", scratch / "out"
    commands = {
        "ingest ldv": [scratch / "list.csv", "--replace"],
        "ingest ptb": [scratch / "trees.mrg", "--replace"],
        "ingest table": [scratch / "table.csv", "--replace"],
        "ingest documents": [scratch / "documents.csv", "--replace"],
        "features text": [],
        "features tag": [],
        "select text": ["--method", "l1", "--k", 200],
        "evaluate text": ["--method", "chi2", "--k", 1000],
        "compare table": ["--models", "logistic,nb-bernoulli,svm,rocchio", "--folds", 3],
        "train text": ["--method", "bd", "--k", 1000, "--out", model],
        "predict": [model, scratch / "documents.csv"],
        "export text": ["--format", "svmlight", "--out", out],
        "sql": ["select max(chi2) from feature_scores where dataset = 'text'"],
        "report": ["--out", scratch / "report.html"],
        "status": [],
    }
    timings = {}
    for scale in (1, 10):
        script(invent, scratch, scale)
        for name, arguments in commands.items():
            timings[name, scale] = fsel(scratch / f"store{scale}", *name.split(), *arguments)
    for name in commands:
        small, large = timings[name, 1], timings[name, 10]
        row(
            f"`{name}`, 100,000 rows",
            large,
            note=f"a tenth: {small.seconds:.2f} s, {small.megabytes:.0f} MB",
        )


@case(PEERS)
def reproduce(scratch):
    books_store(store := scratch / "store")
    fsel(store, "ingest", "ptb", corpora() / "penn" / "treebank.zip")
    row("`reproduce pos`", fsel(store, "reproduce", "pos", "--out", scratch / "r.html"))
    fsel(store, "ingest", "stems", corpora() / "hungarian" / "stems.tsv")
    for split in ("train", "test"):
        fsel(
            store, "ingest", "conll", corpora() / "conll2000" / f"{split}.txt.gz", "--split", split
        )
    row("`reproduce all`", fsel(store, "reproduce", "all", "--out", scratch / "r.html"))


@case(PEERS)
def solver(scratch):
    """It prints a report of its own, and takes the longest."""
    subprocess.run([sys.executable, ROOT / "benchmarks" / "solver" / "run.py"], check=True)
