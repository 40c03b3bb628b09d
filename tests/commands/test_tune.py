def test_both_kinds_of_folds_tuning_and_new_stems(stems, cli, tmp_path):
    stems.features_elision(short=True, span=2)
    run = stems.evaluate("elision-short", method="l1", C=4, folds=3)
    assert run["f1"] == run["grouped"]["f1"] == 100
    grouped = run.predictions.filter(protocol="grouped")
    folds = dict(grouped.select("name", "fold").iter_rows())
    assert all(fold == folds[name.removeprefix("virág")] for name, fold in folds.items())
    tuned = cli.json("tune", "elision-short", "--folds", 3)
    assert [row["method"] for row in tuned["methods"]] == ["all", "l1", "bd"]
    assert tuned["methods"][1]["grouped"]["f1"] == 100
    stems.train("elision-short", tmp_path / "m", method="l1", C=4)
    assert stems.predict(tmp_path / "m", ["Dadalom", "dadalám", "4"])["label"].to_list() == [
        "1",
        "0",
        None,
    ]
