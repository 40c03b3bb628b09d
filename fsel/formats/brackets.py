"""Bracketed trees, as the Penn and Szeged treebanks write them."""

import re
from collections.abc import Callable

from fsel.formats.corpus import MAX_DEPTH, Corpus
from fsel.io.inputs import Input
from fsel.linguistics.trees import Phrase, Token
from fsel.runtime.errors import InputError

# A leaf with its text; an opening with its label; a closing; or text outside any leaf.
_PIECE = re.compile(r"\(\s*+([^\s()]*+)(?:\s++([^()]++)\))?|(\))|([^\s()]++)")
_WITH_ESCAPES = re.compile(r"\(\s*+([^\s()]*+)(?:\s++((?:\\[()]|[^()])++)\))?|(\))|([^\s()]++)")
_ESCAPED_BRACKET = re.compile(r"\\[()]")
_CATEGORY = re.compile(r"-\w+-|[^-=|#]+|")
_OUTER = ("", "ROOT", "TOP")
# Switchboard's marks of speakers and of disfluencies, which are not words.
_MARKER_PHRASE, _MARKER_TAG = "CODE", "-DFL-"


def read_trees(source: Input, text: str, corpus: Corpus, leaf: Callable[[str, str], Token]) -> None:
    """Add each tree as a sentence. Traces and markers go, with the phrases that held only those."""
    tokens: list[Token] = []
    phrases: list[list] = []  # label, first, last, parent
    open_: list[int | None] = []  # places in `phrases`; None for an outer bracket
    start = 0

    def fail(at: int, problem: str) -> InputError:
        return InputError(source, text.count("\n", 0, at) + 1, problem)

    for piece in (_WITH_ESCAPES if _escapes_brackets(text) else _PIECE).finditer(text):
        label, word, closing, stray = piece.groups()
        if stray or (word and not label):
            raise fail(
                piece.start(), f"{(stray or word)[:30]!r} has no tag. Trees need (TAG word)."
            )
        if not open_:
            start = piece.start()
        if word and "\n" in (word := word.strip()):
            raise fail(piece.start(), "a word runs over the end of the line. Check the brackets.")
        if word:
            if label == "-NONE-":
                corpus.traces_dropped += 1
            elif label in (_MARKER_TAG, _MARKER_PHRASE):
                corpus.markers_dropped += 1
            else:
                tokens.append(leaf(label, word))
        elif closing:
            if not open_:
                raise fail(piece.start(), "this ) closes nothing. Check the brackets before it.")
            if (place := open_.pop()) is not None:
                if phrases[place][0] == _MARKER_PHRASE:
                    corpus.markers_dropped += len(tokens) - phrases[place][1]
                    del tokens[phrases[place][1] :]
                phrases[place][2] = len(tokens) - 1
                if phrases[place][1] == len(tokens):
                    del phrases[place:]
        elif label in _OUTER and not open_:
            open_.append(None)
        elif not label:
            raise fail(start, "the tree that starts here is not closed before the next one.")
        elif len(open_) >= MAX_DEPTH:
            raise fail(start, f"this tree is deeper than the limit of {MAX_DEPTH} levels.")
        else:
            phrases.append([category(label), len(tokens), 0, open_[-1] if open_ else None])
            open_.append(len(phrases) - 1)
        if not open_:
            corpus.add(tokens, [Phrase(*phrase) for phrase in phrases])
            tokens, phrases = [], []
    if open_:
        raise fail(start, "the tree that starts here is never closed. Is the file cut short?")


def _escapes_brackets(text: str) -> bool:
    """Whether `\\)` is a word, and not the word `\\` and a closing: the brackets then add up."""
    if not _ESCAPED_BRACKET.search(text):
        return False
    unescaped = _ESCAPED_BRACKET.sub("", text)
    return unescaped.count("(") == unescaped.count(")")


def category(label: str) -> str:
    """`NP-SBJ-1` and `NP=2` as `NP`."""
    return _CATEGORY.match(label)[0] or label  # type: ignore[index]


def unescape(word: str) -> str:
    """Penn's `-LRB-` and `1\\/2` as `(` and `1/2`."""
    if word in _BRACKETS:
        return _BRACKETS[word]
    return re.sub(r"\\([/*()])", r"\1", word) if "\\" in word else word


_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}", "-LSB-": "[", "-RSB-": "]"}
