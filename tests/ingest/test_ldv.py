import json

import pytest

from fsel import FselError
from tests.support.limits import capped, repeated
from tests.support.stores import rows

EXPECTED = [("quick", "adjective"), ("run", "noun"), ("run", "verb"), ("soon", "adverb")]


def lexicon(store):
    return rows(store, "select word, label from lexicon order by all")


@pytest.mark.parametrize(
    "text",
    [
        "quick A\nrun NV\nsoon Av\nthe\n",
        "quick A\nrun N,V\nsoon D\n",
        "quick adj.\nrun n., v.\nsoon adv.\n",
        "quick adj S1, W2\nrun n S1\nrun v S1, W1\nsoon adv W1\nto S1, W1\n",
        'quick\tgyors\tx\ty\t1\tu\tA\t"a" b\t%\nrun\tfut\tx\ty\t2\tu\tU\tc\t%\n'
        "run\tfutás\tx\ty\t3\tu\tN\tc\t%\nsoon\thamar\tx\ty\t4\tu\tD\tc\t%\n",
        "quick,adjective\nrun,noun,verb\nsoon,adverb\n",
        'Word;POS\r\nquick;ADJ\r\n"run";"Noun, Verb"\r\n;\r\nsoon;ADV\r\n',
        "\ufeffMy list,,\n\nid,class,word\n1,a,quick\n2,n,run\n3,v,run\n4,r,soon\n",
        "quick\ta\nrun\tn\nrun\tv\nsoon\tr",
        '{"quick": "adj", "run": ["noun", "verb"], "soon": "adv"}',
        '{"adjective": ["quick"], "noun": ["run"], "verb": ["run"], "adverb": ["soon"]}',
        '[{"word": "quick", "pos": "a"}, {"word": "run", "pos": "n,v"},'
        '{"word": "soon", "pos": "r"}]',
        '{"word": "quick", "pos": "a"}\n{"word": "run", "pos": ["n", "v"]}\n'
        '{"word": "soon", "pos": "r"}',
        "  1 licence\nquick a 1 0 1 0 00000001  \nrun n 1 1 @ 1 0 00000002  \n"
        "run v 1 0 1 0 00000003  \nsoon r 1 0 1 0 00000004  \n",
    ],
)
def test_every_layout_gives_the_same_lexicon(store, write, text):
    report = store.ingest_ldv(write("list", text))
    assert lexicon(store) == EXPECTED
    # A JSON document on one line is counted by its entries.
    assert report["read"] == len(text.splitlines() if "\n" in text else json.loads(text))


def test_d_is_a_determiner_beside_av(store, write):
    store.ingest_ldv(write("ldv", "wild AAv\nthis DPn\ncheck [cheque]\n"))
    assert lexicon(store) == [
        ("this", "determiner"),
        ("this", "pronoun"),
        ("wild", "adjective"),
        ("wild", "adverb"),
    ]


def test_optional_letters_and_several_words(store, write):
    store.ingest_ldv(write("l", "backward(s) adv.\nphone number n S2\nin spite of\n"))
    assert lexicon(store) == [
        ("backward", "adverb"),
        ("backwards", "adverb"),
        ("phone number", "noun"),
    ]


@pytest.mark.parametrize("gap", "\t ,")
def test_a_tag_set_of_its_own_is_kept(store, write, gap):
    store.ingest_ldv(write("l", f"dog{gap}NN\nnull{gap}JJ\nran{gap}VBD\n"))
    assert lexicon(store) == [("dog", "NN"), ("null", "JJ"), ("ran", "VBD")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dog\ncat\n", "no word in it has a label"),
        ("dog n\ncat n, blorp\n", "line 2: 'blorp'"),
        ('{"dog": "n",\n "cat": }', "line 2: this is not valid JSON"),
        ("word,pos\ndog,n\n,v\n", "line 3: there is a label but no word"),
    ],
)
def test_mistakes(store, write, text, message):
    with pytest.raises(FselError, match=message):
        store.ingest_ldv(write("l", text))


def test_another_encoding_is_asked_for_not_guessed(store, write):
    file = write("l", "kő\tnoun\n".encode("iso-8859-2"))
    with pytest.raises(FselError, match="`encoding`"):
        store.ingest_ldv(file)
    store.ingest_ldv(file, encoding="iso-8859-2")
    assert lexicon(store) == [("kő", "noun")]


@pytest.mark.parametrize(
    ("name", "lines"),
    [("ldv", 2190), ("amldv", 2097), ("4lang.tsv", 3527), ("longman-communication-3000.txt", 3591)],
)
def test_real_lists(books, corpora, name, lines):
    assert books.ingest_ldv(corpora / "ldv" / name, name=f"list-{name}")["read"] == lines
    built = books.features_pos(name="listed", labels=f"list-{name}")
    assert built["instances"] > 550
    assert next(iter(built["labels"])) == "noun"


FILES = {
    "file": ("ldv", "f", lambda: repeated("a n\n", 5000), "limit of 1 GiB"),
    "json": ("ldv", "f.json", lambda: "[" * 10**6, "too deep"),
}


@pytest.mark.parametrize("limit", FILES)
@pytest.mark.slow
def test_a_file_at_a_limit(tmp_path, limit):
    reader, name, make, message = FILES[limit]
    assert message in capped(tmp_path, f"store.ingest_{reader}(file)", name, make())


def test_the_layout_options(store, write):
    store.ingest_ldv(write("l", "NN:7:dog\nVBD:9:ran\n"), separator=":", columns="pos,_,word")
    assert lexicon(store) == [("dog", "NN"), ("ran", "VBD")]
