import json

import pytest

from fsel.store import manifest as manifests
from tests.support.stores import changed_bit, snapshot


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


def test_a_changed_digit_is_noticed(pos, cli):
    file = pos.path / "manifest.json"
    digit = file.read_bytes().index(b'"total": ', file.read_bytes().index(b'"params"')) + 10
    with changed_bit(file, 8 * digit):
        assert "manifest.json is damaged" in cli.error("sql", "from sources")


def test_recording_a_run_parses_no_earlier_run(pos, monkeypatch):
    pos.select("pos", k=1)
    parsed, piece = [], manifests._piece
    monkeypatch.setattr(manifests, "_piece", lambda raw: parsed.append(raw) or piece(raw))
    assert pos.select("pos", k=1).run == 2
    assert {part["table"] for raw in parsed for part in raw["parts"]} & {"runs", "bigrams"} == {
        "bigrams"
    }


def test_what_a_caller_does_to_a_result_stays_out_of_the_store(pos):
    pos.status().sources[0].params["total"] = -1
    pos.select("pos", k=1)
    assert pos.status().sources[0].params["total"] > 0
