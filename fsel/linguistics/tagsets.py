"""Recognising the common tag sets in a column, and the KR codes that follow from them."""

import re
import unicodedata

import polars as pl

from fsel.linguistics import msd
from fsel.runtime.progress import log

_KR = r"(?:^|/)((?:NOUN|VERB|ADJ|ADV|NUM|ART|CONJ|POSTP|PREV|DET|UTT-INT|PUNCT|ONO|UNKNOWN)(?:[<\[].*)?)$"
_MSD = r"^(N[cpns]-[sp].|V[ma][icm][ps][123]|Afp-|T[fi]$)"
# The word classes of Universal Dependencies, KR and the Penn Treebank.
_PLAIN = (
    "ADJ|ADP|ADV|AUX|[CS]?CONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|PUNCT|SYM|VERB|ART|POSTP|PREV"
    r"|CC|CD|P?DT|EX|IN|JJ[RS]?|MD|NNP?S?|POS|PRP\$?|RB[RS]?|RP|TO|UH|VB[DGNPZ]?|WDT|WP\$?|WRB"
)
_KNOWN = re.compile(f"^({_PLAIN})$|{_KR}|{_MSD}|^[CSRMPI][a-z][a-z0-9-]*--")


def is_tag(cell: str) -> bool:
    """Whether it is a tag of a set that fsel knows."""
    return bool(_KNOWN.search(cell))


def are_tags(column: pl.Series) -> bool:
    """Whether most of a column's words are tags of a set that fsel knows."""
    words = column.filter(column.str.contains(r"\p{L}"))
    return words.str.contains(_KNOWN.pattern).sum() > len(words) / 2


def _respelt(tags: pl.Series) -> dict[str, str]:
    """`verb` as `VERB`, where both occur. In other tag sets, letter case can tell tags apart."""
    plain = set(tags.filter(tags.str.contains(f"^({_PLAIN})$")))
    usual = {tag: unicodedata.normalize("NFKC", tag).upper().removesuffix(".") for tag in tags}
    return {tag: to for tag, to in usual.items() if to != tag and to in plain}


def with_morphology(tokens: pl.DataFrame) -> pl.DataFrame:
    """Add `kr` where the tags are KR codes, MSD codes, or Szeged's part of speech with features."""
    if "tag" not in tokens or tokens["tag"].null_count() == len(tokens):
        return tokens
    if "feats" in tokens and tokens["feats"].str.contains("SubPOS").any():
        pairs = tokens.select("tag", "feats").unique()
        codes = [msd.from_features(t, f) if t and f else t for t, f in pairs.iter_rows()]
        pairs = pairs.with_columns(code=pl.Series(codes, dtype=pl.String))
        coded = tokens.select("tag", "feats").join(
            pairs, ["tag", "feats"], "left", nulls_equal=True, maintain_order="left"
        )
        tokens = tokens.with_columns(tag=coded["code"]).drop("feats")
    tags = tokens["tag"].drop_nulls().unique()
    if respelt := _respelt(tags):
        log.info("Read the tag %r as %r, and others like it.", *min(respelt.items()))
        tokens = tokens.with_columns(pl.col.tag.replace(respelt))
    if tags.str.contains(_MSD).any():
        codes_of = {tag: msd.to_kr(tag.strip("[]")) for tag in tags}
        return tokens.with_columns(
            kr=pl.col.tag.replace_strict(codes_of, default=None, return_dtype=pl.String)
        )
    if tags.str.contains(r"<[A-Z]|^ART$|\w/(NOUN|ART|VERB)$").any():
        kr = pl.col.tag.str.extract(_KR)
        lemma = pl.col.tag.str.strip_suffix(kr).str.strip_suffix("/").replace("", None)
        tokens = tokens if "lemma" in tokens else tokens.with_columns(lemma=lemma)
        return tokens.with_columns(kr=kr, tag=pl.coalesce(kr, "tag"))
    return tokens
