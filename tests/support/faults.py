"""A store and commands on which to try kills, full disks, damage and Ctrl-C."""

import shutil
from collections import Counter

import duckdb

import fsel
from fsel.store.catalog import Catalog

WORDS = [a + b + c for a in "bkst" for b in ("ak", "em", "ut") for c in ("or", "ár")]
INPUTS = {
    **{f"grams/{n}.tsv": "".join(f"{w} x{n}\t{n + 3}\n" for w in WORDS) for n in range(4)},
    "words.tsv": "w1\tnoun\nw2\tverb\n",
    "a.mrg": "(S (NP (DT The) (NN rain)) (VP (VBZ falls)))",
    "a.conllu": "1\tA\ta\tDET\t_\t_\t2\tdet\t_\t_\n2\tház\tház\tNOUN\t_\t_\t0\troot\t_\t_\n\n",
    "chunks.txt": "".join(f"the DT B-NP\n{w} NN I-NP\nfalls VBZ O\n\n" for w in WORDS[:6]),
    "stems.tsv": "".join(f"{w}\t{int(w.endswith('or'))}\n" for w in WORDS[:6]),
    "novel.txt": "It was late. It was dark.",
    "reviews.csv": "label,text\n" + "".join(f"{w[0]},a {w} film\n" for w in WORDS),
    "table.csv": "sky,label\nsun,yes\nrain,no\nsun,yes\n",
    "data.svm": "1 1:1\n0 2:0.5\n",
}
FIRST = "ingest ldv IN/words.tsv --name first"  # into a store that does not exist yet
WRITES = [
    "ingest ngrams IN/grams --name new",
    FIRST,
    "features pos --diagnostics 3",
    "clean",
    "export pos --out OUT/pos.npz",
    "remove pos",
    "select pos --k 5 --out OUT/names.txt",
    "ingest ldv IN/words.tsv --replace",
    "ingest ptb IN/a.mrg --name new",
    "ingest szeged IN/a.conllu --name new",
    "ingest conll IN/chunks.txt --name new",
    "ingest stems IN/stems.tsv --name new",
    "ingest text IN/novel.txt",
    "ingest documents IN/reviews.csv --name new",
    "ingest table IN/table.csv --label label",
    "ingest svmlight IN/data.svm",
    "features elision --positions 2 --span 1",
    "features chunk --corpus conll --radius 1",
    "features tag --corpus conll",
    "features text",
    "features sql select(word)instance,label,(word[-1:])feature\tfrom\tlexicon",
    "evaluate pos --folds 2 --model nb-bernoulli",
    "sweep pos --methods chi2 --k 5,10 --folds 2 --model nb-bernoulli",
    "train pos --method chi2 --k 5 --model nb-bernoulli --out OUT/pos.model",
    "export --out OUT/all.duckdb",
]


class Bench:
    """A store with every kind of table, and a scratch copy of it to run commands on."""

    def __init__(self, folder, world):
        self.inputs, self.base, self.work = folder / "in", folder / "base", folder / "work"
        self.path, self.out = self.work / "store", self.work / "out"
        for name, text in INPUTS.items():
            (self.inputs / name).parent.mkdir(parents=True, exist_ok=True)
            (self.inputs / name).write_text(text, "utf-8")
        store = fsel.Store(self.base)
        world.fill(store)
        store.features_pos(diagnostics=6)  # leaves replaced parts for `clean`
        store.ingest_conll(self.inputs / "chunks.txt")
        store.ingest_stems(self.inputs / "stems.tsv")
        store.ingest_documents(self.inputs / "reviews.csv")
        store.select("pos", k=3)

    def reset(self, command=""):
        shutil.rmtree(self.work, ignore_errors=True)
        self.out.mkdir(parents=True)
        if command != FIRST:
            shutil.copytree(self.base, self.path)
        return fsel.Store(self.path)

    def arguments(self, command):
        command = command.replace("features pos", "features pos --labels ldv")
        folders = {"IN": self.inputs, "OUT": self.out}
        parts = (word.partition("/") for word in command.split(" "))
        return [f"{folders.get(head, head)}{slash}{rest}" for head, slash, rest in parts]

    def state(self):
        """Every row of every view."""
        with Catalog(self.path).connect() as db:
            return contents(db)

    def outputs(self):
        def read(file):
            if file.suffix != ".duckdb":
                return file.read_bytes()
            with duckdb.connect(file, read_only=True) as db:
                return contents(db)

        return {f.name: read(f) for f in self.out.iterdir() if not f.name.startswith(".fsel-")}


def contents(db):
    # A killed run uses up its number, and no two runs finish at the same time.
    steady = "columns(lambda c: c not in ('run', 'finished', 'summary'))"
    # `keyness` is slow, and follows from `documents`.
    views = [name for (name,) in db.execute("show tables").fetchall() if name != "keyness"]
    return {
        v: Counter(map(repr, db.execute(f"select {steady} from {v}").fetchall())) for v in views
    }
