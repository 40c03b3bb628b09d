import json
import os
import shutil
import signal
import subprocess
import sys
import time

import duckdb
import numpy as np
import pytest
import scipy.sparse as sp
from conftest import FSEL, process, rows, snapshot

import fsel
from fsel import FselError

DUCKDB = [sys.executable, "-m", "duckdb_cli", "-csv", "-noheader"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and named pipes")


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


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


@posix
def test_a_shell_answers_while_fsel_ingests(pos, world, mid_ingest):
    running, stream = mid_ingest
    command = [*FSEL, "shell", "--store", pos.path, "-csv", "-noheader"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as shell:

        def ask(query):
            print(query, file=shell.stdin, flush=True)
            return int(shell.stdout.readline())

        assert ask("select count(*) from bigrams;") == len(world.bigrams)
        assert pos.clean()["spared"] == 1
        pos.features_pos(ngrams="ngrams", diagnostics=2)  # replaces what the shell reads
        stream.close()
        assert running.wait() == 0
        assert ask("select count(*) from features;") == 72
        assert ask(f".read '{pos.path}/views.sql'\nselect count(*) from features;") == 12
        assert ask("select count(*) from bigrams where source = 'big';") == 1_000_000


@posix
def test_a_kill_leaves_the_former_state(pos, world, mid_ingest):
    running, _ = mid_ingest
    running.send_signal(signal.SIGKILL)
    running.wait()
    assert [source["name"] for source in fsel.Store(pos.path).status()["sources"]] == [
        "ngrams",
        "ldv",
    ]
    assert rows(pos, "select count(*) from bigrams") == [(len(world.bigrams),)]
    assert pos.clean(unfinished=True)["files"] > 0
    assert len(list(pos.path.rglob("*.parquet"))) == len(list(pos.manifest().parts()))


@pytest.mark.parametrize("name", ["s[1]", "word=x/s", 'it\'s a "st*re" é'])
def test_a_store_anywhere_and_moved(world, tmp_path, name):
    world.fill(fsel.Store(tmp_path / "s1"), narrow=True)  # what a pattern would find instead
    store = fsel.Store(tmp_path / name)
    world.fill(store)
    assert store.evaluate("pos", folds=2)["features"] == 72
    query, expected = "select count(distinct word) from unigrams", str(len(world.unigrams))
    assert (
        process("shell", "--store", store.path, "-csv", "-noheader", "-c", query).stdout.strip()
        == expected
    )
    moved = shutil.move(store.path, tmp_path / "elsewhere")
    stock = subprocess.run(
        [*DUCKDB, "-init", "views.sql", "-c", query], cwd=moved, capture_output=True, text=True
    )
    assert stock.stdout.strip() == expected


def test_a_name_stays_text(pos, world):
    name = "x'; drop view lexicon; --"
    pos.ingest_ldv(world.word_list, name=name)
    assert pos.features_pos(name=name + "2", labels=name, diagnostics=3)["features"] == 18
    assert {source for (source,) in rows(pos, "select source from lexicon")} == {"ldv", name}


def test_sources_and_datasets_share_a_namespace(pos, world):
    with pytest.raises(FselError, match="already the name of a source"):
        pos.features_pos(name="ldv")
    with pytest.raises(FselError, match="already the name of a dataset"):
        pos.ingest_ldv(world.word_list, name="pos", replace=True)


def test_status_tells_what_is_stale(pos, cli, write):
    assert not pos.status()["datasets"][0]["stale"]
    pos.ingest_ldv(write("other", "w1 n\n"), replace=True)
    assert "STALE" in cli("status")


def test_remove_and_clean_delete_only_what_fsel_wrote(pos, cli):
    run = pos.select("pos")["run"]
    folder = (pos.path / pos.entry("pos").parts()[0].path).parent
    mine = [pos.path / "notes.txt", pos.path / "parts" / "mine.parquet", folder / "mine.parquet"]
    for file in mine:
        file.write_text("mine")
    cli("remove", "pos")
    cli("remove", run)
    assert rows(pos, "select (select count(*) from instances), (select count(*) from runs)") == [
        (0, 0)
    ]
    assert cli.json("clean")["bytes"] > 0
    assert list(folder.iterdir()) == [mine[2]]
    assert all(file.exists() for file in mine)
    assert rows(pos, "select count(*) from lexicon") == [(120,)]
    assert "It has: ngrams, ldv" in cli.error("remove", "pos")


def test_views_that_lag_are_made_again(pos):
    current = (pos.path / "views.sql").read_text()
    (pos.path / "views.sql").write_text("-- old")
    fsel.Store(pos.path)
    assert (pos.path / "views.sql").read_text() == current


def test_a_missing_part_is_named_and_can_be_removed(pos, cli):
    (pos.path / pos.entry("pos").parts()[0].path).unlink()
    assert "fsel remove pos" in cli.error("evaluate", "pos")
    assert "DAMAGED" in cli("status")
    cli("remove", "pos")
    assert rows(pos, "select count(*) from lexicon") == [(120,)]


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        (json.dumps({"fsel_format": 99}), "Upgrade fsel"),
        ("{", "damaged"),
        (None, "no manifest.json"),
    ],
)
def test_a_store_that_cannot_be_read_is_left_alone(pos, cli, manifest, message):
    file = pos.path / "manifest.json"
    file.write_text(manifest) if manifest else file.unlink()
    before = snapshot(pos)
    assert message in cli.error("clean")
    assert snapshot(pos) == before


def test_a_read_only_store_still_computes(pos, cli, monkeypatch):
    before = snapshot(pos)
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # permissions do not bind root
    assert cli.json("evaluate", "pos", "--folds", 2)["run"] is None
    assert "not recorded" in cli.err
    assert "read-only" in cli.error("features", "pos")
    assert snapshot(pos) == before


def test_two_writers_at_once(store, world):
    command = [*FSEL, "ingest", "ldv", world.word_list, "--store", store.path, "--name"]
    writers = [subprocess.Popen([*command, name]) for name in "abcd"]
    assert [writer.wait() for writer in writers] == [0] * 4
    assert rows(store, "select count(distinct source), count(*) from lexicon") == [(4, 480)]


def test_the_whole_store_as_one_database(pos, tmp_path):
    pos.export(out=tmp_path / "all.duckdb")
    query = "select name, label, chi2 from feature_scores order by all"
    expected = rows(pos, query)
    with pytest.raises(FselError, match="--replace"):
        pos.export(out=tmp_path / "all.duckdb")
    shutil.rmtree(pos.path)
    with duckdb.connect(tmp_path / "all.duckdb", read_only=True) as database:
        assert database.execute(query).fetchall() == expected


@pytest.mark.parametrize("format", ["npz", "svmlight", "mtx", "parquet"])
@pytest.mark.parametrize("binary", [True, False])
def test_exports_read_back_equal(store, tmp_path, format, binary):
    import polars as pl
    from liblinear.commonutil import svm_read_problem
    from scipy.io import mmread
    from sklearn.datasets import load_svmlight_file

    dense = np.array([[0, 0.1, 0, 0], [0, 0, 0, 0], [0, -1e-30, 3, 0], [0, 0, 1 / 3, 0]])
    dense = (dense != 0) * 1.0 if binary else dense
    x = sp.csr_array(dense)
    x.indices, x.indptr = x.indices.astype(np.int64), x.indptr.astype(np.int64)
    store.features_matrix(x, list("baab"), name="m", feature_names=["=1+1", "b\nc", '"', "ő"])
    out = tmp_path / "out"
    store.export("m", format=format, out=out)
    if format == "parquet":
        cells = pl.read_parquet(out)
        back = sp.coo_array((cells["value"], (cells["instance"], cells["feature"])), dense.shape)
    elif format == "svmlight":
        back, y = load_svmlight_file(out)
        assert y.tolist() == svm_read_problem(str(out))[0] == [1, 0, 0, 1]
        assert svm_read_problem(str(out))[1][2] == {2: dense[2, 1], 3: dense[2, 2]}
    else:
        back = sp.load_npz(out) if format == "npz" else mmread(out.open("rb"))
    assert np.array_equal(back.toarray(), dense)
    assert (tmp_path / "out.features.txt").read_text("utf-8") == '=1+1\nb c\n"\nő\n'
    assert (tmp_path / "out.labels.txt").read_text() == "b\na\na\nb\n"
