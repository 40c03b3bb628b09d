"""The inputs: real corpora repeated, and generated tables, at a given scale."""

import gzip
import shutil
import zipfile

from benchmarks import generate
from benchmarks.harness import corpora

WORD = "<w>{}<ana><msd><lemma>{}</lemma><mscat>[{}]</mscat></msd></ana></w>\n"


@generate.cached
def usual(folder, scale):
    _tables(folder, 10_000 * scale)
    with zipfile.ZipFile(corpora() / "penn" / "treebank.zip") as archive:
        trees = [archive.read(name) for name in archive.namelist() if name.endswith(".mrg")]
    (folder / "trees.mrg").write_bytes(b"".join(trees) * scale)
    chunks = gzip.decompress((corpora() / "conll2000" / "test.txt.gz").read_bytes())
    (folder / "chunks.txt").write_bytes(chunks * scale)
    scored = (corpora() / "conll2000" / "conlleval-input.txt").read_bytes()
    (folder / "scored.txt").write_bytes(scored * 50 * scale)
    parts = sorted((corpora() / "hungarian").glob("*.conllu.gz"))
    conllu = b"".join(gzip.decompress(part.read_bytes()) for part in parts)
    (folder / "ud.conllu").write_bytes(conllu * scale)
    (folder / "szeged.xml").write_text(f"<TEI.2>{_sentences(conllu.decode()) * scale}</TEI.2>")
    stems = (corpora() / "hungarian" / "stems.tsv").read_text().splitlines(keepends=True)
    (folder / "stems.tsv").write_text("".join(stems[:: 10 // scale]))
    ngrams = generate.web1t(100_000 * scale, 2_000_000 * scale, 2)
    shutil.copytree(ngrams, folder / "web1t", dirs_exist_ok=True)


def _sentences(conllu):
    """The UD sentences in the Szeged Treebank's XML, with one NP around each noun."""
    from html import escape

    def word(cells):
        code = "Nc-sn" if cells[3] == "NOUN" else "Afp-sn"
        text = WORD.format(escape(cells[1]), escape(cells[2]), code)
        return f"<NP>{text}</NP>" if cells[3] == "NOUN" else text

    blocks = (
        [x.split("\t") for x in b.split("\n") if x[:1].isdigit()] for b in conllu.split("\n\n")
    )
    return "".join(f"<s>{''.join(map(word, rows))}</s>\n" for rows in blocks if rows)


def _tables(folder, n):
    import numpy as np
    import polars as pl

    rng = np.random.default_rng(0)
    y = rng.integers(0, 3, n)
    ids = (20_000 ** rng.random((n, 40))).astype(int) * 3 + y[:, None] * (rng.random((n, 40)) < 0.3)
    ids += rng.integers(0, 3, (n, 40)) * (rng.random((n, 40)) < 0.6)
    words = pl.Series(ids).arr.to_list().list.eval("w" + pl.element().cast(str))
    texts = words.list.join(" ").str.replace(" ", ", ")  # so that the cells are quoted
    pl.DataFrame({"text": texts, "label": y}).write_csv(folder / "documents.csv")
    cells = (
        pl.Series(ids)
        .arr.to_list()
        .list.unique()
        .list.sort()
        .list.eval(pl.element().cast(str) + ":1")
    )
    lines = pl.Series(y).cast(str) + " " + cells.list.join(" ")
    (folder / "data.svm").write_text("\n".join(lines) + "\n")
    classes = np.array(["noun", "verb", "adverb"])[y]
    pl.DataFrame({"word": [f"w{i}" for i in range(n)], "pos": classes}).write_csv(
        folder / "list.csv"
    )
    for name, rows in (("table", 10 * n), ("small", n // 5)):
        y = rng.integers(0, 3, rows)
        columns = {
            f"c{c}": pl.Series(rng.integers(0, 5, rows) + y * (c < 2)).cast(str) + "x"
            for c in range(8)
        }
        table = pl.DataFrame({**columns, "size": rng.normal(y).round(3), "label": y})
        table.write_csv(folder / f"{name}.csv")
