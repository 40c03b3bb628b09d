"""A corpus of one token a line, with its dependency trees if it has them."""

from collections.abc import Sequence

import polars as pl

from fsel.formats.columns import Columns, read_columns
from fsel.formats.corpus import MAX_DEPTH, Corpus
from fsel.io.inputs import Input
from fsel.linguistics import chunks, dependencies
from fsel.linguistics.tagsets import with_morphology
from fsel.runtime.errors import InputError


def read_conll(
    source: Input, corpus: Corpus, roles: Sequence[str] = (), lines: list[str] | None = None
) -> None:
    columns = read_columns(source, corpus.line_counts, lines)
    tokens = with_morphology(columns.tokens(roles))
    if "id" in tokens and "head" in tokens and tokens["head"].null_count() < len(tokens):
        tokens = _with_heads(columns, tokens, corpus)
    if "chunk" in tokens:
        tokens = tokens.with_columns(pl.col.chunk.fill_null("O"))
        tokens = tokens.with_columns(
            pl.col.chunk.replace({x: chunks.standard(x) for x in tokens["chunk"].unique()})
        )
    if "head" in tokens and tokens["head"].dtype == pl.String:
        tokens = tokens.drop("head")
    corpus.add_frame(tokens.drop("line", "id", strict=False))


def _with_heads(columns: Columns, tokens: pl.DataFrame, corpus: Corpus) -> pl.DataFrame:
    """Heads as positions, NPs by rule where no chunks are given, and no empty nodes."""
    ids, heads = (tokens[name].cast(pl.Int32, strict=False) for name in ("id", "head"))
    places = tokens.select(
        n=pl.int_range(1, pl.len() + 1).over("sentence"), size=pl.len().over("sentence")
    )
    columns.check(
        ids.ne_missing(places["n"]), "is not the next id. Is an empty line missing?", tokens["id"]
    )
    in_range = heads.is_between(0, places["size"]).fill_null(False)
    columns.check(~in_range, "is not the id of a head in this sentence.", tokens["head"])
    if (long := places["size"] > MAX_DEPTH * 2).any():
        line = tokens["line"].filter(long)[0]
        raise InputError(
            columns.source, line, f"this tree is over the limit of {MAX_DEPTH * 2} tokens."
        )
    tokens = tokens.with_columns(head=heads - 1)
    if "chunk" not in tokens and {"tag", "relation"} <= set(tokens.columns):
        trees = tokens.group_by("sentence", maintain_order=True).agg(
            "tag", "head", pl.col.relation.fill_null("")
        )
        labels = [x for _, *tree in trees.iter_rows() for x in dependencies.derived_nps(*tree)]
        tokens = tokens.with_columns(chunk=pl.Series(labels, dtype=pl.String))
        corpus.derived = dependencies.NOTE
    if (
        "tag" not in tokens
        or not (empty := tokens["tag"].is_in(["VAN", "ELL"]).fill_null(False)).any()
    ):
        return tokens
    corpus.line_counts.kept -= int(empty.sum())
    corpus.line_counts.drop("multiword token or empty node", int(empty.sum()))
    # What hung from an empty node has no head among the tokens.
    place = pl.when(~pl.col.empty).then((~pl.col.empty).cum_sum().cast(pl.Int32) - 1)
    moved = place.gather(pl.col("head").clip(0)).over("sentence")
    tokens = tokens.with_columns(empty=empty).with_columns(
        head=pl.when(pl.col("head") < 0).then(-1).otherwise(moved)
    )
    return tokens.filter(~empty).drop("empty").with_columns(pl.col.sentence.rle_id().cast(pl.Int32))
