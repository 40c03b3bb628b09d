"""The one place that works out what the columns hold, where no header says so."""

from collections.abc import Sequence
from functools import cached_property

import polars as pl

from fsel.formats.columns.cells import CONLL_2009_WIDTH, CONLL_WIDTH
from fsel.formats.columns.lines import SAMPLE, Columns
from fsel.io.names import unnamed
from fsel.linguistics import chunks
from fsel.linguistics.tagsets import are_tags
from fsel.runtime.errors import InputError
from fsel.spec.recipes import FileColumn

_CONLLU = ("id", "form", "lemma", "tag", "xpos", "feats", "head", "relation", "deps", "misc")
_CONLL_2009 = (
    "id", "form", "lemma", "plemma", "tag", "ppos", "feats", "pfeat", "head", "phead", "relation",
    "pdeprel", "fillpred", "pred",
)  # fmt: skip
_NUMBER = r"(?i)^([-+]?[.,]?\d[\d.,:e+%-]*|_|-|na|nan|)$"
_NO_ENTRY = ["", "_", "-", "--", "o", "0", "none", "null", "na", "no", "false", "other", "unk"]
_FLAGS = ({"y", "n"}, {"yes"}, {"true"}, {"in", "out"})
MANY_ROWS = 30  # with fewer, how often values repeat shows nothing


class Contents:
    """The first cells of each column, and which columns hold chunk labels, tags or numbers."""

    def __init__(self, columns: Columns) -> None:
        self.columns, self.cells = columns, [cells.head(SAMPLE) for cells in columns.cells]
        self.places = range(len(self.cells))

    @cached_property
    def labels(self) -> list[int]:
        blanks = ("", "_") if self.columns.numbered else ("",)
        return [n for n in self.places if chunks.are_labels(self.cells[n], blanks=blanks)]

    @cached_property
    def tags(self) -> list[int]:
        """Those of a known tag set."""
        return [n for n in self.places if n not in self.labels and are_tags(self.cells[n])]

    @cached_property
    def numbers(self) -> list[int]:
        return [n for n in self.places if self.cells[n].str.contains(_NUMBER).all()]

    @cached_property
    def rest(self) -> list[int]:
        return [n for n in self.places if n not in {*self.labels, *self.tags, *self.numbers}]

    def ambiguous(self, role: str, first: int, second: int, name: str) -> InputError:
        """The error for two columns that could both hold `role`, and be called `name`."""
        one, other = (
            f"column {n + 1} ({', '.join(self.cells[n].unique(maintain_order=True).head(3)):.60})"
            for n in (first, second)
        )
        names = [name if n == first else unnamed(n) for n in self.places]
        if name == "tag":
            names[self.rest[0]] = "form"
        example = ",".join(names)
        problem = f"the {role} could be {one} or {other}. Name the columns with --columns, such as {example}."
        return InputError(self.columns.source, self.columns.rows["line"][0], problem)


def guessed_names(contents: Contents) -> list[str]:
    """A role for the columns that show one, and `column3` or the like for the others."""
    roles = _of_conll(contents) or _of_plain_columns(contents)
    core = _CONLLU[: _CONLLU.index("deps")]  # the two after these may hold labels instead
    if labels := [place for place in contents.labels if roles.get(place) not in core]:
        roles[main_layer(contents.cells, labels)] = "chunk"
    return [roles.get(place, unnamed(place)) for place in contents.places]


def fits(contents: Contents, usual: Sequence[FileColumn]) -> bool:
    """Whether a file has the columns of another: as many, with labels and words where it has."""
    names, cells = [column.name for column in usual], contents.cells
    if len(usual) != len(cells) or (names[0] == "id" and not contents.columns.numbered):
        return False
    for place, column in enumerate(usual):
        differs = column.has_labels != (place in contents.labels)
        if differs and not cells[place].is_in(["O", "_"]).all():
            return False
        if column.name in ("form", "lemma") and place in contents.tags and len(cells) > 1:
            return False
    if "tag" not in names:
        return True
    tag, form = names.index("tag"), names.index("form")
    if contents.tags:
        return tag in contents.tags
    return not _is_far_richer(cells[tag], cells[form])


def main_layer(cells: Sequence[pl.Series], places: Sequence[int]) -> int:
    """Of several columns of labels, the last that is not an inner layer of the one before it."""
    *earlier, last = places
    if earlier and _is_nested(cells[last], cells[earlier[-1]]):
        return main_layer(cells, earlier)
    return last


def _is_nested(inner: pl.Series, outer: pl.Series) -> bool:
    """Whether `inner` marks a few names within the names of `outer`, as in GermEval."""
    if outer.str.contains(r"(?i)^.[-_]NP$").any():  # all names lie within phrases
        return False
    in_inner, in_outer = (~labels.is_in(["O", "o", "_"]) for labels in (inner, outer))
    inside = int((in_inner & in_outer).sum())
    return in_outer.any() and 0.9 * int(in_inner.sum()) <= inside <= in_outer.sum() / 2


def _of_conll(contents: Contents) -> dict[int, str]:
    """CoNLL-U and CoNLL-2009 are known by their ids, and by where their heads stand."""
    cells = contents.cells
    if not contents.columns.numbered or len(cells) < CONLL_WIDTH:
        return {}

    def has_heads(layout: Sequence[str]) -> bool:
        return cells[layout.index("head")].str.contains(r"^(\d+|_)$").sum() > len(cells[0]) / 2

    is_wide = len(cells) >= CONLL_2009_WIDTH
    if is_wide and has_heads(_CONLL_2009) and not cells[6].str.contains(r"^\d+$").all():
        arguments = [f"apred{number}" for number in range(1, len(cells))]
        return dict(zip(contents.places, [*_CONLL_2009, *arguments], strict=False))
    return dict(zip(contents.places, _CONLLU, strict=False)) if has_heads(_CONLLU) else {}


def _of_plain_columns(contents: Contents) -> dict[int, str]:
    cells = contents.cells
    form, *others = contents.rest or [_form_of_few_rows(contents)]
    roles = {0: "id"} if contents.columns.numbered else {}
    roles[form] = "form"
    for place in others:
        if _is_far_richer(cells[place], cells[form]):
            raise contents.ambiguous("words", form, place, "form")
    lemmas = [place for place in others if _start_alike(cells[place], cells[form])]
    if lemmas:
        roles[lemmas[0]] = "lemma"
    if known := [place for place in contents.tags if place != form]:
        coarsest = min(reversed(known), key=lambda place: cells[place].n_unique())
        roles[coarsest] = "tag"
        return roles
    candidates = [place for place in others if place not in roles]
    if len(cells) - len(roles) > 1:  # the only annotation is the one to learn, whatever it is
        candidates = [place for place in candidates if _could_be_tags(cells[place], cells[form])]
    if len(candidates) > 1:
        raise contents.ambiguous("tags", candidates[0], candidates[1], "tag")
    return roles | dict.fromkeys(candidates, "tag")


def _form_of_few_rows(contents: Contents) -> int:
    """For words that all look like something else, such as `5` or `I`."""
    has_id = contents.columns.numbered and 1 in contents.numbers and len(contents.cells) > 2
    return 1 if has_id else 0


def _is_far_richer(cells: pl.Series, other: pl.Series) -> bool:
    return len(cells) >= MANY_ROWS and cells.n_unique() > 3 * other.n_unique()


def _start_alike(cells: pl.Series, forms: pl.Series) -> bool:
    initials, of_forms = (column.str.head(1).str.to_lowercase() for column in (cells, forms))
    return 2 * (initials == of_forms).sum() > len(forms)


def _could_be_tags(cells: pl.Series, forms: pl.Series) -> bool:
    """Not a gazetteer or a flag, which say the same of most tokens."""
    lower = cells.str.to_lowercase()
    if lower.is_in(_NO_ENTRY).sum() >= len(cells) / 4 or set(lower) in _FLAGS:
        return False
    if max(lower.unique_counts()) > max(2 * len(cells) / 3, 2):
        return False
    return len(cells) < MANY_ROWS or 2 < cells.n_unique() < forms.n_unique()
