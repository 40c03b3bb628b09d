import gzip
import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import fsel
from fsel.cli import main
from fsel.runtime.progress import log

FSEL = [sys.executable, "-m", "fsel"]


@pytest.fixture(scope="session")
def corpora():
    """The folder of real data, which is not part of the project."""
    folder = os.environ.get("FSEL_CORPORA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("set FSEL_CORPORA to check against real data")
    return (Path(__file__).parents[1] / folder).resolve()


@pytest.fixture
def store(tmp_path):
    return fsel.Store(tmp_path / "store")


@pytest.fixture
def write(tmp_path):
    """Write a file in the test's folder; one named .gz is compressed."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        data = content if isinstance(content, bytes) else content.encode()
        path.write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return path

    return write


class Cli:
    """Run commands in this process, on the test's store."""

    def __init__(self, store, capsys):
        self.store, self.capsys = store, capsys

    def run(self, *arguments):
        self.capsys.readouterr()
        handlers, level = log.handlers[:], log.level
        with pytest.raises(SystemExit) as stop:
            main([*map(str, arguments), "--store", str(self.store.path)])
        log.handlers, log.level = handlers, level
        self.out, self.err = self.capsys.readouterr()
        return stop.value.code

    def __call__(self, *arguments):
        assert self.run(*arguments) == 0, self.err
        return self.out

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json"))

    def error(self, *arguments):
        assert self.run(*arguments) != 0
        assert not self.out
        return self.err


@pytest.fixture
def cli(store, capsys):
    return Cli(store, capsys)


def process(*arguments, **options):
    """Run a command as a process of its own."""
    return subprocess.run([*FSEL, *map(str, arguments)], capture_output=True, text=True, **options)


def rows(store, query):
    return store.sql(query).rows()


def snapshot(store):
    """Every file of the store with its content, locks aside."""
    files = (p for p in store.path.rglob("*") if p.is_file() and not p.name.endswith("lock"))
    return {path: path.read_bytes() for path in files}


class World:
    """An invented language, in which a word's class shows in the function words before it."""

    classes = ("adjective", "noun", "verb")
    cutoff = 3

    def __init__(self, folder):
        rng = np.random.default_rng(0)
        markers = ["we", "We", "the", "to", "very", '"', "null", "of", "a", "is", "not", "so"]
        habits = {label: rng.dirichlet(np.full(len(markers), 0.3)) for label in self.classes}
        self.labels = {f"w{n}": self.classes[n % 3] for n in range(120)}
        text = []
        for word, label in self.labels.items():
            for marker in rng.choice(markers, rng.integers(10, 150), p=habits[label]):
                text += [str(marker), word, str(rng.choice(markers))]
        self.unigrams = Counter(text)
        pairs = Counter(zip(text, text[1:], strict=False))  # noqa: RUF007
        self.bigrams = {pair: n for pair, n in pairs.items() if n >= self.cutoff}
        self.total = len(text)
        self.files = [folder / "unigrams.tsv", folder / "bigrams.tsv"]
        self.files[0].write_text("".join(f"{w}\t{n}\n" for w, n in self.unigrams.items()))
        self.files[1].write_text("".join(f"{a} {b}\t{n}\n" for (a, b), n in self.bigrams.items()))
        self.word_list = folder / "words.tsv"
        self.word_list.write_text("".join(f"{w}\t{c}\n" for w, c in self.labels.items()))

    def fill(self, store, **options):
        store.ingest_ngrams(self.files, total=self.total, cutoff=self.cutoff)
        store.ingest_ldv(self.word_list)
        return store.features_pos(diagnostics=12, **options)


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    return World(tmp_path_factory.mktemp("world"))


@pytest.fixture
def pos(world, store):
    """The test's store, holding the invented language and its dataset `pos`."""
    world.fill(store)
    return store


@pytest.fixture(scope="session")
def books(corpora, tmp_path_factory):
    """A store of the 2019 Books tables, the 6,400 words and their dataset `pos`."""
    store, folder = fsel.Store(tmp_path_factory.mktemp("books")), corpora / "books-2019"
    tables = [folder / "unigrams.tsv.xz", folder / "bigrams.tsv.xz"]
    store.ingest_ngrams(tables, total=22826152232, cutoff=1000)
    store.ingest_ldv(folder / "labels-6400.tsv")
    store.features_pos()
    return store
