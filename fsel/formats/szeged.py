"""The Szeged corpus and treebanks, in each form that they come in."""

import re

from fsel.formats.brackets import read_trees, unescape
from fsel.formats.conll import read_conll
from fsel.formats.corpus import Corpus
from fsel.formats.tei import read_tei
from fsel.io.inputs import Input
from fsel.linguistics import msd
from fsel.linguistics.trees import Token
from fsel.spec.options.layout import NO_OPTIONS, LayoutOptions

# And not the token `(` with its other columns.
_TREE = re.compile(r"\(\s*$|\(\s*\([^\s()]|\([^\s;,]")


def read(source: Input, corpus: Corpus, options: LayoutOptions = NO_OPTIONS) -> None:
    with source.open() as stream:
        start = stream.read(200).lstrip(b"\xef\xbb\xbf \t\r\n")
    if source.name.endswith(".xml") or start.startswith((b"<?xml", b"<TEI", b"<!DOCTYPE")):
        return read_tei(source, corpus)
    lines = source.lines()
    first = next((line.strip() for line in lines if line.strip()), "")
    if options.overrules or not _TREE.match(first):
        return read_conll(source, corpus, options, lines)
    filled = sum(bool(line.strip()) for line in lines)
    corpus.line_counts.kept += filled
    corpus.line_counts.drop("empty", len(lines) - filled)
    return read_trees(source, "\n".join(lines), corpus, _leaf)


def _leaf(label: str, word: str) -> Token:
    """`N##SubPOS=c|Num=s##`, or a plain MSD code."""
    pos, _, features = label.partition("##")
    features = features.removesuffix("##")
    lemma = next((f[4:] for f in features.split("|") if f[:4] in ("lem=", "lem_")), None)
    code = msd.from_features(pos, features) if features and pos.isalpha() else pos
    return Token(
        unescape(word), code, lemma, msd.to_kr(code) or (msd.PUNCT if "PUNC" in pos else None)
    )
