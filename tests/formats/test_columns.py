import logging

import pytest

from fsel import FselError
from fsel.features.attributes import SEVERAL, SINGLE
from fsel.formats.columns.names import RESERVED
from fsel.formats.conll import read_conll
from fsel.store.schema import TABLES
from tests.support.corpora import conllu, tables, tokens

WORDS = [f"{a}{b}" for a in "bcdfghjk" for b in "aeiou"]


def cells(text):
    """Each column that has a value."""
    found = tables(read_conll, text)["tokens"].drop("sentence", "position", "split")
    return found.to_dict(as_series=False)


def test_a_token_is_not_taken_for_a_header():
    assert cells("a a DT\nword word NN\n")["form"] == ["a", "word"]
    assert cells("Mira PER\nleft O\n")["form"] == ["Mira", "left"]
    assert cells("word\nlist\n")["form"] == ["word", "list"]


@pytest.mark.parametrize("comments", [0, 1, 6000])
def test_comments_change_nothing(comments):
    text = "# note = a, b\n" * comments + conllu(
        "1-2 cannot" + " _" * 8, "1 can can AUX _ _ 0 root _ _", "2 not not PART _ _ 1 advmod _ _"
    )
    assert tokens(read_conll, text, "form", "tag") == [("can", "AUX"), ("not", "PART")]


@pytest.mark.parametrize(
    ("text", "others"),
    [
        ("#\tpaper\t2009\n1\tMira\tB-PER\tO\n2\tleft\tO\tO\n", {"column4": ["O", "O"]}),
        ("0 Mira B-PER\n1 left O\n", {}),
        ("B-PER\tMira\nO\tleft\n", {}),
        ("B-PER NNP Mira\nO VBD left\n", {"tag": ["NNP", "VBD"]}),
        ("Mira 0.3 B-PER\nleft 12 O\n", {"column2": ["0.3", "12"]}),
        ("Mira B-PER 1\nleft O 0\n", {"column3": ["1", "0"]}),
        ("Mira NAME B-PER\nleft - O\n", {"column2": ["NAME", "-"]}),
        ("Mira PER B-PER\nleft O O\n", {"column2": ["PER", "O"]}),
        ("Mira yes NP B-PER\nleft no VMI O\n", {"column2": ["yes", "no"], "tag": ["NP", "VMI"]}),
        ("Mira\tB-PER\tname\nleft\tO\t\n", {"column3": ["name", None]}),
        ("Mira B-NP B-PER\nleft B-VP O\n", {"column2": ["B-NP", "B-VP"]}),
        ("word ner Freq\nMira B-PER 3\nleft O 4\n", {"ner": ["B-PER", "O"], "freq": ["3", "4"]}),
        (
            "Wort\tZahl\tName\nMira\t3\tB-PER\nleft\t4\tO\n",
            {"zahl": ["3", "4"], "name": ["B-PER", "O"]},
        ),
        ("# id 17\nMira NNP B-PER\nleft VBD O\n", {"tag": ["NNP", "VBD"]}),
        ("#\tpaper\nMira\tB-PER\nleft\tO\n", {}),
        ("#\tBBC\tnews\nMira\t3\tB-PER\nleft\t4\tO\n", {"column2": ["3", "4"]}),
        (
            "word ner gaz\nMira B-PER B-name\nleft O B-side\n",
            {"ner": ["B-PER", "O"], "gaz": ["B-name", "B-side"]},
        ),
        ("sep=;\nMira;B-PER\nleft;O\n", {}),
    ],
)
def test_the_roles_of_columns(text, others):
    assert cells(text) == {"form": ["Mira", "left"], "chunk": ["B-PER", "O"], **others}


def test_the_outer_layer_of_entities_is_the_label():
    found = cells("1\tBonn\tB-ORG\tB-LOC\n2\tCollege\tI-ORG\tO\n")
    assert (found["chunk"], found["column4"]) == (["B-ORG", "I-ORG"], ["B-LOC", "O"])


def test_tags_may_come_first():
    assert tokens(read_conll, "Tf A a\nNn-sn ház ház\n", "form", "tag") == [
        ("A", "Tf"),
        ("ház", "Nn-sn"),
    ]


def test_a_guess_is_stated(caplog):
    with caplog.at_level(logging.INFO, "fsel"):
        cells("1 Mira 0.3 B-PER\n2 left 0.1 O\n")
    assert "id,form,column3,chunk" in caplog.text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{word} t{n} g{m} O", r"tags could be column 2 \(t0, t1, t2\) or column 3 \(g0, g1, g2\)"),
        ("t{n} {word}", r"words could be column 1 \(t0, t1, t2\) or column 2 \(ba, be, bi\)"),
    ],
)
def test_two_readings_are_shown(line, message):
    text = "\n".join(line.format(word=w, n=n % 5, m=n % 3) for n, w in enumerate(WORDS))
    with pytest.raises(FselError, match=message):
        cells(text)


@pytest.mark.parametrize("blank", [" \tO", "\tO", "  O"])
def test_a_blank_token_is_kept(blank):
    mark = "\t" if "\t" in blank else " "
    found = cells(f"Mira{mark}B-PER\n{blank}\nleft{mark}O\n")
    assert found == {"form": ["Mira", " ", "left"], "chunk": ["B-PER", "O", "O"]}


def test_a_hash_may_be_a_token():
    assert cells("# # O\n5 CD O\n\n#fun NN O\n")["form"] == ["#", "5", "#fun"]
    assert cells("#fun\tO\t\nBonn\tB-LOC\tcity\n")["form"] == ["#fun", "Bonn"]
    assert cells("#fun\n#\ntoday\n")["form"] == ["#fun", "#", "today"]


def test_a_column_of_sentences_replaces_empty_lines():
    text = 'Sentence #,Word,POS,Tag\nS 1,Mira,NNP,B-per\n,",",",",O\nS 2,Go,VB,O\n'
    assert tokens(read_conll, text, "sentence", "form", "tag", "chunk") == [
        (0, "Mira", "NNP", "B-per"),
        (0, ",", ",", "O"),
        (1, "Go", "VB", "O"),
    ]


def test_keys_of_misc_become_columns():
    text = conllu(
        "1 Mira _ PROPN _ _ 2 nsubj _ name=B-PER|Gloss=a=b", "2 left _ VERB _ _ 0 root _ _"
    )
    assert tokens(read_conll, text, "name", "gloss", "chunk") == [
        ("B-PER", "a=b", "1-NP"),
        (None, None, "O"),
    ]


def test_conll_2009_has_a_column_for_each_predicate():
    text = conllu(
        "1 The the the DT DT _ _ 2 2 NMOD NMOD _ _ _",
        "2 dog dog dog NN NN _ _ 3 3 SBJ SBJ _ _ A0",
        "3 left leave leave VBD VBD _ _ 0 0 ROOT ROOT Y leave.01 _",
        "",
        "1 Oh oh oh UH UH _ _ 0 0 ROOT ROOT _ _",
    )
    assert tokens(read_conll, text, "form", "chunk", "apred1") == [
        ("The", "B-NP", None),
        ("dog", "E-NP", "A0"),
        ("left", "O", None),
        ("Oh", "O", None),
    ]


def test_a_stray_spelling_follows_the_others():
    found = cells("a B-person\nb I-person\nc b_PERSON\nd o\ne O\n")
    assert found["chunk"] == ["B-person", "I-person", "B-person", "O", "O"]


def test_no_column_hides_an_attribute_or_a_column_of_the_table():
    assert {*SINGLE, *SEVERAL, *TABLES["tokens"].columns} <= RESERVED
