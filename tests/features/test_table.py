import pytest


def test_a_merged_category_is_matched_however_it_is_spelt(store, write, tmp_path):
    rows = "Acme Inc.,1,a\n" * 10 + "Acme Inc,1,a\n" * 5 + "Other,2,b\n" * 30
    store.ingest_table(
        write("t.csv", "firm,code,label\n" + rows), categorical="code", merge_spellings=True
    )
    store.train("table", model := tmp_path / "m")
    new = write("new.csv", "firm,code\nacme inc,1.0\n")
    chances = [store.predict(model, file)["probability"][0] for file in (new, tmp_path / "t.csv")]
    assert chances[0] == chances[1]


def test_a_model_tells_categories_apart_by_case(store, write, tmp_path):
    store.ingest_table(file := write("t.csv", "unit,label\n" + "MPa,high\nmPa,low\n" * 10))
    store.train("table", model := tmp_path / "m")
    assert store.score(file, model=model)["accuracy"] == 100


def test_a_test_split_changes_no_model(store, write, tmp_path):
    train = write("a.csv", "colour,size,label\n" + "red,1,a\nblue,2,b\nred,3,b\n" * 5)
    test = write("b.csv", "colour,size,label\nRed,900,a\ngreen,,b\nred,2,c\n")
    chances = []
    for file, split in ((train, "train"), (test, "test")):
        store.ingest_table(file, split=split)
        store.train("table", model := tmp_path / "m")
        chances.append(store.predict(model, test)["probability"].to_list())
    assert chances[1] == pytest.approx(chances[0])
