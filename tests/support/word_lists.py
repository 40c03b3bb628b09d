"""The parsers of word lists and stems as functions of text."""

from fsel.formats import hunspell, stems, wordlists
from fsel.io.line_counts import LineCounts
from tests.support.inputs import source


def lexicon(text):
    return set(wordlists._pairs(source(text), LineCounts()))


def stem_labels(text):
    found = {}
    stems._add_list(source(text), found, LineCounts())
    return {stem: label for _, stem, label, _ in found.values()}


def nouns(dic, aff="SET UTF-8\nAM 1\nAM po:noun\n"):
    return hunspell.read_nouns(source(dic), source(aff), LineCounts())
