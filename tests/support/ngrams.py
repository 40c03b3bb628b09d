"""Invented count lists, and their parser as a function of text."""

from fsel.formats.ngrams.parse import Parser
from tests.support.inputs import source


def counts(text):
    batches = Parser(source(text)).batches()
    return [(*b.key(row), n) for b in batches for row, n in enumerate(b.counts.tolist())]


def body(letter, lines=3000):
    return "".join(f"{letter}{n:06}\t{n + 1}\n" for n in range(lines)).encode()
