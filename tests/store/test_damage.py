"""FSEL_BITS=2000 runs the long trial of changed bits."""

import math
import os
import random

import pytest

from tests.support.commands import Cli
from tests.support.stores import changed_bit, manifest, part_file, rows, snapshot


def test_a_missing_part_is_named_and_can_be_removed(pos, cli):
    part_file(pos, "pos").unlink()
    assert "fsel remove pos" in cli.error("evaluate", "pos")
    assert "DAMAGED" in cli("status")
    cli("remove", "pos")
    assert rows(pos, "select count(*) from lexicon") == [(120,)]


def spoil(store, name, table, at):
    file = part_file(store, name, table)
    data = bytearray(file.read_bytes())
    data[at] ^= 0xFF
    file.write_bytes(data)
    return file


@pytest.mark.parametrize(
    ("name", "table", "command"),
    [
        ("ngrams", "bigrams", "sql from\tbigrams"),
        ("pos", "instances", "select pos"),
        ("pos", "matrix_rows", "export pos --out OUT/pos.npz"),
        ("conll", "tokens", "features tag"),
        ("ldv", "lexicon", "export --out OUT/all.duckdb"),
    ],
)
def test_a_changed_byte_is_found(bench, capsys, name, table, command):
    cli = Cli(bench.reset(), capsys)
    file = spoil(cli.store, name, table, 40)
    message = cli.error(*bench.arguments(command))
    assert str(file) in message
    assert f"fsel remove {name}" in message
    assert "DAMAGED" in cli("status")


def test_status_reads_a_large_part_only_on_demand(bench, monkeypatch):
    monkeypatch.setattr("fsel.store.damage.SMALL", 0)
    store = bench.reset()
    spoil(store, "pos", "features", -1)
    assert not store.status()["datasets"][0]["damaged"]
    assert store.status(verify=True)["datasets"][0]["damaged"]


BITS = int(os.environ.get("FSEL_BITS", "24"))

# Each command, and the parts that it reads: an entry or a run, and a table.
READERS = {
    "sql select(sum(count))from\tbigrams": "ngrams.bigrams",
    "shell -c from\tbigrams": "ngrams.bigrams pos.features 1.selections",
    "features pos --name new": "ngrams.unigrams ngrams.bigrams ldv.lexicon",
    "features sql select(word)instance,label,(word)feature\tfrom\tlexicon": "ldv.lexicon",
    "features text": "documents.documents",
    "features chunk --corpus conll": "conll.tokens",
    "features elision": "stems.stems",
    "ingest text --corpus conll": "conll.tokens",
    "explain word w1": "ngrams.unigrams ngrams.bigrams",
    "explain feature left:the:typical": "pos.features pos.instances pos.matrix_rows pos.ranked_pairs",
    "report --out OUT/report.md": "1.runs 1.selections",
    "export --out OUT/all.duckdb": "pos.ranked_words 1.selections ngrams.bigrams",
    "export pos --out OUT/pos.npz": "pos.features pos.instances pos.matrix_rows",
    "predict OUT/../pos.model w1": "ngrams.unigrams ngrams.bigrams",
}


@pytest.mark.parametrize("command", READERS)
def test_a_changed_bit_in_a_large_part_is_named(bench, capsys, monkeypatch, command):
    monkeypatch.setattr("fsel.store.damage.SMALL", 0)
    monkeypatch.setattr("fsel.store.damage.MANY_BYTES", 0)
    cli, rng = Cli(bench.reset(), capsys), random.Random(command)
    if command.startswith("predict"):
        cli.store.train("pos", bench.work / "pos.model", model="nb-bernoulli")
    owners, before = manifest(cli.store).entries | manifest(cli.store).runs, snapshot(cli.store)
    read = READERS[command].split()
    for each in read * math.ceil(BITS / len(READERS) / len(read)):
        owner, table = each.split(".")
        file = cli.store.path / rng.choice(owners[owner].parts(table)).path
        with changed_bit(file, rng.randrange(8 * file.stat().st_size)):
            assert f"{file} is missing or damaged" in cli.error(*bench.arguments(command))
    assert snapshot(cli.store) == before
    assert not any(bench.out.iterdir())
