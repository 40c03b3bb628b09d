"""The benchmark matrices, built from the corpora in FSEL_CORPORA and cached in benchmarks/data."""

import gzip
import lzma
import os
import re
import tarfile
import tempfile
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
import scipy.sparse as sp

import fsel

CACHE = Path(__file__).parents[1] / "data" / "solver"

Labelled = tuple[sp.csr_array, np.ndarray]


def load(name: str) -> Labelled:
    """A matrix and its class codes. 0/1 matrices come as the store gives them, with no values."""
    path = CACHE / f"{name}.npz"
    if not path.exists():
        x, y = BUILDERS[name]()
        x.sort_indices()
        CACHE.mkdir(parents=True, exist_ok=True)
        data = np.empty(0) if (x.data == 1).all() else x.data
        indices, indptr = x.indices.astype(np.int32), x.indptr.astype(np.int32)
        np.savez(path, data=data, indices=indices, indptr=indptr, shape=x.shape, y=y)
    with np.load(path) as saved:
        data, indices = saved["data"], saved["indices"]
        if not len(data):
            data = np.broadcast_to(np.float32(1), len(indices))
        return sp.csr_array((data, indices, saved["indptr"]), tuple(saved["shape"])), saved["y"]


def _corpus(name: str) -> Path:
    if "FSEL_CORPORA" not in os.environ:
        raise SystemExit("Set FSEL_CORPORA to the folder that holds the corpora.")
    return Path(os.environ["FSEL_CORPORA"]) / name


def _codes(labels: list[str], classes: int) -> np.ndarray:
    """Codes by falling frequency; the last one takes all the rarer labels."""
    rank = {label: code for code, (label, _) in enumerate(Counter(labels).most_common())}
    return np.minimum([rank[label] for label in labels], classes - 1)


def _vectorise(rows: Iterable[dict]) -> sp.csr_array:
    from sklearn.feature_extraction import DictVectorizer

    return sp.csr_array(DictVectorizer().fit_transform(rows))


def _windows(sentence: list[list[str]], tags: bool) -> Iterator[dict]:
    """Forms, affixes and form pairs within two tokens, and runs of up to three tags."""
    padded = [["<s>", "<s>"]] * 2 + sentence + [["</s>", "</s>"]] * 2
    for start in range(len(sentence)):
        window = padded[start : start + 5]
        forms = [token[0].lower() for token in window]
        row = {f"pair{at}": " ".join(forms[at : at + 2]) for at in range(4)}
        for at, form in enumerate(forms):
            row |= {f"form{at}": form, f"prefix{at}": form[:3], f"suffix{at}": form[-3:]}
            row[f"capital{at}"] = str(window[at][0][0].isupper())
            for end in range(at + 1, min(at + 3, 5) + 1) if tags else ():
                row[f"tags{at}:{end}"] = " ".join(token[1] for token in window[at:end])
        yield row


def conll() -> Labelled:
    text = gzip.decompress(_corpus("conll2000/train.txt.gz").read_bytes()).decode()
    sentences = [[line.split() for line in s.splitlines()] for s in text.strip().split("\n\n")]
    x = _vectorise(row for sentence in sentences for row in _windows(sentence, tags=True))
    return x, _codes([token[2] for sentence in sentences for token in sentence], 8)


def reviews() -> Labelled:
    from sklearn.datasets import load_svmlight_file

    with lzma.open(_corpus("movie-reviews/polarity.svm.xz")) as file:
        x, y = load_svmlight_file(file)
    return sp.csr_array(x), (y > 0).astype(int)


def tfidf() -> Labelled:
    from sklearn.feature_extraction.text import TfidfVectorizer

    with tarfile.open(_corpus("movie-reviews/reviews.tar.xz")) as archive:
        texts = {m.name: file.read() for m in archive if (file := archive.extractfile(m))}
    texts = {name: text for name, text in texts.items() if name[:4] in ("pos/", "neg/")}
    x = TfidfVectorizer(ngram_range=(1, 2), decode_error="replace").fit_transform(texts.values())
    return sp.csr_array(x), np.array([name.startswith("pos") for name in texts], int)


def pos() -> Labelled:
    total, cutoff = 22_826_152_232, 1000

    def counts(name: str) -> dict[str, int]:
        with lzma.open(_corpus(f"books-2019/{name}.tsv.xz"), "rt") as file:
            return {key: int(count) for key, count in (line.split("\t") for line in file)}

    unigrams, bigrams = counts("unigrams"), counts("bigrams")
    diagnostics = sorted(unigrams, key=lambda word: (-unigrams[word], word))[:350]
    lines = _corpus("books-2019/labels-6400.tsv").read_text().splitlines()
    labels = dict(line.split("\t") for line in lines)
    x = np.zeros((len(labels), 350, 2, 3), bool)
    for i, word in enumerate(labels):
        for j, other in enumerate(diagnostics):
            expected = unigrams[word] * unigrams[other]
            for side, key in enumerate((f"{other} {word}", f"{word} {other}")):
                seen = bigrams.get(key, cutoff - 1) * total
                if 5 * seen < expected:
                    x[i, j, side, 0] = True
                elif key in bigrams:
                    x[i, j, side, 1 + (seen > 5 * expected)] = True
    return sp.csr_array(x.reshape(len(labels), -1)), _codes(list(labels.values()), 4)


def pos700(n: int = 6400) -> Labelled:
    """Synthetic: one of three bands in each of 700 slots, from a class and 20 hidden factors."""
    rng = np.random.default_rng(0)
    centres, loadings = rng.normal(size=(4, 20)), rng.normal(size=(20, 700)) / 5
    y = rng.choice(4, n, p=[0.5, 0.25, 0.2, 0.05])
    ratio = (0.7 * centres[y] + rng.normal(size=(n, 20))) @ loadings + rng.normal(size=(n, 700))
    indices = (np.digitize(ratio, [-0.5, 1.5]) + 3 * np.arange(700)).ravel()
    return sp.csr_array((np.ones(len(indices), bool), indices, 700 * np.arange(n + 1))), y


def elision() -> Labelled:
    """The dataset of `fsel features elision --short`."""
    with tempfile.TemporaryDirectory() as folder:
        store = fsel.Store(folder)
        store.ingest_stems(_corpus("hungarian/stems.tsv"))
        dataset = store.dataset(store.features_elision(short=True)["dataset"])
    return dataset.x, dataset.instances["label"].cast(int).to_numpy()


def penn() -> Labelled:
    """Held back from tuning: the tag of a Penn Treebank token from the forms around it."""
    with zipfile.ZipFile(_corpus("penn/treebank.zip")) as archive:
        texts = [archive.read(n).decode() for n in sorted(archive.namelist()) if n.endswith(".mrg")]
    leaves = (re.findall(r"\(([^\s()]+) ([^\s()]+)\)", text) for text in texts)
    files = [[[form, tag] for tag, form in found if tag != "-NONE-"] for found in leaves]
    x = _vectorise(row for tokens in files for row in _windows(tokens, tags=False))
    return x, _codes([tag for tokens in files for _, tag in tokens], 8)


def szeged() -> Labelled:
    """Held back from tuning: the word class of a Hungarian token from its letter n-gram counts."""
    from sklearn.feature_extraction.text import CountVectorizer

    tokens = []
    for path in sorted(_corpus("hungarian").glob("hu_szeged-ud-*.conllu.gz")):
        fields = (
            line.split("\t") for line in gzip.decompress(path.read_bytes()).decode().split("\n")
        )
        tokens += [(row[1], row[3]) for row in fields if row[0].isdigit()]
    counter = CountVectorizer(analyzer="char_wb", ngram_range=(1, 5), dtype=np.float64)
    x = counter.fit_transform(form for form, _ in tokens)
    return sp.csr_array(x), _codes([tag for _, tag in tokens], 8)


def comp() -> Labelled:
    """Raw word counts of the five `comp.*` newsgroups' training part."""
    from sklearn.feature_extraction.text import CountVectorizer

    with tarfile.open(_corpus("texts/20news-bydate.tar.xz")) as archive:
        texts = {
            member.name: file.read()
            for member in archive
            if "train/comp." in member.name and (file := archive.extractfile(member))
        }
    x = CountVectorizer(encoding="latin-1", dtype=np.float64).fit_transform(texts.values())
    return sp.csr_array(x), _codes([name.split("/")[-2] for name in texts], 5)


BUILDERS: dict[str, Callable[[], Labelled]] = {
    build.__name__: build
    for build in (conll, reviews, tfidf, pos, pos700, elision, penn, szeged, comp)
} | {"pos700x10": lambda: pos700(64_000)}
