import pytest

from fsel import FselError
from tests.support.corpora import SZEGED, conllu, stored_tokens, word
from tests.support.limits import capped
from tests.support.stores import rows


def test_nps_from_dependencies_are_marked_as_derived(store, write):
    tree = conllu(
        "1 A a DET _ _ 2 det _ _",
        "2 fiú fiú NOUN _ Case=Nom 3 nmod:att _ _",
        "3 apja apa NOUN _ Case=Nom 5 nsubj _ _",
        "4 jó jó ADJ _ _ 5 amod _ _",
        "5 orvos orvos NOUN _ _ 0 root _ _",
        "6 . . PUNCT _ _ 5 punct _ _",
    )
    store.ingest_szeged(write("c.conllu", tree))
    assert [c for (c,) in stored_tokens(store, "chunk")] == [
        "B-NP",
        "I-NP",
        "E-NP",
        "B-NP",
        "E-NP",
        "O",
    ]
    assert "dependencies" in rows(store, "select derived from sources")[0][0]


@pytest.mark.parametrize("name", SZEGED)
def test_every_form_of_szeged(store, write, name):
    store.ingest_szeged(write(name, SZEGED[name]))
    assert stored_tokens(store, "form, tag, kr") == [
        ("A", "Tf", "ART"),
        ("nő", "Nc-sn", "NOUN"),
        ("fut", "Vmip3s---n", "VERB"),
        (".", ".", "PUNCT"),
    ]
    if name != "corpus":
        assert [c for (c,) in stored_tokens(store, "chunk")] == ["B-NP", "E-NP", "O", "O"]
    if name == "conll-2009":
        assert [head for (head,) in stored_tokens(store, "head")] == [1, 2, None, 2]


def test_entities_neither_grow_nor_read_files(store, write):
    secret = write("secret", "hidden")
    chain = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    start = f'<!DOCTYPE t SYSTEM "x.dtd" [<!ENTITY e0 "ha">{chain}<!ENTITY f SYSTEM "{secret}">]>'
    store.ingest_szeged(write("a.xml", f"{start}<t><s>{word('&f; &yen;', 'X')}</s></t>"))
    assert stored_tokens(store, "form") == [("&f; ¥",)]
    with pytest.raises(FselError, match="XML"):
        store.ingest_szeged(write("b.xml", f"{start}<t><s>{word('&e12;', 'X')}</s></t>"), name="b")
    with pytest.raises(FselError, match="XML"):
        store.ingest_szeged(
            write("c.xml", "<s>" + "<NP>" * 5000 + "</NP>" * 5000 + "</s>"), name="c"
        )


def test_the_real_files(store, corpora):
    store.ingest_szeged(corpora / "hungarian" / "invented-treebank.xml", name="xml")
    assert rows(
        store, "select count(*), count(*) filter (chunk in ('B-NP', '1-NP')) from tokens"
    ) == [(13, 4)]
    assert store.features_chunk(corpus="xml", scheme=8)["labels"]["B-N_2+"] == 1
    assert store.evaluate("chunk")["folds"] == 2
    for split in ("train", "dev", "test"):
        store.ingest_szeged(corpora / "hungarian" / f"hu_szeged-ud-{split}.conllu.gz", split=split)
    assert store.features_chunk(corpus="szeged", radius=2)["instances"] == 42_032
    assert store.evaluate("chunk", method="l1", C=1)["f1"] > 70


WORD = "<w>{}<ana><msd><mscat>[Tf]</mscat></msd></ana></w>"
LAUGHS = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(9))


def xml(inside, entities=""):
    return f"<!DOCTYPE t [{entities}]><t><s>{inside}</s></t>"


FILES = {
    "xml": ("szeged", "f", lambda: xml("<NP>" * 5000 + "</NP>" * 5000), "depth"),
    "entities": (
        "szeged",
        "f",
        lambda: xml(WORD.format("&a9;"), f'<!ENTITY a0 "ha">{LAUGHS}'),
        "entity",
    ),
}


@pytest.mark.parametrize("limit", FILES)
def test_a_file_at_a_limit(tmp_path, limit):
    reader, name, make, message = FILES[limit]
    assert message in capped(tmp_path, f"store.ingest_{reader}(file)", name, make())


def test_an_entity_cannot_bring_in_a_file(store, write):
    entity = f'<!ENTITY x SYSTEM "{write("secret", "hidden")}">'
    store.ingest_szeged(write("a.xml", xml(WORD.format("&x;"), entity)))
    assert store.sql("select form from tokens").item() == "&x;"
