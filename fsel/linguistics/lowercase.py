"""The one rule for lower case: Unicode's default, which is the same for every language.

It has one change. Unicode gives `İ` a combining dot on top of its `i`, which would keep `İyi` apart
from `iyi`, so such a dot is dropped.

Arrow and DuckDB map one letter to one letter, and so miss that `Σ` becomes `ς` at the end of a word.
"""

import re

lazy import polars as pl
lazy import pyarrow as pa
lazy import pyarrow.compute as pc

# Unicode's Cased and Case_Ignorable, spelt out for RE2, which Arrow and DuckDB both use.
_CASED = r"\p{Lu}\p{Ll}\p{Lt}ªºⅠ-ⅿⒶ-ⓩ🄰-🅉🅐-🅩🅰-🆉"
_IGNORED = r"\p{Mn}\p{Me}\p{Cf}\p{Lm}\p{Sk}\x27.:·\x{387}՟״‘’․‧︓﹒﹕＇．："
_FINAL_SIGMA = f"([{_CASED}][{_IGNORED}]*)Σ([{_IGNORED}]*(?:[^{_CASED}{_IGNORED}]|$))"

DOT = "\u0307"

# The capitals that came after Unicode 14. DuckDB lacks them, as may an exported model's Python.
NEWER_CAPITALS = "".join(
    map(chr, [0x1C89, 0xA7CB, 0xA7CC, 0xA7CE, 0xA7D2, 0xA7D4, 0xA7DA, 0xA7DC])
) + "".join(map(chr, [*range(0x10D50, 0x10D66), *range(0x16EA0, 0x16EB9)]))

# If a text has the character, the pattern and the replacement to apply before the library's mapping.
_SPECIAL = {"Σ": (_FINAL_SIGMA, r"\1ς\2"), DOT: (f"[iIİ]{DOT}+", "i")}


def lower(text: str) -> str:
    """A string in lower case."""
    text = text.lower()
    return re.sub(f"i{DOT}+", "i", text) if DOT in text else text


def lower_polars[Column: ("pl.Expr", "pl.Series")](column: Column) -> Column:
    """A Polars expression or Series in lower case."""
    return dotted_lower_polars(column).str.replace_all(f"i{DOT}+", "i")


def dotted_lower_polars[Column: ("pl.Expr", "pl.Series")](column: Column) -> Column:
    """Unicode's rule unchanged, as `str.lower` has it, for the models that were trained with it."""
    return column.str.to_lowercase()


def lower_arrow(array: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """An Arrow array of `string` or `large_string` in lower case."""
    if isinstance(array, pa.ChunkedArray):
        return pa.chunked_array(map(lower_arrow, array.chunks), array.type)
    # A look at all the text at once is much faster than a search in each string.
    text = str(array.buffers()[2] or b"", "utf-8", "replace")
    if text.isascii():
        return pc.ascii_lower(array)
    for letter, (pattern, replacement) in _SPECIAL.items():
        if letter in text:
            rows = pc.fill_null(pc.match_substring(array, letter), False)
            mended = pc.replace_substring_regex(array.filter(rows), pattern, replacement)
            array = pc.replace_with_mask(array, rows, mended)
    return pc.utf8_lower(array)


def lower_sql(expression: str) -> str:
    """DuckDB SQL for the lower case of `expression`, which is SQL too, such as a column's name."""
    mended = f"translate({expression}, '{NEWER_CAPITALS}', '{lower(NEWER_CAPITALS)}')"
    for pattern, replacement in _SPECIAL.values():
        mended = f"regexp_replace({mended}, '{pattern}', '{replacement}', 'g')"
    is_special = f"regexp_matches({expression}, '[{''.join(_SPECIAL)}{NEWER_CAPITALS}]')"
    return f"lower(case when {is_special} then {mended} else {expression} end)"
