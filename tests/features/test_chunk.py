import io

import pytest

from fsel import FselError


@pytest.mark.parametrize("options", [{}, {"history": True, "conjunctions": True, "min_count": 2}])
def test_the_chunker_end_to_end(corpus, cli, write, tmp_path, monkeypatch, options):
    assert corpus.features_chunk(radius=2, **options)["labels"].keys() == {
        "1-NP",
        "B-NP",
        "I-NP",
        "E-NP",
        "O",
    }
    assert not corpus.dataset("chunk").names.str.contains("Unseen").any()
    run = corpus.evaluate("chunk", method="l1", k=40)
    assert (run["protocol"], run["features"]) == ("test", 40)
    assert run["f1"] > 97
    corpus.train("chunk", tmp_path / "m", method="l1", k=40)
    tagged = cli("predict", tmp_path / "m", tmp_path / "test.txt")
    assert [line.rpartition(" ")[0] for line in tagged.splitlines()] == (
        tmp_path / "test.txt"
    ).read_text().splitlines()
    assert cli.json("score", write("out", tagged), "--types", "NP")["f1"] == run["f1"]
    monkeypatch.setattr(
        "sys.stdin", io.TextIOWrapper(io.BytesIO(b"big\tJJ\ncat\tNN\nsees\tVB\ndog\tNN\n.\t.\n"))
    )
    expected = "big\tJJ\tB-NP\ncat\tNN\tI-NP\nsees\tVB\tO\ndog\tNN\tB-NP\n.\t.\tO\n"
    assert cli("predict", tmp_path / "m") == expected
    assert "needs each token's tag" in cli.error(
        "predict", tmp_path / "m", write("bare", "the\ncat\n")
    )


def test_templates_from_a_file(corpus, write):
    config = write("t.toml", 'min-count = 3\ntemplates = ["tag[-1]|lower[0]", "suffix2[0:1]"]\n')
    corpus.features_chunk(config=config)
    heads = corpus.dataset("chunk").names.str.split("=").list.first().unique().sort()
    assert heads.to_list() == ["suffix2[0]", "suffix2[1]", "tag[-1]|lower[0]"]
    for options, message in [
        ({"template": ["label[0]"]}, "labels are known only"),
        ({"template": ["trigram[0]|tag[0]"]}, "not a template"),
        ({"config": write("bad.toml", "radios = 2")}, "The keys are"),
        ({"types": "PP"}, "are: NP, VP"),
    ]:
        with pytest.raises(FselError, match=message):
            corpus.features_chunk(**options)
    with pytest.raises(FselError, match="its answer"):
        corpus.features_tag(template=["tag[0]"])


@pytest.mark.slow
def test_conll_2000(store, corpora):
    for split in ("train", "test"):
        store.ingest_conll(corpora / "conll2000" / f"{split}.txt.gz", split=split)
    store.features_chunk()
    assert store.evaluate("chunk", weights=20_000)["f1"] >= 94.3
