"""The readers of column files and of the Szeged corpus."""

import pytest
from conftest import rows

from fsel import FselError
from fsel.linguistics.msd import from_features, to_kr


def tokens(store, columns="form, tag, chunk"):
    return rows(store, f"select {columns} from tokens order by sentence, position")


def conllu(*lines):
    return "".join("\t".join(line.split()) + "\n" for line in lines)


@pytest.mark.parametrize(
    "text",
    [
        "The DT B-NP\n# # I-NP\n\nrose VBD O\n",
        "\ufeff-DOCSTART- -X- O\r\n\r\nThe  DT b-np \r\n# # i-np\r\n\r\n\r\nrose VBD o",
        "form\tpos\tgold\t\nThe\tDT\tB-NP\t\n#\t#\tI-NP\t\n\t\t\nrose\tVBD\tO\t\n",
        "My corpus\nCHUNK;WORD;TAG\nB-NP;The;DT\nI-NP;#;#\n;;\nO;rose;VBD\n",
        "# global.columns = ID FORM XPOS X:CHUNK\n"
        + conllu("1 The DT B-NP", "2 # # I-NP", "", "1 rose VBD O"),
    ],
)
def test_columns_as_people_save_them(store, write, text):
    report = store.ingest_conll(write("c", text))
    assert tokens(store, "sentence, form, tag, chunk") == [
        (0, "The", "DT", "B-NP"),
        (0, "#", "#", "I-NP"),
        (1, "rose", "VBD", "O"),
    ]
    assert report["read"] == len(text.splitlines())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a DT B-NP\nb NN\nc NN O\n", "line 2: 2 columns where the other lines have 3"),
        ("a DT B-NP\nb NN X-NP\nc NN O\n", "line 2: 'X-NP' is not a chunk label"),
        (
            conllu("1 a a X _ _ 0 root _ _", "1 b b X _ _ 0 root _ _"),
            "line 2: '1' is not the next id",
        ),
        (conllu("1 a a X _ _ 7 root _ _"), "line 1: '7' is not the id of a head"),
        ("\n\n", "no sentences"),
    ],
)
def test_mistakes(store, write, text, message):
    with pytest.raises(FselError, match=message):
        store.ingest_conll(write("c", text))


def test_conllu_has_only_plain_tokens(store, write):
    blank = " _" * 8
    lines = (
        f"1-2 cannot{blank}",
        "1 can can AUX _ _ 0 root _ _",
        "2 not not PART _ _ 1 advmod _ _",
        f"2.1 go{blank}",
    )
    store.ingest_conll(write("c", "# text = cannot\n" + conllu(*lines)))
    assert tokens(store, "form, head, relation") == [("can", -1, "root"), ("not", 0, "advmod")]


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
    assert [c for (c,) in tokens(store, "chunk")] == ["B-NP", "I-NP", "E-NP", "B-NP", "E-NP", "O"]
    assert "dependencies" in rows(store, "select derived from sources")[0][0]


def word(form, code):
    rejected = "<anav><msd><lemma>x</lemma><mscat>[X]</mscat></msd></anav>"
    return f"<w>{form}\n<ana><msd><lemma>l</lemma><mscat>[{code}]</mscat></msd></ana>{rejected}</w>"


XML = f"""<?xml version="1.0" encoding="iso-8859-2"?>
<!DOCTYPE TEI.2 SYSTEM "absent.dtd"><TEI.2><s>A nő fut.<CP><NP>{word("A", "Tf")}
<choice><sic>{word("no", "I")}</sic><corr>{word("nő", "Nc-sn")}</corr></choice></NP>
<V_>{word("fut", "Vmip3s---n")}<CHILDREN><NODE type="NP"/></CHILDREN></V_></CP><c>.</c></s></TEI.2>
"""
FEATURES = [
    "SubPOS=f",
    "SubPOS=c|Num=s|Cas=n|NumP=none",
    "SubPOS=m|Mood=i|Tense=p|Per=3|Num=s|Def=n",
]
BRACKETS = "(ROOT (CP (NP (T##{}## A) (N##{}## nő)) (V_ (V##{}## fut)) (. .)))\n".format(*FEATURES)
SZEGED = {
    "a.xml": XML.encode("iso-8859-2"),
    "corpus": "A\ta\tTf\nnő\tnő\tNc-sn\nfut\tfut\tVmip3s---n\n.\t.\t.\n\n",
    "brackets": BRACKETS,
    "underscores": BRACKETS.replace("=", "_"),
    "conll-2009": conllu(
        f"1 A a a T T {FEATURES[0]} _ 2 2 DET DET _ _",
        f"2 nő nő nő N N {FEATURES[1]} _ 4 4 SUBJ SUBJ _ _",
        "3 _ _ _ VAN VAN _ _ 0 0 ROOT ROOT _ _",
        f"4 fut fut fut V V {FEATURES[2]} _ 3 3 ATT ATT _ _",
        "5 . . . . . _ _ 4 4 PUNCT PUNCT _ _",
    ),
}


@pytest.mark.parametrize("name", SZEGED)
def test_every_form_of_szeged(store, write, name):
    store.ingest_szeged(write(name, SZEGED[name]))
    assert tokens(store, "form, tag, kr") == [
        ("A", "Tf", "ART"),
        ("nő", "Nc-sn", "NOUN"),
        ("fut", "Vmip3s---n", "VERB"),
        (".", ".", "PUNCT"),
    ]
    if name != "corpus":
        assert [c for (c,) in tokens(store, "chunk")] == ["B-NP", "E-NP", "O", "O"]
    if name == "conll-2009":
        assert [head for (head,) in tokens(store, "head")] == [1, 2, None, 2]


def test_entities_neither_grow_nor_read_files(store, write):
    secret = write("secret", "hidden")
    chain = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    start = f'<!DOCTYPE t SYSTEM "x.dtd" [<!ENTITY e0 "ha">{chain}<!ENTITY f SYSTEM "{secret}">]>'
    store.ingest_szeged(write("a.xml", f"{start}<t><s>{word('&f; &yen;', 'X')}</s></t>"))
    assert tokens(store, "form") == [("&f; ¥",)]
    with pytest.raises(FselError, match="XML"):
        store.ingest_szeged(write("b.xml", f"{start}<t><s>{word('&e12;', 'X')}</s></t>"), name="b")
    with pytest.raises(FselError, match="XML"):
        store.ingest_szeged(
            write("c.xml", "<s>" + "<NP>" * 5000 + "</NP>" * 5000 + "</s>"), name="c"
        )


def test_huntag_columns_with_kr_codes(store, write):
    store.ingest_conll(write("c", "A\ta/ART\tB-N_1\nházat\tház/NOUN<CAS<ACC>>\tE-N_1\n"))
    assert tokens(store, "lemma, kr, chunk") == [
        ("a", "ART", "B-N_1"),
        ("ház", "NOUN<CAS<ACC>>", "E-N_1"),
    ]


def test_msd():
    assert to_kr("Nc-pa---p1") == "NOUN<PLUR><POSS<1><PLUR>><CAS<ACC>>"
    assert to_kr("Voip3p---y") == "VERB<MODAL><PLUR><DEF>"
    assert to_kr("Asp-sd") == "VERB[PERF_PART]/ADJ<CAS<DAT>>"
    assert to_kr("NOUN") is None
    assert from_features("N", "SubPOS=c|Num=s|Cas=a|NumP=s|PerP=3|NumPd=none") == "Nc-sa---s3"


def test_msd_against_the_key(corpora):
    def table(name):
        return [
            line.split("\t")
            for line in (corpora / "hungarian" / name).read_text("utf-8").splitlines()
        ]

    key = {msd: kr.replace("<SUP>", "<SUE>") for msd, kr, *_ in table("msd2kr.tsv")}
    counts = {msd: int(n) for msd, n in table("msd-counts.tsv")[1:]}
    covered = {msd: n for msd, n in counts.items() if msd in key and msd not in ("Rm", "Rq-y")}
    assert sum(n for msd, n in covered.items() if to_kr(msd) == key[msd]) >= 0.99 * sum(
        covered.values()
    )
    real = sum(
        n for msd, n in counts.items() if to_kr(msd) and (to_kr(msd) != "UNKNOWN" or msd[0] == "X")
    )
    assert real >= 0.999 * sum(counts.values())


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
