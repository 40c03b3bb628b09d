"""The list of jobs. They run in order on one store, so each finds what the earlier ones made."""

from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.ngrams import BIGRAMS, PARQUET, counts

LIBLINEAR = "scikit-learn, LIBLINEAR"


@dataclass(frozen=True)
class Job:
    title: str
    call: tuple  # a method of fsel.Store, then its arguments
    options: dict
    peer_name: str
    peer: tuple  # "module.function" in this package, then its arguments
    before: tuple = field(default=())  # a call that each run needs first; it is not timed

    def command(self):
        method, *arguments = self.call
        if method == "train":
            arguments.insert(1, "--out")
        for name, value in self.options.items():
            flag = "-C" if name == "C" else f"--{name.replace('_', '-')}"
            arguments += [flag] if value is True else [flag, value]
        return [*method.replace("rows", "sql").split("_"), *arguments]


def jobs(data, out):
    return [*_reading(data, out), *_learning(data, out), *_showing(data, out)]


def _reading(data, out):
    def ingest(title, file, peer_name, peer, *more, **options):
        call = (f"ingest_{title.split()[0]}", f"{data}/{file}")
        return Job(f"ingest {title}", call, options, peer_name, (f"reading.{peer}", call[1], *more))

    def features(title, peer_name, peer, **options):
        call, (function, *arguments) = (f"features_{title.split()[0]}",), peer
        return Job(
            f"features {title}", call, options, peer_name, (f"reading.{function}", *arguments)
        )

    web1t, matrix, pandas = f"{data}/web1t", f"{out}/x.npz", "pandas to Parquet"
    copies = (
        f"copy (select k as word, n as count from {counts(f'{web1t}/1gms/vocab.gz')}) to '{out}/u.parquet' {PARQUET}",
        f"copy ({BIGRAMS} from {counts(f'{web1t}/2gms/*.gz')}) to '{out}/b.parquet' {PARQUET}",
    )
    endings = (
        "select word as instance, label, word[-3:] as feature from lexicon where source = 'list'"
    )
    chunks, dictionaries = f"{data}/chunks.txt", "`DictVectorizer`"
    return [
        Job("ingest ngrams", ("ingest_ngrams", web1t), {}, "DuckDB `COPY`", ("showing.duckdb_query", *copies)),
        ingest("ldv", "list.csv", pandas, "pandas_copy", f"{out}/list.parquet", name="list"),
        ingest("ptb", "trees.mrg", "NLTK", "nltk_trees"),
        ingest("conll", "chunks.txt", "NLTK", "nltk_chunks"),
        ingest("szeged (CoNLL-U)", "ud.conllu", "conllu", "conllu_package", name="ud"),
        ingest("szeged (XML)", "szeged.xml", "lxml, words alone", "lxml_words"),
        ingest("stems", "stems.tsv", pandas, "pandas_copy", f"{out}/stems.parquet"),
        ingest("documents", "documents.csv", pandas, "pandas_copy", f"{out}/documents.parquet"),
        ingest("table", "table.csv", "pandas, `OneHotEncoder`", "pandas_table", matrix),
        ingest("svmlight", "data.svm", "`load_svmlight_file`", "sklearn_svmlight", matrix),
        Job(
            "features pos", ("features_pos",), {"labels": "ldv"}, "DuckDB script",
            ("reading.plain", "duckdb_cells", web1t, out), ("ingest_ldv", f"{web1t}/labels.tsv"),
        ),
        features("elision", "NumPy loop", ("numpy_elision", f"{out}/store", matrix), short=True),
        features("chunk", dictionaries, ("dict_vectorizer", chunks, "chunk", matrix), corpus="conll"),
        features("tag", dictionaries, ("dict_vectorizer", chunks, "tag", matrix), corpus="conll"),
        features(
            "text", "`CountVectorizer`", ("count_vectorizer", f"{data}/documents.csv", f"{out}/text"),
            values="binary",
        ),
        Job(
            "features sql", ("features_sql", endings), {}, "pandas, `OneHotEncoder`",
            ("reading.pandas_endings", f"{out}/list.parquet", matrix),
        ),
    ]  # fmt: skip


def _learning(data, out):
    def job(title, options, *peer, arguments=(), peer_name=LIBLINEAR):
        call = (title.split()[0], "text", *arguments)
        return Job(
            title, call, options, peer_name, (f"learning.{peer[0]}", f"{out}/text", *peer[1:])
        )

    chi2, sizes = (
        {"method": "chi2", "k": 1000, "folds": 3, "refit_C": 1},
        {"methods": "chi2", "k": "100,1000", "folds": 3, "refit_C": 1},
    )
    model, texts = f"{out}/model", f"{data}/documents.csv"
    return [
        job("select (chi2)", {"method": "chi2", "k": 1000}, "select", "chi2", 1000, peer_name="scikit-learn"),
        job("select (bd)", {"method": "bd", "k": 1000}, "select", "bd", 1000),
        job("select (l1)", {"method": "l1", "C": 1}, "select", "l1", None),
        job("evaluate", chi2, "evaluate", 1000, 3),
        job("sweep", sizes, "sweep", [100, 1000], 3, False),
        job("tune", sizes, "sweep", [100, 1000], 3, True),
        job("compare", {"models": "logistic,nb-bernoulli,svm", **chi2}, "compare", 1000, 3),
        job("train", {"method": "bd", "k": 1000, "refit_C": 1}, "train", 1000, arguments=[model]),
        Job("predict", ("predict", model, texts), {}, "scikit-learn", ("learning.predict", f"{out}/text", texts)),
        Job(
            "explain prediction", ("explain_prediction", model, "w3 w4 w5"), {}, "scikit-learn",
            ("learning.predict", f"{out}/text", None),
        ),
        Job(
            "explain feature", ("explain_feature", "w30"), {"dataset": "text"}, "scikit-learn",
            ("learning.one_feature", f"{out}/text", "w30"),
        ),
        Job(
            "sql: feature_scores", ("rows", "select max(chi2) from feature_scores where dataset = 'text'"), {},
            "scikit-learn", ("learning.all_chi2", f"{out}/text"),
        ),
    ]  # fmt: skip


def _showing(data, out):
    def job(title, call, peer_name, peer, *arguments, before=(), **options):
        return Job(title, call, options, peer_name, (f"showing.{peer}", *arguments), before)

    def export(kind, peer_name):
        peer = ("write_matrix", f"{out}/text", kind, f"{out}/peer.{kind}")
        return job(
            f"export ({kind})",
            ("export", "text"),
            peer_name,
            *peer,
            format=kind,
            out=f"{out}/x.{kind}",
        )

    word = Path(data, "web1t", "labels.tsv").read_text().split()[600]
    lookup, bare = (
        f"select count(*), max(w2) from {{}} where w1 = '{word}'",
        "DuckDB on a Parquet file",
    )
    bigrams, neighbours = f"'{out}/b.parquet'", ("pandas", "pandas_neighbours", out, word)
    bands, scored = "select band, count(*) from {} group by all", f"{data}/scored.txt"
    cells = f"'{out}/cells.parquet'"
    listing = ("Python, listing the store", "folder_size", f"{out}/store")
    return [
        job("sql: bigrams", ("rows", lookup.format("bigrams")), bare, "duckdb_query", lookup.format(bigrams)),
        job("sql: ratios", ("rows", bands.format("ratios")), bare, "duckdb_query", bands.format(cells)),
        job("sql: collocates", ("rows", f"from collocates('{word}')"), *neighbours),
        job("explain word", ("explain_word", word), *neighbours),
        job("shell", ("shell", "-c", lookup.format("bigrams")), "the bare shell",
            "duckdb_shell", lookup.format(bigrams)),
        job("score", ("score", scored), "seqeval", "seqeval_score", scored),
        export("svmlight", "`dump_svmlight_file`"),
        export("mtx", "`mmwrite`"),
        export("npz", "`save_npz`"),
        job("export (duckdb)", ("export",), "DuckDB", "duckdb_copy", f"{out}/store", f"{out}/peer.duckdb",
            out=f"{out}/x.duckdb", replace=True),
        job("report", ("report",), "Matplotlib, pandas", "notebook_page", f"{out}/peer.html", 3, out=f"{out}/x.html"),
        job("status", ("status",), *listing),
        job("remove", ("remove", "spare"), *listing, before=("ingest_ldv", f"{data}/list.csv", {"name": "spare"})),
        job("clean", ("clean",), *listing),
    ]  # fmt: skip
