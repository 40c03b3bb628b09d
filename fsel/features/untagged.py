"""What a chunker or tagger is given, as one token a line: running text and trees become that."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import polars as pl

from fsel import chunks
from fsel.ingest.corpus import Corpus
from fsel.ingest.inputs import Input
from fsel.ingest.items import arguments

SAMPLE = 200  # lines


def token_lines(inputs: Any, encoding: str, task: str, has_columns: bool) -> Iterator[Input]:
    """Each argument as an input of columns. The last holds the truth for `task`, if there is one."""
    for source in arguments(inputs, encoding, folders=True):
        if isinstance(source, str):
            yield Input("the text", data=_running(source).encode())
        elif source.name.endswith(".xml"):
            yield _holding(source, _parsed(source, task))
        else:
            held = _holding(source, text := source.data_text())  # a pipe can be read only once
            lines = [line for line in text[:100_000].split("\n")[:SAMPLE] if line.strip()]
            if has_columns or not lines:
                yield held
            elif source.name.endswith((".mrg", ".pos")) or _is_tree(lines[0].strip()):
                yield _holding(source, _parsed(held, task))
            else:
                yield _holding(source, _running(text)) if _is_running(lines) else held


def _holding(source: Input, text: str) -> Input:
    return replace(source, data=text.encode(), encoding="utf-8")


def _is_tree(line: str) -> bool:
    return line.startswith(("((", "( (", "*x*")) or (
        line[0] == "(" and line[1:2].isupper() and " (" in line
    )


def _is_running(lines: list[str]) -> bool:
    """Most lines have several words, and neither a label last nor one width, as columns would."""
    rows = [line.split() for line in lines if "\t" not in line and not line.startswith("#")]
    wordy = [row for row in rows if len(row) > 3 and not chunks.parse(row[-1])]
    same_width = max(Counter(map(len, wordy)).values(), default=0)
    return len(wordy) > len(lines) / 2 and (same_width < 3 or same_width < 0.9 * len(wordy))


def _running(text: str) -> str:
    """Tokens and sentences as `ingest text` has them."""
    from fsel.tokens import Tokeniser

    tokeniser = Tokeniser(newlines=2)
    tokeniser.add(text)
    ids, words = tokeniser.result()
    forms = words.append(pl.Series([""])).gather(ids)  # a break is -1, the last
    return forms.str.join("\n")[0].strip("\n")


def _parsed(source: Input, task: str) -> str:
    from fsel.ingest import ptb, szeged

    is_szeged = source.name.endswith(".xml") or b"##" in (source.data or b"")[:1000]
    (szeged if is_szeged else ptb).read(source, corpus := Corpus())
    if not corpus.sentences:
        return ""
    tokens = corpus.tables("test", 0)["tokens"]
    names = ["form", "lemma", "tag", *["chunk"] * (task == "chunk")]
    names = [name for name in names if tokens[name].null_count() < len(tokens)]
    line = pl.concat_str(pl.col(names).fill_null("_"), separator="\t")
    sentences = tokens.group_by("sentence", maintain_order=True).agg(text=line.str.join("\n"))
    return "\t".join(names) + "\n" + sentences["text"].str.join("\n\n")[0]
