"""Feature templates over a window of tokens, as text: `form[-2:2]`, `tag[-1]|tag[0]`."""

import re
from collections.abc import Collection
from typing import NamedTuple

import polars as pl

from fsel.features.attributes import SEVERAL, SINGLE, columns_of
from fsel.runtime.errors import FselError
from fsel.spec.options.corpora import MAX_RADIUS

HISTORY = ("label[-1]", "label[-2]|label[-1]")
_TERM = re.compile(r"([^\[\]]+)\[([+-]?\d{1,3})(?::([+-]?\d{1,3}))?\]")


class Template(NamedTuple):
    """Attributes at offsets, whose values together make one feature."""

    attributes: tuple[str, ...]
    offsets: tuple[int, ...]

    @property
    def columns(self) -> set[str]:
        """The columns of the tokens that it reads."""
        return {column for attribute in self.attributes for column in columns_of(attribute)}

    def __str__(self) -> str:
        return "|".join(f"{a}[{o}]" for a, o in zip(self.attributes, self.offsets, strict=True))


def parse(
    texts: list[str], columns: Collection[str] = (), answers: Collection[str] = ()
) -> list[Template]:
    """The templates in the order of their features' names. They may name these `columns` too.

    An error suggests nothing that reads one of the columns `answers`.
    """
    templates = {template for text in texts for template in _expanded(text, columns, answers)}
    if not templates:
        raise FselError("There are no feature templates. Give at least one, such as form[0].")
    return sorted(templates, key=lambda template: f"{template}=")


def of_features(names: pl.Series) -> pl.Series:
    """The template of each feature: `tag[-1]|tag[0]` for `tag[-1]|tag[0]=DT NN`."""
    return names.str.splitn("]=", 2).struct[0] + "]"


def patterns(radius: int) -> list[str]:
    """Every span of two or more parts of speech within `radius`."""
    spans = ((a, b) for a in range(-radius, radius) for b in range(a + 1, radius + 1))
    return ["|".join(f"pos[{offset}]" for offset in range(a, b + 1)) for a, b in spans]


def _expanded(text: str, columns: Collection[str], answers: Collection[str]) -> list[Template]:
    singles = dict.fromkeys([*SINGLE, *columns])
    terms = [_TERM.fullmatch(term.strip().lower()) for term in str(text).split("|")]
    found = [term for term in terms if term and (term[1] in singles or term[1] in SEVERAL)]
    alone = len(terms) == 1
    if len(found) < len(terms) or not (alone or all(t[1] in singles and not t[3] for t in found)):
        usable, on_their_own = (
            ", ".join(name for name in names if set(columns_of(name)).isdisjoint(answers))
            for names in (singles, SEVERAL)
        )
        raise FselError(
            f"{text!r} is not a template. Write form[-2:2] or form[-1]|form[0], with: "
            f"{usable}; or, on their own, {on_their_own}."
        )
    if alone:
        offsets = range(int(found[0][2]), int(found[0][3] or found[0][2]) + 1)
        if not offsets:
            raise FselError(f"{text!r} runs backwards. Put the smaller offset first.")
        templates = [Template((found[0][1],), (offset,)) for offset in offsets]
    else:
        templates = [Template(tuple(t[1] for t in found), tuple(int(t[2]) for t in found))]
    for template in templates:
        if max(map(abs, template.offsets)) > MAX_RADIUS:
            raise FselError(f"{text!r} reaches further than the limit of {MAX_RADIUS} tokens.")
        if "label" in template.attributes and str(template) not in HISTORY:
            raise FselError(f"{text!r}: labels are known only as {' and '.join(HISTORY)}.")
    return templates
