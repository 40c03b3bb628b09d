"""Invented column files and treebanks, and their parsers as functions of text."""

from hypothesis import strategies as st

from fsel.formats.corpus import Corpus
from tests.support.inputs import source
from tests.support.stores import rows
from tests.support.strategies import tags, words


def tables(read, text):
    corpus = Corpus()
    read(source(text), corpus)
    return corpus.tables("train", 0) if corpus.sentences else None


def tokens(read, text, *columns):
    return tables(read, text)["tokens"].select(columns).rows()


def stored_tokens(store, columns="form, tag, chunk"):
    return rows(store, f"select {columns} from tokens order by sentence, position")


def conllu(*lines):
    return "".join("\t".join(line.split()) + "\n" for line in lines)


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
sentences = st.lists(
    st.lists(st.tuples(words, tags), min_size=1, max_size=4), min_size=1, max_size=3
)


def numbered(text):
    return [(n, *token) for n, sentence in enumerate(text) for token in sentence]
