"""The parsers of word lists and stems as functions of text."""

from fsel.formats import hunspell, stems, wordlists
from fsel.io.layout import LayoutOptions
from fsel.io.line_counts import LineCounts
from tests.support.inputs import source


def lexicon(text, **options):
    return set(
        wordlists.read_lexicon([source(text)], LineCounts(), LayoutOptions(**options)).rows()
    )


def stem_labels(text, **options):
    found = stems.read_stems([source(text)], LineCounts(), LayoutOptions(**options))
    return dict(found.select("stem", "label").rows())


def nouns(dic, aff="SET UTF-8\nAM 1\nAM po:noun\n"):
    return hunspell.read_nouns(source(dic), source(aff), LineCounts())
