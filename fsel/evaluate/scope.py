"""The user's say in a selection: which columns may be in, which must, and what k counts."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from fsel.io.name_lists import listed
from fsel.runtime.errors import FselError
from fsel.select.base import NO_COLUMNS
from fsel.spec.options.learning import ATTRIBUTE, Steering


@dataclass(frozen=True)
class Scope:
    """Columns are given by their rising ids. The default leaves everything to the method."""

    only: np.ndarray | None = None
    kept: np.ndarray = field(default_factory=lambda: NO_COLUMNS)
    excluded: np.ndarray = field(default_factory=lambda: NO_COLUMNS)
    attributes: np.ndarray | None = None  # if k counts them: each column's, numbered in name order
    # The names that each flag gave. Their files may be pipes, so they are read once.
    lists: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def of(cls, features: pl.DataFrame, options: Steering) -> Scope:
        by_attribute = options.by == ATTRIBUTE
        if by_attribute and "attribute" not in features:
            raise FselError(
                "--by attribute needs features that belong to table columns, templates or "
                "diagnostic words, and this dataset records none. A text's n-grams have none; a "
                "part-of-speech, chunk or tag dataset of an earlier release must be built again."
            )
        given = {
            "--features": options.features,
            "--keep": options.keep,
            "--exclude": options.exclude,
        }
        lists = {flag: listed(names) for flag, names in given.items() if names is not None}
        only, kept, excluded = (
            _columns(features, lists.get(flag), flag, by_attribute) for flag in given
        )
        if len(both := np.intersect1d(kept, excluded)):
            raise FselError(f"--keep and --exclude both name {features['name'][int(both[0])]!r}.")
        attributes = None
        if by_attribute:
            attributes = (attribute_names(features).rank("dense") - 1).to_numpy().astype(np.intp)
        scope = cls(None if options.features is None else only, kept, excluded, attributes, lists)
        if not scope.most(len(features)):
            raise FselError("The lists leave no feature to use.")
        return scope

    def candidates(self, frequent: np.ndarray | None, width: int) -> np.ndarray | None:
        """None for all. `frequent` pass the count cut-off, which a listed column need not."""
        columns = frequent if self.only is None else self.only
        if len(self.excluded):
            columns = np.setdiff1d(np.arange(width) if columns is None else columns, self.excluded)
        return np.union1d(columns, self.kept) if columns is not None and len(self.kept) else columns

    def count(self, columns: np.ndarray | None, width: int) -> int:
        """How many features these are; or how many attributes, if k counts those."""
        if self.attributes is None:
            return width if columns is None else len(columns)
        own = self.attributes if columns is None else self.attributes[columns]
        return int(np.count_nonzero(np.bincount(own)))

    def most(self, width: int) -> int:
        """The largest k."""
        return self.count(self.candidates(None, width), width)


def attribute_names(features: pl.DataFrame) -> pl.Series:
    """Each feature's attribute. One that has none is an attribute by itself."""
    return features["attribute"].fill_null(features["name"])


def _columns(
    features: pl.DataFrame, names: list[str] | None, flag: str, by_attribute: bool
) -> np.ndarray:
    """An attribute's name stands for all its features, unless a feature has that very name."""
    if names is None:
        return NO_COLUMNS
    wanted = pl.Series(names, dtype=pl.String)
    spellings = [] if by_attribute else [features["name"]]
    spellings += [attribute_names(features)] if "attribute" in features else []
    found = np.zeros(len(features), bool)
    for _ in range(2):
        for own in spellings:
            found |= (named := own.is_in(wanted.implode())).to_numpy()
            wanted = wanted.filter(~wanted.is_in(own.filter(named).implode()))
        # What is still unknown may have spaces or quotes around it, as spreadsheets and R write.
        wanted = (
            wanted.str.strip_chars().str.replace('^"(.+)"$', "$1").replace("", None).drop_nulls()
        )
        if wanted.is_empty():
            break
    if len(wanted):
        kind = "attribute" if by_attribute else "feature"
        others = f" and {len(wanted) - 1:,} more" if len(wanted) > 1 else ""
        raise FselError(
            f"{flag} names {wanted[0]!r}{others}, but the dataset has no such {kind}. "
            "`fsel select` lists names."
        )
    return np.flatnonzero(found)
