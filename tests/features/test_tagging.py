import pytest

import fsel
from fsel import FselError

TREE = "( (S (NP (DT The) (NN {})) (VP (VBD saw) (NP (DT a) (NN cat))) (. .)) )\n"


@pytest.fixture
def trees(store, write):
    store.ingest_ptb(file := write("a.mrg", "".join(map(TREE.format, ["dog", "boy", "man"] * 4))))
    return file


def test_a_tagger_reads_running_text_and_trees(store, trees, write, tmp_path):
    store.features_tag()
    store.train("tag", model := tmp_path / "m")
    text = "The dog saw a cat. The boy saw a cat."
    for given in (text, write("raw.txt", text + "\n")):
        tags = store.predict(model, given)["label"].drop_nulls().to_list()
        assert tags == ["DT", "NN", "VBD", "DT", "NN", "."] * 2
    assert store.score(trees, model=model)["accuracy"] == 100
    with pytest.raises(FselError, match="no such file"):
        store.predict(model, "data/test")


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("The DT\ndog NN\n", "The dog"),
        ("The the x DT\ndog dog y NN\n", "The dog"),
        ("( ( O\ndog NN O\n", "( dog"),
        ("[ The/DT dog/NN ]\n", "The dog"),
        ("I saw a cat.\nI saw # 5.\nI saw a dog.\n", "I saw a cat . I saw # 5 . I saw a dog ."),
    ],
)
def test_a_taggers_input_is_told_by_its_content(store, trees, write, tmp_path, text, forms):
    store.features_tag()
    store.train("tag", model := tmp_path / "m")
    assert (
        store.predict(model, write("a.pos", text))["name"].drop_nulls().to_list() == forms.split()
    )


def test_a_chunker_reads_the_trees_that_it_was_trained_on(cli, store, trees, write, tmp_path):
    store.features_chunk()
    store.train("chunk", model := tmp_path / "m")
    found = fsel.score(write("out", cli("predict", model, trees)))
    assert (found["phrases"], found["f1"]) == (24, 100)
    assert store.score(trees, model=model) == found
    assert "each token's tag" in cli.error("predict", model, "The dog saw a cat.")
