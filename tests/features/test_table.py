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
