import json

import pytest

from tests.support.stores import snapshot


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
