"""The fixtures that several test files use."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse as sp

import fsel
from fsel.models.data import Data
from tests.support import fork_server
from tests.support.chunks import invent
from tests.support.commands import FSEL, Cli, wait_for
from tests.support.documents import REVIEWS
from tests.support.faults import Bench
from tests.support.world import World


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


@pytest.fixture
def cli(store, capsys):
    return Cli(store, capsys)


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


@pytest.fixture
def stems(store, write):
    """Invented stems that elide if they end in -om, and compounds of them."""
    rng = np.random.default_rng(0)
    syllables = [c + v for c in ("b", "sz", "gy", "k", "r", "t") for v in "aeiu"]
    heads = {"".join(rng.choice(syllables, 2)) + end for end in ("lom", "lám", "pot", "d") * 20}
    words = [first + head for head in sorted(heads) for first in ("", "virág")]
    store.ingest_stems(write("stems.csv", "".join(f"{w},{int(w.endswith('om'))}\n" for w in words)))
    return store


@pytest.fixture(scope="session")
def bench(tmp_path_factory, world):
    if os.name != "posix":
        pytest.skip("needs fork and signals")
    return Bench(tmp_path_factory.mktemp("faults"), world)


@pytest.fixture(scope="module")
def forked(bench):
    """Run a command in a fresh process that has its imports behind it; see `fork_server`."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [sys.executable, "-P", fork_server.__file__, bench.work], **pipes
    ) as server:

        def run(command, **fault):
            arguments = [*bench.arguments(command), "--store", str(bench.path)]
            print(json.dumps({"arguments": arguments, **fault}), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())

        yield run


@pytest.fixture
def texts(store, tmp_path):
    store.ingest_documents(REVIEWS)
    store.features_text()
    store.train("text", model := tmp_path / "text.model")
    return model


@pytest.fixture(scope="module")
def data():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 3, 300)
    chances = np.full((3, 60), 0.1)
    chances[:, :9] += 0.5 * np.tile(np.eye(3), 3)
    return Data(sp.csr_array((rng.random((300, 60)) < chances[y]) * 1.0), y, 3)


@pytest.fixture
def corpus(store, write):
    store.ingest_conll(write("train.txt", invent(80, 0)))
    store.ingest_conll(write("test.txt", invent(20, 1) + "Unseen NN B-NP\n"), split="test")
    return store


@pytest.fixture
def mid_ingest(pos, tmp_path):
    """An ingest that has begun a part, and waits for the rest of its input."""
    os.mkfifo(pipe := tmp_path / "pipe")
    before = set(pos.path.rglob("*.parquet"))
    running = subprocess.Popen(
        [*FSEL, "ingest", "ngrams", pipe, "--name", "big", "--store", pos.path]
    )
    with pipe.open("w") as stream:
        stream.write("".join(f"w{n:07} x\t5\n" for n in range(1_000_000)))
        stream.flush()
        wait_for(lambda: set(pos.path.rglob("*.parquet")) - before)
        yield running, stream
    running.wait()
