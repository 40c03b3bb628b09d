"""Kills, full disks and other writers. FSEL_KILLS=200 runs the long trial of kills."""

import os
import random
import signal
import subprocess
import sys

import pytest

import fsel
from tests.support.commands import FSEL, Cli, posix
from tests.support.faults import WRITES
from tests.support.stores import manifest, rows, snapshot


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
    assert len(list(pos.path.rglob("*.parquet"))) == len(list(manifest(pos).parts()))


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


KILLS = int(os.environ.get("FSEL_KILLS", "6"))
SHELL = [sys.executable, "-m", "duckdb_cli", "-csv", "-noheader", "-bail", "-init", "views.sql"]


@pytest.mark.parametrize("place", range(min(KILLS, len(WRITES))), ids=WRITES.__getitem__)
def test_a_kill_leaves_the_former_state_or_the_new(bench, forked, capsys, record_property, place):
    command, rng = WRITES[place], random.Random(place)
    cli = Cli(bench.reset(command), capsys)
    former = bench.state()
    whole = forked(command)
    assert whole["status"] == 0, whole["said"]
    new, outputs = bench.state(), bench.outputs()
    for _ in range(place, KILLS, len(WRITES)):
        bench.reset(command)
        step, delay = rng.randint(1, whole["steps"]), rng.choice([0, rng.uniform(0, 0.002)])
        status = forked(command, step=step, delay=delay)["status"]
        assert status in (0, -signal.SIGKILL)
        if (bench.path / "views.sql").exists():  # before fsel has had a chance to repair it
            query = "; ".join(f"select count(*) from {view}" for view in former)
            shell = subprocess.run([*SHELL, "-c", query], cwd=bench.path, capture_output=True)
            counts = [[rows.total() for rows in state.values()] for state in (former, new)]
            assert list(map(int, shell.stdout.split())) in counts, shell.stderr
        found = bench.state()
        assert found in (former, new)
        assert all(outputs[name] == content for name, content in bench.outputs().items())
        if found == former or not command.startswith("remove"):
            cli(*bench.arguments(command), *["--replace"] * command.endswith("duckdb"))
            assert bench.outputs() == outputs
        outcome = "same" if former == new else "former" if found == former else "new"
        record_property("kill", f"{status} {outcome}")
        cli("clean", "--unfinished")
        assert len(list(bench.path.rglob("*.parquet"))) == len(list(manifest(cli.store).parts()))
        if found == former or former["runs"] == new["runs"]:  # else it has been recorded twice
            assert bench.state() == new


def test_a_kill_leaves_a_saved_table_former_or_new(bench, forked):
    store, command = bench.reset(), "sql select(n+1)n\tfrom\tcounter --save counter --replace"
    store.rows("select 0 as n", save="counter")
    steps, count = forked(command)["steps"], 1
    for step in random.Random(0).sample(range(1, steps + 1), min(KILLS // 2, steps)):
        assert forked(command, step=step, delay=0)["status"] in (0, -signal.SIGKILL)
        [(found,)] = rows(store, "from counter")
        assert found in (count, count + 1)
        count = found


@pytest.mark.parametrize(
    ("command", "room"),
    [
        ("ingest ngrams IN/grams --name new", 300),
        ("ingest conll IN/chunks.txt --name new", 300),
        ("features pos --diagnostics 3", 300),
        ("remove pos", 300),
        ("sql from\tlexicon --save words", 300),
        ("export pos --out OUT/pos.parquet", 300),
        ("export --out OUT/all.duckdb", 20_000),
    ],
)
def test_a_full_disk(bench, forked, command, room):
    store = bench.reset()
    before = snapshot(store)
    failed = forked(command, room=room)
    assert failed["status"] == 1
    assert "The disk is full" in failed["said"].splitlines()[-1]
    assert snapshot(store) == before
    assert not any(bench.out.iterdir())
