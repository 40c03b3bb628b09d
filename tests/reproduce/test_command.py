from tests.support.chunks import invent


def test_reproduce_says_what_it_lacks(store, write, tmp_path):
    assert "hu_HU.dic" in store.reproduce("elision", out=tmp_path / "r.html")["missing"][0]
    store.ingest_conll(write("c", invent(40, 0)))
    found = store.reproduce("chunk", out=tmp_path / "r.html")
    assert [claim["verdict"] in ("held", "did not hold") for claim in found["claims"]] == [True] * 4
    assert (tmp_path / "r.html").read_text("utf-8").count("<img") == 4
