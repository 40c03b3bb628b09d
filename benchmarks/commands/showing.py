"""Peers and baselines that query, score, export and draw."""

import json
from collections import defaultdict
from pathlib import Path


def folder_size(folder):
    return lambda: sum(file.stat().st_size for file in Path(folder).rglob("*"))


def duckdb_query(*statements):
    import duckdb

    return lambda: [db.execute(each).fetchall() for db in [duckdb.connect()] for each in statements]


def duckdb_copy(store, out):
    """Each table's Parquet files into one database."""
    parts = defaultdict(list)
    manifest = json.loads(Path(store, "manifest.json").read_text())
    for entry in (*manifest["entries"].values(), *manifest["runs"].values()):
        for part in (part for piece in entry["pieces"].values() for part in piece["parts"]):
            parts[part["table"]].append(f"{store}/{part['path']}")
    copies = (
        f"create table p.{t} as from read_parquet({f}, union_by_name = true)"
        for t, f in parts.items()
    )
    copy = duckdb_query(f"attach '{out}' as p", *copies, "checkpoint p")
    return lambda: (copy(), Path(out).unlink())


def duckdb_shell(query):
    import subprocess
    import sys

    return lambda: subprocess.run([sys.executable, "-m", "duckdb_cli", "-c", query], check=True)


def pandas_neighbours(folder, word):
    """A word's bigrams on both sides, with their ratios, from Parquet copies of the counts."""
    import pandas as pd

    def work():
        counts = pd.read_parquet(f"{folder}/u.parquet").set_index("word")["count"]
        either = [[("w1", "==", word)], [("w2", "==", word)]]
        pairs = pd.read_parquet(f"{folder}/b.parquet", filters=either)
        ratio = pairs["count"] / pairs["w1"].map(counts) / pairs["w2"].map(counts)
        return pairs.assign(ratio=ratio).nlargest(20, "ratio")

    return work


def seqeval_score(file):
    from seqeval.metrics import classification_report

    def work():
        blocks = (block.splitlines() for block in Path(file).read_text().split("\n\n"))
        rows = [[line.split()[-2:] for line in block] for block in blocks if block]
        return classification_report(*([[row[c] for row in each] for each in rows] for c in (0, 1)))

    return work


def write_matrix(text, kind, out):
    import scipy.sparse as sp

    if kind == "svmlight":
        from sklearn.datasets import dump_svmlight_file
    else:
        from scipy.io import mmwrite

    def work():
        x, labels = sp.load_npz(f"{text}.npz"), json.loads(Path(f"{text}.labels").read_text())
        Path(f"{out}.features").write_text(Path(f"{text}.names").read_text())
        if kind == "svmlight":
            dump_svmlight_file(x, labels, out)
        else:
            mmwrite(out, x, field="pattern") if kind == "mtx" else sp.save_npz(out, x, False)

    return work


def notebook_page(out, plots):
    """Curves and tables of a report's size, with Matplotlib and pandas."""
    import io

    import pandas as pd
    from matplotlib.figure import Figure

    def work():
        page, table = io.StringIO(), pd.DataFrame({"k": [10, 100, 1000], "score": [70, 80, 85]})
        for _ in range(plots):
            (figure := Figure()).add_subplot(xscale="log").plot(table["k"], table["score"])
            figure.savefig(page, format="svg")
            page.write(table.to_html())
        Path(out).write_text(page.getvalue())

    return work
