"""Szeged Treebank 2.0's TEI XML, a sentence at a time. No DTD is read and nothing is fetched."""

import html
from functools import lru_cache

from lxml import etree

from fsel.formats.corpus import Corpus
from fsel.io.inputs import Input
from fsel.linguistics import msd
from fsel.linguistics.trees import Phrase, Token
from fsel.runtime.errors import InputError

_SKIPPED = {"", "CHILDREN", "NODE", "sic", "orig", "note"}  # links, and what was corrected
_TRANSPARENT = {"choice", "corr", "reg"}


def read_tei(source: Input, corpus: Corpus) -> None:
    with source.open() as stream:
        sentences = etree.iterparse(
            stream,
            tag="{*}s",
            resolve_entities=False,
            load_dtd=False,
            no_network=True,
            remove_comments=True,
        )
        try:
            for _, sentence in sentences:
                tokens: list[Token] = []
                phrases: list[Phrase] = []
                _walk(source, sentence, None, tokens, phrases)
                corpus.add(tokens, phrases or None)
                corpus.line_counts.kept += 1
                sentence.clear()
        except etree.XMLSyntaxError as error:
            raise InputError(
                source, error.lineno, f"this is not well-formed XML ({error.msg})."
            ) from error


def _walk(
    source: Input,
    element: etree._Element,
    parent: int | None,
    tokens: list[Token],
    phrases: list[Phrase],
) -> None:
    """The parser refuses a depth over 256, which bounds this recursion."""
    for child in element:
        name = _name(child.tag)
        if name == "w":
            tokens.append(_word(source, child))
        elif name == "c":
            if not (mark := _leading_text(child)):
                raise InputError(source, child.sourceline, "a <c> needs its text.")
            tokens.append(Token(mark, mark if mark in ",.-:;?!" else "K", mark, msd.PUNCT))
        elif name in _TRANSPARENT:
            _walk(source, child, parent, tokens, phrases)
        elif name not in _SKIPPED:
            place, first = len(phrases), len(tokens)
            phrases.append(Phrase(name, first, first, parent))
            _walk(source, child, place, tokens, phrases)
            phrases[place] = Phrase(name, first, len(tokens) - 1, parent)
            if len(tokens) == first:
                del phrases[place:]


def _word(source: Input, word: etree._Element) -> Token:
    chosen = _child(_child(word, "ana"), "msd")  # `anav` holds the rejected analyses
    form, code = _leading_text(word), _leading_text(_child(chosen, "mscat"))
    if not form or not code:
        raise InputError(source, word.sourceline, "a <w> needs its text and <ana><msd><mscat>.")
    code = code.strip("[]") or code
    return Token(form, code, _leading_text(_child(chosen, "lemma")) or None, msd.to_kr(code))


@lru_cache(maxsize=1024)
def _name(tag: object) -> str:
    """A tag without its namespace; nothing for an entity or a processing instruction."""
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


def _child(element: etree._Element | None, name: str) -> etree._Element | None:
    # By hand: lxml's own search takes several times as long to set up as this takes in all.
    child = element[0] if element is not None and len(element) else None
    while child is not None and _name(child.tag) != name:
        child = child.getnext()
    return child


def _leading_text(element: etree._Element | None) -> str:
    """The text before the first child. Named entities are HTML's; the file's own stay as names."""
    if element is None:
        return ""
    text, child = element.text or "", element[0] if len(element) else None
    while child is not None and child.tag is etree.Entity:
        text += html.unescape(child.text) + (child.tail or "")
        child = child.getnext()
    return " ".join(text.split())
