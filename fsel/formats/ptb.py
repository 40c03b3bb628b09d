"""The Penn Treebank: parsed `.mrg` files, and tagged `.pos` files."""

from typing import Any

from fsel.formats.brackets import read_trees, unescape
from fsel.formats.corpus import Corpus, Token, ingest_corpus
from fsel.ingest.sources import Target
from fsel.io.inputs import Input
from fsel.io.paths import Paths, choose, expand
from fsel.runtime.errors import InputError
from fsel.store.catalog import Catalog

_AFTER_A_STOP = {"''", ")", "-RRB-", "."}  # tags that still belong to the sentence just ended


def ingest_ptb(
    store: Catalog,
    paths: Paths,
    *,
    name: str = "ptb",
    split: str = "train",
    replace: bool = False,
    encoding: str = "utf-8",
) -> dict[str, Any]:
    """Read Penn Treebank files, folders or a zip into the `tokens` and `phrases` views."""
    inputs = expand(paths, encoding)
    suffixes = {each.path.suffix.lower() for each in inputs}
    best = next((suffix for suffix in (".mrg", ".pos") if suffix in suffixes), None)
    inputs = choose(
        inputs,
        lambda each: each.name.endswith(best) if best else not each.name.endswith(".prd"),
        f"a release repeats its text, so its {best} files are read" if best else ".prd has no tags",
    )
    first_of: dict[str, Input] = {}
    for each in inputs:
        twin = first_of.setdefault(each.path.stem.lower(), each)
        if {twin.path.suffix.lower(), each.path.suffix.lower()} == {".mrg", ".pos"}:
            raise InputError(each, None, f"it repeats the text of {twin}. Give one of the two.")
    return ingest_corpus(store, Target(name, "ptb", replace), split, inputs, read)


def read(source: Input, corpus: Corpus) -> None:
    if source.name.endswith(".prd"):
        raise InputError(source, None, ".prd files have no tags. Give the .mrg or .pos files.")
    lines = source.lines()
    for place, line in enumerate(lines):
        if not (line := line.strip()):
            corpus.tally.drop("empty")
        elif line.startswith("*x*"):
            corpus.tally.drop("banner")
            lines[place] = ""
        elif not line.strip("="):
            corpus.tally.drop("separator")
        else:
            corpus.tally.kept += 1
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
