import pytest


@pytest.mark.parametrize(
    ("chapter", "remedy"),
    [("elision", "fsel ingest stems hu_HU.dic"), ("chunk", "fsel ingest conll train.txt")],
)
def test_reproduce_says_what_it_lacks(store, tmp_path, chapter, remedy):
    found = store.reproduce(chapter, out=tmp_path / "r.html")
    [missing] = found["missing"]
    assert remedy in missing
    assert found["claims"] == []
    assert remedy in (tmp_path / "r.html").read_text("utf-8")
