"""What a template can ask of a token. Each attribute is worked out once per distinct value."""

import re
from collections.abc import Callable
from functools import cache

import polars as pl

from fsel.linguistics.lowercase import lower_polars

_form = pl.col.form
_KR_PART = re.compile(r"[<>]|[^<>]+")


def _shape(column: pl.Expr) -> pl.Expr:
    """`McDonald's-2` as `XxXx'x-0`."""
    for letters, sign in ((r"\p{Ll}+", "x"), (r"\p{Lu}+", "X"), (r"\d+", "0")):
        column = column.str.replace_all(letters, sign)
    return column


# One value a token.
SINGLE: dict[str, pl.Expr] = {
    "form": _form,
    "lower": lower_polars(_form),
    "lemma": pl.col.lemma,
    "tag": pl.col.tag,
    "pos": pl.coalesce(pl.col.kr.str.extract(r"([A-Z][A-Z-]*)(?:<.*)?$"), "tag"),
    "shape": _shape(_form),
    **{f"prefix{n}": _form.str.head(n) for n in range(1, 7)},
    **{f"suffix{n}": _form.str.tail(n) for n in range(1, 7)},
    "label": pl.col.label,  # of earlier tokens only: the history
}


def _trigrams(types: pl.DataFrame) -> pl.Series:
    """`^ca`, `cat` and `at$` for `cat`, in any order: the form is cut in threes from three starts."""
    marked = "^" + _form + "$"
    threes = [marked.str.slice(start).str.extract_all(r"(?s)...") for start in range(3)]
    return types.select(pl.concat_list(threes)).to_series()


def _pieces(types: pl.DataFrame) -> pl.Series:
    return pl.Series([pieces(*row) for row in types.iter_rows()], dtype=pl.List(pl.String))


def pieces(tag: str | None, kr: str | None, feats: str | None) -> list[str]:
    """The parts of a KR code; else the tag with its features, or with its family (NNS: NN*)."""
    if kr:
        return kr_pieces(kr)
    if not tag:
        return []
    if feats:
        return [tag, *feats.split("|")]
    return [tag, f"{tag[:2]}*"] if tag[:2] in ("NN", "VB", "JJ", "RB") else [tag]


def kr_pieces(kr: str) -> list[str]:
    """`NOUN<PLUR><POSS<1>><CAS<ACC>>` as NOUN, NOUN_PLUR, POSS, POSS_1 and CAS_ACC."""
    stem, mark, inflection = kr.partition("<")
    pos = stem.rpartition("/")[2]
    found, path, last = [pos, *re.findall(r"\[([^\[\]]*)\]", stem)], [], pos
    for part in _KR_PART.findall(mark + inflection):
        if part == "<":
            path.append(last)
        elif part == ">":
            last = path.pop() if path else pos
        else:
            last = part
            if len(path) > 1 or part == "PLUR":
                found.append(f"{path[-1] if path else pos}_{part}")
            elif part != "CAS":
                found.append(part)
    return found


# Several values a token: the token's columns that they depend on, and from those a list a row.
SEVERAL: dict[str, tuple[tuple[str, ...], Callable[[pl.DataFrame], pl.Series]]] = {
    "trigram": (("form",), _trigrams),
    "piece": (("tag", "kr", "feats"), _pieces),
}


def single(attribute: str) -> pl.Expr:
    """An attribute of one value a token. Any name that fsel does not define is a column's."""
    return SINGLE[attribute] if attribute in SINGLE else pl.col(attribute).cast(pl.String)


@cache
def columns_of(attribute: str) -> tuple[str, ...]:
    """The columns of the tokens that an attribute reads."""
    if attribute in SEVERAL:
        return SEVERAL[attribute][0]
    return tuple(sorted(set(single(attribute).meta.root_names())))
