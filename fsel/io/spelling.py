"""Labels and categories that are one value, typed in several ways."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Literal

import polars as pl

from fsel.runtime.progress import log

SHORT = 2  # letters; in a code as short as `Aa`, the case can be what tells it from another
SLIPS = 0.05  # of the usual spelling's count: a rarer spelling of such a code is a slip
# What programs write for no label. `None` and `-` are too often classes.
MAY_BE_MISSING = r"^(\?|NA|<NA>|\\N|(?i:#?n/a|nan|null)|#[A-Z/0]+[!?])$"
_ANSWERS = {"y", "n", "yes", "no", "t", "f", "m", "?"}  # short, but their case never matters


def spelling_key(value: str) -> str:
    """The same for values that differ in case, spacing, Unicode form, a full stop or `.0`."""
    key = " ".join(unicodedata.normalize("NFKC", value).casefold().split())
    if whole := re.fullmatch(r"(-?\d+)\.0+", key):
        return whole[1]
    return key.removesuffix(".") if key[-2:-1].isalpha() else key


def usual_spellings(counts: Mapping[str, int], what: str) -> dict[str, str]:
    """Map values with the same `spelling_key` to their commonest spelling."""
    keys = {value: spelling_key(value) for value in counts}
    cased = not _ANSWERS.issuperset(keys.values())
    usual: dict[str, str] = {}
    mapping = {}
    for value in sorted(counts, key=lambda v: (-counts[v], v.swapcase())):
        first = usual.setdefault(keys[value], value)
        is_code = cased and len(value) == len(first) <= SHORT and value != first
        mapping[value] = (
            value if is_code and counts[value] > max(1, SLIPS * counts[first]) else first
        )
        if mapping[value] != first:
            log.info(
                "Kept %s %r apart from %r. If they are one, spell them alike.", what, value, first
            )
    _note_merged(mapping, what)
    return mapping


def merged_spellings(counts: Mapping[str, int], what: str, known: Iterable[str]) -> dict[str, str]:
    """Map each value to its spelling among `known`, or else to its commonest one."""
    exact = set(known)
    by_key = {spelling_key(name): name for name in sorted(exact)}
    mapping = {
        v: v if v in exact else by_key[k] for v in counts if (k := spelling_key(v)) in by_key
    }
    _note_merged(mapping, what)
    return mapping | usual_spellings({v: n for v, n in counts.items() if v not in mapping}, what)


def one_spelling(
    values: pl.Series, what: str = "the label", known: Iterable[str] = ()
) -> pl.Series:
    """`Yes` and `yes` as one, spelt as among `known`; and lists of labels sorted, each label once."""
    mapping = merged_spellings(value_counts(values), what, known)
    changes = {value: to for value, to in mapping.items() if value != to}
    if values.dtype == pl.String:
        return values.replace(changes) if changes else values
    return values.list.eval(pl.element().replace(changes).unique().sort())


def value_counts(values: pl.Series) -> dict[str, int]:
    """How often each text occurs in a column of texts, or of lists of texts, in their order."""
    flat = values if values.dtype == pl.String else values.explode().drop_nulls()
    return dict(flat.to_frame("value").group_by("value", maintain_order=True).len().iter_rows())


def commonest_first(values: pl.Series) -> dict[str, int]:
    """The `value_counts`, from the highest down."""
    return dict(sorted(value_counts(values).items(), key=lambda each: -each[1]))


def normalised(values: pl.Series, form: Literal["NFC", "NFKC"] = "NFC") -> pl.Series:
    """Texts in a Unicode form. Most are in it already, which is far quicker to see than to do."""
    is_so = unicodedata.is_normalized(form, values.str.join("\n").item())
    return values if is_so else values.str.normalize(form)


def are_answers(values: Iterable[str]) -> bool:
    """Whether these are only yes and no, or the like, whose spelling never matters."""
    return all(spelling_key(value) in _ANSWERS | {"true", "false"} for value in values)


def lookalikes(values: Iterable[str], known: Iterable[str]) -> list[tuple[str, str]]:
    """Each new value that has the `spelling_key` of another, with that other."""
    exact = set(known)
    first = {spelling_key(name): name for name in sorted(exact)}
    pairs = [(v, first.setdefault(spelling_key(v), v)) for v in values if v not in exact]
    return [(value, other) for value, other in pairs if value != other]


def _note_merged(mapping: Mapping[str, str], what: str) -> None:
    if merged := sorted(f"{value!r} as {to!r}" for value, to in mapping.items() if value != to):
        log.info("Read %s %s%s.", what, ", ".join(merged[:3]), ", ..." if merged[3:] else "")
