"""Splits as data sets are shipped: in a column, or in the names of folders or files."""

import os
import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

import polars as pl

from fsel.io.inputs import Input
from fsel.io.records import Records
from fsel.runtime.errors import FselError, InputError
from fsel.spec.options.shared import SPLITS

SPLIT_COLUMNS = ("split", "datasplit", "set", "subset", "partition", "fold")
_SPLIT_OF = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["dev", "devel", "development", "val", "valid", "validation"], "dev"),
    **dict.fromkeys(["test", "testing"], "test"),
    **{"testa": "dev", "testb": "test"},  # of the CoNLL shared tasks
}
_SPLIT_WORD = re.compile(rf"(?<![a-z])({'|'.join(_SPLIT_OF)})(?:set|data)?(?![a-z])", re.I)

Parts = tuple[str, ...]


def split_in_name(name: str) -> str | None:
    """The split that a name such as `news-train` or `valid.csv` stands for."""
    splits = {_SPLIT_OF.get(word.lower()) for word in _SPLIT_WORD.findall(name)}
    return splits.pop() if len(splits) == 1 else None


def are_split_folders(names: set[str]) -> bool:
    """`news-train` and `news-test` are; the classes `web-dev` and `unit-test` are not."""
    rests = {_SPLIT_WORD.sub("", name).lower() for name in names}
    return len(rests) == 1 and all(map(split_in_name, names))


def whole_path(source: Input) -> Parts:
    return tuple(os.path.abspath(source.path).split(os.sep))  # noqa: PTH100, PTH206  # keeps links


def common_start(paths: Iterable[Parts]) -> Parts:
    levels = map(set, zip(*set(paths), strict=False))
    return tuple(names.pop() for names in takewhile(lambda names: len(names) == 1, levels))


def below_common_folder(paths: Sequence[Parts]) -> list[Parts]:
    """Each path without the folders that all of them start with."""
    shared = len(common_start(path[:-1] for path in paths))
    return [path[shared:] for path in paths]


def _splits_in_paths(inputs: list[Input]) -> list[str | None]:
    return [
        next(filter(None, map(split_in_name, reversed(path))), None)
        for path in below_common_folder(list(map(whole_path, inputs)))
    ]


def several_splits(inputs: list[Input]) -> list[str]:
    """The splits that these files or their folders are named for, if there are two or more."""
    named = set(_splits_in_paths(inputs))
    splits = [split for split in SPLITS if split in named]
    return splits if len(splits) > 1 else []


def splits_of_files(inputs: list[Input]) -> list[str] | None:
    """Each file's split, if their names or folders name two or more."""
    if not several_splits(inputs):
        return None
    named = _splits_in_paths(inputs)
    if None in named:
        problem = "the other files are named for their splits, and this one is not."
        advice = "Leave it out, or ingest each split by itself with --split."
        raise InputError(inputs[named.index(None)], None, f"{problem} {advice}")
    return list(filter(None, named))


def check_one_split(inputs: list[Input]) -> None:
    """A model's score on its training files would pass for its score on new ones."""
    if splits := several_splits(inputs):
        raise FselError(
            f"These files are named for several splits ({', '.join(splits)}). "
            "Give only those of the one to score."
        )


def split_column(records: Records, given: str | None, taken: Sequence[str | None]) -> int | None:
    """The place of the column of splits. `taken` are the columns that have other roles."""
    header = records.header
    if given:
        return header.require(given, (), "--split-column")
    others = {header.column([name]) for name in taken if name}
    for name in SPLIT_COLUMNS:
        place = header.column([name])
        if place is not None and place not in others and records.columns[place].dtype == pl.String:
            values = records.columns[place].unique().str.to_lowercase()
            are_splits = values.is_in(list(_SPLIT_OF))
            # Under this name one split is enough, and any other value is then an error.
            if are_splits.any() if name == "split" else are_splits.all():
                return place
    return None


def splits_in_column(records: Records, place: int) -> pl.Series:
    cells = records.text(place)
    splits = cells.replace_strict(
        {cell: split_in_name(cell) for cell in cells.unique()}, return_dtype=pl.String
    )
    if splits.has_nulls():
        records.check(
            splits.is_null(),
            f"{cells.filter(splits.is_null())[0]!r:.40} in {records.header.names[place]!r} is not "
            "train, dev or test. Mend it, or put all rows in one split with --split.",
        )
    return splits
