import numpy as np
import pytest

from tests.support.tables import DAYS, weather


def test_the_weather_tree(store, write, tmp_path):
    store.ingest_table(file := write("w.csv", weather(DAYS.split())))
    assert store.train("table", tmp_path / "m", model="tree")["tree"].splitlines() == [
        "Outlook=Overcast: Yes (4/4)",
        "Outlook=Rainy",
        "|   Windy=False: Yes (3/3)",
        "|   Windy=True: No (2/2)",
        "Outlook=Sunny",
        "|   Humidity=High: No (3/3)",
        "|   Humidity=Normal: Yes (2/2)",
    ]
    assert "".join(label[0] for label in store.predict(tmp_path / "m", file)["label"]) == DAYS[4::6]
    foggy = store.predict(
        tmp_path / "m", write("new.csv", "Outlook,Temp,Humidity,Windy\nFog,Hot,High,True\n")
    )
    assert foggy.row(0)[1:3] == ("Yes", pytest.approx(9 / 14))


def test_stopping_and_pruning(store, write, tmp_path):
    rng = np.random.default_rng(0)
    lines = [
        f"{rng.choice(list('abc'))},{x:.3f},{(x > 0.5) != (rng.random() < 0.1)}\n"
        for x in rng.random(600)
    ]
    store.ingest_table(write("t.csv", "noise,x,class\n" + "".join(lines)))
    grown, stopped, pruned = (
        store.train("table", tmp_path / "m", model="tree", **options)["tree"].splitlines()
        for options in ({}, {"min_leaf": 50}, {"prune": 0.4})
    )
    assert len(grown) > 3 * max(len(stopped), len(pruned))
    assert pruned[0].startswith(("x <= 0.49", "x <= 0.50"))
    assert store.evaluate("table", model="tree", prune=0.4, folds=3)["accuracy"] > 86
