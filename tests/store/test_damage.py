import pytest

from tests.support.commands import Cli
from tests.support.stores import part_file, rows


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
