import numpy as np
import pytest


def test_explain_a_word(pos, world, cli):
    found = pos.explain_word("w1", top=99)
    assert list(found["neighbours"][0]) == [
        f"{s} {b}" for s in ("left", "right") for b in ("typical", "neutral", "unlikely")
    ]
    assert {row["side"] for row in found["counts"]} == {"left", "right"}
    for row in found["counts"]:
        pair = (row["diagnostic"], "w1") if row["side"] == "left" else ("w1", row["diagnostic"])
        assert row["count"] == world.bigrams.get(pair)
        assert row["expected"] == pytest.approx(
            world.unigrams["w1"] * world.unigrams[row["diagnostic"]] / world.total
        )
    assert "knows no neighbour" in cli.error("explain", "word", "zzz")


def test_explain_a_feature_and_a_prediction(pos, world, cli, tmp_path):
    pos.train("pos", tmp_path / "m", method="bd", k=10, model="maxent")
    found = cli.json("explain", "prediction", tmp_path / "m", "w1")
    chances = pos.predict(tmp_path / "m", "w1")["probabilities"][0]
    assert found["margin"] == pytest.approx(
        np.log(chances[found["label"]] / chances[found["runner_up"]])
    )
    assert found["margin"] == pytest.approx(
        found["intercept"] + sum(f["adds"] for f in found["features"])
    )
    name = next(
        f["feature"] for f in found["features"] if f["count"] and f["feature"].startswith("left")
    )
    feature = cli.json("explain", "feature", name)
    assert {row["label"] for row in feature["weights"]} == set(world.classes)
    for example in feature["examples"]:
        assert example["count"] == world.bigrams.get((name.split(":")[1], example["name"]))
    assert len(feature["examples"]) == 8
