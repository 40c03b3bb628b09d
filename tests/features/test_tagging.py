import polars as pl
import pytest

import fsel
from fsel import FselError
from fsel.features import attributes
from tests.support.corpora import conllu

TREE = "( (S (NP (DT The) (NN {})) (VP (VBD saw) (NP (DT a) (NN cat))) (. .)) )\n"


@pytest.fixture
def trees(store, write):
    store.ingest_ptb(file := write("a.mrg", "".join(map(TREE.format, ["dog", "boy", "man"] * 4))))
    return file


def test_a_tagger_reads_running_text_and_trees(store, cli, trees, write, tmp_path):
    store.features_tag()
    store.train("tag", model := tmp_path / "m")
    text = "The dog saw a cat. The boy saw a cat."
    for given in (text, write("raw.txt", text + "\n")):
        tags = store.predict(model, given)["label"].drop_nulls().to_list()
        assert tags == ["DT", "NN", "VBD", "DT", "NN", "."] * 2
    assert store.score(trees, model=model)["accuracy"] == 100
    assert cli.run("predict", model, "data/test") == 1
    assert "no such file" in cli.err
    assert store.predict(model, "data/test")["name"].drop_nulls().to_list() == ["data", "/", "test"]


@pytest.mark.parametrize(
    ("corpus", "text", "cut"),
    [
        ("Mr. Fox did n't go .", "Mr. Hen DIDN'T go. Go.", "Mr. Hen DID N'T go . | Go ."),
        ("Mr . Fox didn't go .", "Mr. Hen didn't go.", "Mr . Hen didn't go ."),
        ("it 's Fox 's , let's go", "Hen’s? Let's, O'Hare", "Hen 's ? | Let's , O'Hare"),
        (
            "no , No. 5 etc. I I.",
            "No. 7 etc.\n\nSay no. Not I. Go",
            "No. 7 etc. | Say no . | Not I . | Go",
        ),
        ("J. Fox", "L.M. Hen, Q. Hen", "L.M. Hen , Q. Hen"),
        ("Corp. 's", "Hen Corp.'s U.S.-based U.S.’s", "Hen Corp. 's U.S.-based U.S. 's"),
        (
            "Mr. Fox",
            "Dr. Hen ran 5 km. The approx. end, the",
            "Dr. Hen ran 5 km . | The approx. end , the",
        ),
        ("Corp. rose", "Hen Corp. The end, the Corp. Fox", "Hen Corp. | The end , the Corp. Fox"),
        ("a 3. nap", "Jött 2001. május 2-án. Ez 2002.", "Jött 2001. május 2-án . | Ez 2002 ."),
        ("l' eau aujourd'hui", "L'air aujourd'hui", "L' air aujourd'hui"),
    ],
)
def test_running_text_is_cut_as_the_corpus_was(store, write, tmp_path, corpus, text, cut):
    words = corpus.split()
    sentence = [f"{at + 1}\t{word}\t_\t{'NOUN' if at else 'X'}" for at, word in enumerate(words)]
    sentence = "".join(line + "\t_" * 6 + "\n" for line in sentence)
    store.ingest_conll(write("a.conllu", (sentence + "\n") * 12))
    store.features_tag()
    store.train("tag", model := tmp_path / "m", model="maxent")
    assert " ".join(store.predict(model, text)["name"].fill_null("|")) == cut


@pytest.mark.parametrize("is_earlier", [False, True])
def test_a_tagger_keeps_the_lower_case_that_it_learnt(
    store, write, tmp_path, monkeypatch, is_earlier
):
    store.ingest_conll(write("c", "İz NN\n\nel VB\n\nal VB\n\n" * 12))
    with monkeypatch.context() as patch:
        if is_earlier:
            patch.setitem(attributes.SINGLE, "lower", pl.col.form.str.to_lowercase())
        store.features_tag(template=["lower[0]"])
    store.train("tag", model := tmp_path / "m", model="maxent")
    labels = store.predict(model, "İz\n\niz")["label"].drop_nulls().to_list()
    assert labels == ["NN", "VB" if is_earlier else "NN"]


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("The DT\ndog NN\n", "The dog"),
        ("The the x DT\ndog dog y NN\n", "The dog"),
        ("( ( O\ndog NN O\n", "( dog"),
        (
            "A well-known 10-year plan - or two- ends.\n",
            "A well-known 10-year plan - or two - ends .",
        ),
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


def entities(first, with_labels=True):
    """Only the gazetteer tells a person from a place, and no name comes twice."""
    lines = []
    for n in range(first, first + 40):
        listed, kind = [("name", "person"), ("city", "place")][n % 3 == 0]
        rows = [("see", "-", "O", "B-act"), (f"w{n}", listed, f"B-{kind}", "O")]
        lines += ["\t".join(row[: 4 if with_labels else 2]) for row in rows] + [""]
    return "\n".join(lines)


def test_a_column_serves_as_a_feature_and_another_as_the_label(store, write, tmp_path):
    store.ingest_conll(write("train", "word\tGaz Type\tner\tacts\n" + entities(0)))
    store.features_chunk(label="NER", template=["gaz type[-1:1]"])
    store.train("chunk", model := tmp_path / "m")
    found = store.predict(model, write("new", entities(99, with_labels=False)))
    assert found["line"][:2].to_list() == ["see\t-\tO", "w99\tcity\tB-place"]
    test = write("test", entities(200))
    assert (store.score(test, model=model)["f1"], store.score(test, model=model).phrases) == (
        100,
        40,
    )
    with pytest.raises(FselError, match="needs each token's gaz type"):
        store.predict(model, write("bare", "see\nw1\n"))

    store.features_tag(label="gaz type", template=["ner[0]"])
    store.train("tag", model)
    assert store.score(test, model=model)["accuracy"] == 100


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": "ner", "template": ["form[0]|ner[1]"]}, "its answer"),
        ({"template": ["chunk[-1]"]}, "its answer"),
        ({"template": ["ner[0]"]}, "its answer"),  # `chunk` is a copy of it
        ({"template": ["other[0]"]}, "not a template.*, gaz, acts; or"),
        ({"label": "other"}, "no column 'other'.*gaz, ner"),
        ({"label": "gaz"}, "not a chunk label"),
    ],
)
def test_the_answer_is_no_feature(store, write, options, message):
    store.ingest_conll(write("train", "word\tgaz\tner\tacts\n" + entities(0)))
    with pytest.raises(FselError, match=message):
        store.features_chunk(**options)


def test_the_usual_templates_leave_out_the_answer(store, write):
    store.ingest_conll(write("train", "word\ttag\nMira\tB-PER\nleft\tO\n"))
    store.features_chunk(conjunctions=True)
    assert not store.dataset("chunk").names.str.contains("PER").any()


def test_a_split_without_the_column_is_refused(store, write):
    store.ingest_conll(write("train", "word\tgaz\tner\tacts\n" + entities(0)))
    store.ingest_conll(write("test", "word\tpos\nsee\tVB\n"), split="test")
    with pytest.raises(FselError, match="has a value in 'ner'"):
        store.features_chunk(label="ner")


@pytest.mark.parametrize("labels", ["B-person I-person O", "B_Per E_Per O", "b-per i-per o"])
def test_labels_keep_their_spelling(store, write, tmp_path, labels):
    text = "{}\t{}\n{}\t{}\n{}\t{}\n\n".format(
        *(x for pair in zip(["Ana", "Kay", "left"], labels.split(), strict=True) for x in pair)
    )
    store.ingest_conll(file := write("train", text * 12))
    store.features_chunk()
    store.train("chunk", model := tmp_path / "m")
    assert store.predict(model, file)["label"][:3].to_list() == labels.split()
    assert store.score(write("upper", text.replace("per", "PER")), model=model)["f1"] == 100


@pytest.mark.parametrize(("label", "phrases"), [(None, 24), ("name", 12)])
def test_a_chunker_is_scored_on_conllu(store, write, tmp_path, label, phrases):
    sentence = conllu(
        "1 Mira _ NNP _ _ 2 nsubj _ name=B-PER",
        "2 saw _ VBD _ _ 0 root _ _",
        "3 a _ DT _ _ 4 det _ _",
        "4 cat _ NN _ _ 2 dobj _ _",
        "",
    )
    store.ingest_conll(file := write("a.conllu", ("# text = Mira saw a cat\n" + sentence) * 12))
    store.features_chunk(label=label)
    store.train("chunk", model := tmp_path / "m")
    found = store.score(file, model=model)
    assert (found["phrases"], found["f1"]) == (phrases, 100)


def test_predictions_are_quoted_as_the_file_is(store, write, tmp_path):
    store.ingest_conll(file := write("a.csv", "word,pos,note\n" + 'a,DT,x\n",",",",\n,,\n' * 12))
    store.features_tag()
    store.train("tag", model := tmp_path / "m")
    lines = store.predict(model, file)["line"][:4].to_list()
    assert lines == ["word,pos,note,predicted", "a,DT,x,DT", '",",",",,","', ",,"]


def test_only_the_plain_output_goes_without_probabilities(cli, corpus, write, tmp_path):
    corpus.features_chunk()
    corpus.train("chunk", model := tmp_path / "m", model="crf")
    new = write("new", "the DT\ncat NN\n\nthe DT\n")
    whole, labels = corpus.predict(model, new), corpus.predict(model, new, labels_only=True)
    assert labels.equals(whole.drop("probability", "probabilities"))
    assert cli("predict", model, new).splitlines() == whole["line"].to_list()
    assert '"probabilities": {' in cli("predict", model, new, "--json")


def test_the_same_line_can_be_a_comment_and_a_token(store, trees, write, tmp_path):
    store.features_tag()
    store.train("tag", model := tmp_path / "m")
    found = store.predict(model, write("new", "# x\nThe DT\n# x\ndog NN\n"))
    assert found["name"].to_list() == [None, "The", "#", "dog"]
    assert [len(line.split()) for line in found["line"]] == [2, 3, 3, 3]
