"""The Penn Treebank: parsed `.mrg` files, and tagged `.pos` files."""

from fsel.formats.brackets import read_trees, unescape
from fsel.formats.corpus import Corpus
from fsel.io.inputs import Input
from fsel.linguistics.trees import Token
from fsel.runtime.errors import InputError

_AFTER_A_STOP = {"''", ")", "-RRB-", "."}  # tags that still belong to the sentence just ended


def read(source: Input, corpus: Corpus) -> None:
    if source.name.endswith(".prd"):
        raise InputError(source, None, ".prd files have no tags. Give the .mrg or .pos files.")
    lines = source.lines()
    for place, line in enumerate(lines):
        if not (line := line.strip()):
            corpus.line_counts.drop("empty")
        elif line.startswith("*x*"):
            corpus.line_counts.drop("banner")
            lines[place] = ""
        elif not line.strip("="):
            corpus.line_counts.drop("separator")
        else:
            corpus.line_counts.kept += 1
    first = next((line.strip() for line in lines if line.strip()), "")
    if first.startswith("(") and not first.startswith("(/"):
        read_trees(source, "\n".join(lines), corpus, lambda tag, word: Token(unescape(word), tag))
    else:
        _read_tagged(source, lines, corpus)


def _read_tagged(source: Input, lines: list[str], corpus: Corpus) -> None:
    """A sentence ends at a row of `=` or after a full stop; empty lines fall inside them too."""
    tokens: list[Token] = []
    stopped = False
    for number, line in enumerate(lines, 1):
        for item in line.split():
            if item in ("[", "]"):
                continue
            word, _, tag = item.rpartition("/")
            separator = not item.strip("=")
            if not separator and (not word or not tag or word.endswith("\\")):
                raise InputError(source, number, f"{item[:30]!r} is not word/TAG, nor a tree.")
            if separator or (stopped and tag not in _AFTER_A_STOP):
                corpus.add(tokens)
                tokens, stopped = [], False
            if not separator:
                tokens.append(Token(unescape(word), tag))
                stopped |= tag == "."
    corpus.add(tokens)
