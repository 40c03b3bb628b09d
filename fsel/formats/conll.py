"""A corpus of one token a line, with its dependency trees if it has them."""

import polars as pl

from fsel.formats.columns.lines import NOT_A_WORD, Columns, read_columns
from fsel.formats.columns.names import own_name
from fsel.formats.columns.tokens import name_columns, tokens_of
from fsel.formats.corpus import MAX_DEPTH, Corpus
from fsel.io.inputs import Input
from fsel.linguistics import chunks, dependencies
from fsel.runtime.errors import InputError
from fsel.runtime.progress import log
from fsel.spec.options.layout import NO_OPTIONS, LayoutOptions

MAX_TOKENS = 2 * MAX_DEPTH  # of a dependency tree
ENOUGH_FOR_A_NOUN = 50  # tokens; with no noun among so many, the tags are of an unknown set
_EMPTY_NODES = ["VAN", "ELL"]


def read_conll(
    source: Input,
    corpus: Corpus,
    options: LayoutOptions = NO_OPTIONS,
    lines: list[str] | None = None,
) -> None:
    columns = read_columns(source, corpus.line_counts, options, lines=lines)
    if columns.rows.is_empty():
        return
    corpus.layout = name_columns(columns, corpus.layout)
    tokens = tokens_of(columns, corpus.layout)
    if has_trees(tokens):
        given, tokens = tokens, with_nps(columns, tokens)
        if "chunk" in tokens and "chunk" not in given:
            corpus.derived = dependencies.NOTE
        tokens = without_empty_nodes(tokens)
        corpus.line_counts.kept -= len(given) - len(tokens)
        corpus.line_counts.drop(NOT_A_WORD, len(given) - len(tokens))
    elif "head" in tokens:  # without ids these are no positions, so they stay as they are written
        tokens = tokens.rename({"head": own_name("head", tokens.columns)})
    unused = [x.name for x in tokens if x.null_count() == len(x)]
    tokens = tokens.drop("line", *unused, *(["id"] if columns.numbered else []), strict=False)
    if "chunk" in tokens:
        tokens = tokens.with_columns(chunks.one_spelling(tokens["chunk"].fill_null("O")))
    corpus.add_frame(tokens)


def has_trees(tokens: pl.DataFrame) -> bool:
    return "id" in tokens and "head" in tokens and tokens["head"].null_count() < len(tokens)


def with_nps(columns: Columns, tokens: pl.DataFrame) -> pl.DataFrame:
    """Heads as positions, and NPs by rule where no chunks are given."""
    ids, heads = (tokens[name].cast(pl.Int32, strict=False) for name in ("id", "head"))
    places = tokens.select(
        n=pl.int_range(1, pl.len() + 1).over("sentence"), size=pl.len().over("sentence")
    )
    columns.check(
        ids.ne_missing(places["n"]), "is not the next id. Is an empty line missing?", tokens["id"]
    )
    in_range = heads.is_between(0, places["size"]).fill_null(False)
    columns.check(~in_range, "is not the id of a head in this sentence.", tokens["head"])
    if (long := places["size"] > MAX_TOKENS).any():
        problem = f"this tree is over the limit of {MAX_TOKENS} tokens."
        raise InputError(columns.source, tokens["line"].filter(long)[0], problem)
    tokens = tokens.with_columns(head=heads - 1)
    if "chunk" in tokens or not {"tag", "relation"} <= set(tokens.columns):
        return tokens
    labels = dependencies.derived_nps(tokens)
    if len(labels) >= ENOUGH_FOR_A_NOUN and (labels == "O").all():
        log.info("%s: no tag is one that fsel knows for a noun, so it has no NPs.", columns.source)
        return tokens
    return tokens.with_columns(chunk=labels)


def without_empty_nodes(tokens: pl.DataFrame) -> pl.DataFrame:
    """Szeged's `VAN` and `ELL` stand for words that are left out. What hung from one has no head."""
    if "tag" not in tokens or not tokens["tag"].is_in(_EMPTY_NODES).any():
        return tokens
    is_word = ~pl.col.tag.is_in(_EMPTY_NODES).fill_null(False)
    place = pl.when(is_word).then(is_word.cum_sum().cast(pl.Int32) - 1)
    moved = place.gather(pl.col("head").clip(0)).over("sentence")
    tokens = tokens.with_columns(head=pl.when(pl.col("head") < 0).then(-1).otherwise(moved))
    return tokens.filter(is_word).with_columns(pl.col.sentence.rle_id().cast(pl.Int32))
