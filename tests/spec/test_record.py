import json
import pickle
from dataclasses import FrozenInstanceError, field, replace

import pytest

from fsel.spec.record import Record


class Leaf(Record):
    label: str = field(metadata={"key": "class"})
    note: str | None = None


class Branch(Record):
    leaves: list[Leaf]
    best: Leaf | None
    cache: object = field(default=None, metadata={"key": None})


def test_a_record_is_its_json():
    branch = Branch(leaves=[Leaf(label="a"), Leaf(label="b", note="x")], best=None, cache=1)
    plain = {"leaves": [{"class": "a"}, {"class": "b", "note": "x"}], "best": None}
    assert branch == json.loads(json.dumps(branch)) == plain
    assert replace(branch, leaves=[]) == {"leaves": [], "best": None}
    with pytest.raises(FrozenInstanceError):
        branch.best = Leaf(label="c")


def test_reading_json_gives_attributes_and_loses_no_key():
    data = {"more": 1, "best": {"class": "b"}, "leaves": [{"class": "a", "note": "x"}]}
    for branch in (read := Branch.from_json(data), pickle.loads(pickle.dumps(read))):
        assert (branch.best.label, branch.best.note, branch.leaves[0].note) == ("b", None, "x")
        assert branch == data
