"""Each parser as a function of text, for the tests."""

import csv
import io

from fsel.features import templates
from fsel.formats import conll, hunspell, ptb, stems, szeged, wordlists
from fsel.formats.corpus import Corpus
from fsel.formats.ngrams.parse import Parser
from fsel.io.inputs import Input
from fsel.io.line_counts import LineCounts
from fsel.io.records import read_records
from fsel.linguistics import msd


def source(text, name="file"):
    return Input(name, data=text.encode())


def tables(read, text):
    corpus = Corpus()
    read(source(text), corpus)
    return corpus.tables("train", 0) if corpus.sentences else None


def tokens(read, text, *columns):
    return tables(read, text)["tokens"].select(columns).rows()


def counts(text):
    batches = Parser(source(text)).batches()
    return [(*b.key(row), n) for b in batches for row, n in enumerate(b.counts.tolist())]


def lexicon(text):
    return set(wordlists._pairs(source(text), LineCounts()))


def stem_labels(text):
    found = {}
    stems._add_list(source(text), found, LineCounts())
    return {stem: label for _, stem, label, _ in found.values()}


def nouns(dic, aff="SET UTF-8\nAM 1\nAM po:noun\n"):
    return hunspell.read_nouns(source(dic), source(aff), LineCounts())


def delimited(rows, separator, end="\n", quoting=csv.QUOTE_MINIMAL):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator=end, quoting=quoting).writerows(rows)
    return out.getvalue()


PARSERS = {
    "penn": lambda text: tables(ptb.read, text),
    "trees": lambda text: tables(ptb.read, f"(S (NN a) {text})"),
    "columns": lambda text: tables(conll.read_conll, text),
    "szeged": lambda text: tables(szeged.read, text),
    "records": lambda text: read_records(source(text), LineCounts()),
    "word list": lexicon,
    "stems": stem_labels,
    "hunspell": lambda text: nouns(text, f"SET {text}"),
    "counts": counts,
    "books": lambda text: counts(f"a\t1990,1,1\nb\t1990,1,1\nc\t{text}"),
    "msd": lambda text: msd.to_kr(msd.from_features(text[:1], text)),
    "templates": lambda text: templates.parse([f"form[{text}]", text]),
}
