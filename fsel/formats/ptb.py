"""The Penn Treebank: parsed `.mrg` files, and tagged `.pos` files."""

import re

from fsel.formats.brackets import read_trees, unescape
from fsel.formats.corpus import Corpus
from fsel.io.inputs import Input
from fsel.linguistics.tagsets import is_tag
from fsel.linguistics.trees import Token
from fsel.runtime.errors import InputError

_AFTER_A_STOP = {"''", ")", "-RRB-", "."}  # tags that still belong to the sentence just ended
_UNIT_MARKER = re.compile(
    r"\([ \t]*(?:TOP )?[ \t]*(?:END_OF_TEXT_UNIT|@[\w-]+/CD)[ \t]*\)"
)  # in ATIS
_SPEAKER = re.compile(r"\bSpeaker[AB]\d+/SYM(\s+\./\.)?|(?<!\S)@\w+-\w-\d+/CD")
_START = 2000  # characters, which show how a file writes its leaves
_LABEL = re.compile(r"\(\s*([^\s()]*)")
_SLASHED_LEAF = re.compile(r"(?<=\s)([^\s()]+) ?/([^\s()/]+)(?=[\s)])")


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
        text = _with_bracketed_leaves("\n".join(lines), corpus)
        read_trees(source, text, corpus, lambda tag, word: Token(unescape(word), tag))
    else:
        _read_tagged(source, lines, corpus)


def _with_bracketed_leaves(text: str, corpus: Corpus) -> str:
    """ATIS writes `(NP the/DT flights/NNS)` and traces as `*/XXX`, and marks each utterance."""
    if "END_OF_TEXT_UNIT" in text or "@" in text:
        text, markers = _UNIT_MARKER.subn("", text)
        corpus.markers_dropped += markers
    if any(is_tag(label[1]) for label in _LABEL.finditer(text, endpos=_START)):
        return text
    words = _LABEL.sub("", text[:_START]).replace(")", " ").split()
    if 2 * sum("/" in word for word in words) <= len(words):
        return text

    def bracketed(leaf: re.Match[str]) -> str:
        return f"({'-NONE-' if leaf[2] == 'XXX' else leaf[2]} {leaf[1]})"

    return _SLASHED_LEAF.sub(bracketed, text)


def _read_tagged(source: Input, lines: list[str], corpus: Corpus) -> None:
    """A sentence ends at a row of `=` or after a full stop; empty lines fall inside them too."""
    tokens: list[Token] = []
    stopped = False
    for number, line in enumerate(lines, 1):
        if "Speaker" in line or "@" in line:
            line, markers = _SPEAKER.subn("=", line)  # each starts a sentence
            corpus.markers_dropped += markers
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
            if tag == "-DFL-":
                corpus.markers_dropped += 1
            elif not separator:
                tokens.append(Token(unescape(word), tag))
                stopped |= tag == "."
    corpus.add(tokens)
