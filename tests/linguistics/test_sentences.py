"""Which stops end a sentence. In each text, `|` stands where one ends."""

import polars as pl
import pytest

from fsel.linguistics.sentences import BREAK, sentences
from fsel.linguistics.tokens import Tokeniser


def decided(text, *known):
    tokeniser = Tokeniser(newlines=2)
    tokeniser.add(text)
    ids, words = tokeniser.result()
    return sentences(ids, words, pl.Series(known, dtype=pl.String)), words


def cut(text, *known):
    found, words = decided(text, *known)
    return "".join("|" if each == BREAK else words[each] for each in found.ids.tolist())


@pytest.mark.parametrize(
    "text",
    [
        "Mr. Fox met Dr. J. Hen.| They left.|",
        "Some, e.g. Fox, left the U.S. Navy.|",
        "He left the U.S.| The end came.|",
        "It is approx. five miles.| Go.|",
        '"Why?" she asked.| "Go!" he said . . . and went.|',
        "Alma, körte stb. van itt.| Jött 2001. május 3. napján II. Béla.|",
        "See Fig. 3 and No. 4.| Both show it.|",
        "It ended in 1999.| Fox left.|",
        "1. Wash.| 2. Dry.|",
        "So do I.| Fox and I do, I say.|",
        "Это г. Тверь.| Он там.|",
        "i went home.| then mr. fox came in 1999.| so what?| nothing.|",
        "यह है.| वह है.| यह है.| वह है.|",
        # Learned from the text: by one point within a sentence, or by always having one.
        "Acme Corp. rose.| Acme Corp. Chairman Fox left.|",
        "Rep. Fox came.| So did Rep. Hen and Rep. Owl.|",
        "Ali etti.| Bu iyi.| Can etti.| Bu az.| Bu bu.| Bu etti.| Veli geldi.|",
        "",
    ],
)
def test_sentences(text):
    assert cut(text.replace("|", "")) == text.replace(" ", "")


def test_an_empty_line_ends_a_sentence_after_anything():
    assert cut("Ask Mr.\n\nfox") == "AskMr.|fox"


def test_abbreviations_are_handed_on():
    found, _ = decided("Acme Corp. rose.", "Prof")
    assert sorted(found.abbreviations) == ["Corp", "Prof"]
    assert (cut("Prof. Fox"), cut("Prof. Fox", "Prof")) == ("Prof.|Fox", "Prof.Fox")
