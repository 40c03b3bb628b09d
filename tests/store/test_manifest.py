import json

import pytest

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
