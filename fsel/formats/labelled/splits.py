"""Splits as data sets are shipped: in a column, or in the names of folders or files."""

import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import takewhile

import polars as pl

from fsel.io.inputs import Input
from fsel.io.names import header_key
from fsel.io.records import Records
from fsel.runtime.errors import InputError
from fsel.runtime.progress import log
from fsel.spec.options.shared import SPLITS
from fsel.spec.results.ingested import InSplits

SPLIT_COLUMNS = ("split", "datasplit", "set", "subset", "partition", "fold")
_SPLIT_OF = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["dev", "devel", "development", "val", "valid", "validation"], "dev"),
    **dict.fromkeys(["test", "testing"], "test"),
    **{"testa": "dev", "testb": "test"},  # of the CoNLL shared tasks
}
_LETTER = r"[^\W\d_]"
_SPLIT_WORD = re.compile(rf"(?<!{_LETTER})({'|'.join(_SPLIT_OF)})(?:set|data)?(?!{_LETTER})", re.I)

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


def _names_for_splits(inputs: list[Input]) -> list[str]:
    """For each file, the last part of its path that is named for a split; or the empty string."""
    return [
        next(filter(split_in_name, reversed(path)), "")
        for path in below_common_folder(list(map(whole_path, inputs)))
    ]


def splits_of_files(inputs: list[Input], given: str | None) -> list[str]:
    """Each file's split: the one `given`; or that of its name or folder, if those differ."""
    if given:
        return [given] * len(inputs)
    names = _names_for_splits(inputs)
    named = list(map(split_in_name, names))
    if len(set(named)) == 1 or set(named) == {"train", None}:
        return ["train"] * len(inputs)
    advice = (
        "For splits, ingest each by itself with --split. To pool the files, give --split train."
    )
    if None in named:  # as with `all.csv test.csv`, which may or may not share rows
        split = next(each for each in reversed(SPLITS) if each in named)
        problem = f"{inputs[named.index(split)]} is named for the {split} split, and this for none."
        raise InputError(inputs[named.index(None)], None, f"{problem} {advice}")
    if "train" not in named and not are_split_folders(set(names)):
        problem = f"this and {inputs[named.index('test')]} may be named for splits, or for topics."
        raise InputError(inputs[named.index("dev")], None, f"{problem} {advice}")
    return list(filter(None, named))


def files_by_split(inputs: list[Input], given: str | None) -> dict[str, list[Input]]:
    """The files of each split that there is, those of train first."""
    named = list(zip(inputs, splits_of_files(inputs, given), strict=True))
    found = {split: [each for each, own in named if own == split] for split in SPLITS}
    return {split: own for split, own in found.items() if own}


def in_splits_of(sizes: Mapping[str, int]) -> InSplits:
    """What an ingest says of the splits that it filled."""
    counts = {split: sizes[split] for split in SPLITS if split in sizes}
    if len(counts) == 1:
        return InSplits(split=min(counts))
    listed = ", ".join(f"{count:,} {split}" for split, count in counts.items())
    log.info("The data comes in splits: %s. To pool them, give --split train.", listed)
    return InSplits(split=",".join(counts), splits=counts)


def scored_split(splits: Collection[str]) -> str:
    """The test split, or else the dev split: a model's score on its training rows says little."""
    *others, last = (split for split in SPLITS if split in splits)
    if others:
        log.info("Only the %s split is scored, and not %s.", last, " or ".join(others))
    return last


def split_column(records: Records, given: str | None, taken: Sequence[str | None]) -> int | None:
    """The place of the column of splits. `taken` are the columns that have other roles."""
    header = records.header
    if given:
        return header.require(given, (), "--split-column")
    others = {header.column([name]) for name in taken if name}
    for name in SPLIT_COLUMNS:
        place = header.column([name])
        if place is not None and place not in others and _are_splits(name, records.columns[place]):
            return place
    return None


def _are_splits(name: str, cells: pl.Series) -> bool:
    if cells.dtype != pl.String:
        return False
    are_splits = cells.unique().str.to_lowercase().is_in(list(_SPLIT_OF))
    # Under this name one split is enough, and any other value is then an error.
    return are_splits.any() if name == "split" else are_splits.all() and are_splits.any()


def _splits_in(cells: pl.Series) -> pl.Series:
    named = {cell: split_in_name(cell) for cell in cells.drop_nulls().unique()}
    return cells.replace_strict(named, return_dtype=pl.String)


def _no_split(cell: str, name: str) -> str:
    return (
        f"{cell!r:.40} in {name!r} is not train, dev or test. "
        "Mend it, or put all rows in one split with --split."
    )


def splits_in_column(records: Records, place: int) -> pl.Series:
    cells = records.text(place)
    splits = _splits_in(cells)
    if splits.has_nulls():
        problem = _no_split(cells.filter(splits.is_null())[0], records.header.names[place])
        records.check(splits.is_null(), problem)
    return splits


def splits_of_tokens(tokens: pl.DataFrame, source: Input) -> pl.Series | None:
    """Each token's split, if a column has them. It is enough that one token of a sentence does."""
    columns = {header_key(x.removesuffix("_1")): tokens[x] for x in tokens.columns}  # as stored
    name = next((x for x in SPLIT_COLUMNS if x in columns and _are_splits(x, columns[x])), None)
    if name is None:
        return None
    cells = columns[name]
    found = pl.DataFrame({"sentence": tokens["sentence"], "split": _splits_in(cells)})
    if len(others := cells.filter(found["split"].is_null()).drop_nulls()):
        raise InputError(source, None, _no_split(others[0], name))
    given = pl.col.split.drop_nulls()
    if len(unclear := tokens.filter(found.select(given.n_unique().over("sentence"))[:, 0] != 1)):
        words = unclear.filter(pl.col.sentence == pl.col.sentence.first())["form"].str.join(" ")[0]
        problem = f"the column {name!r} puts the sentence {words!r:.60} in no split, or in several."
        raise InputError(source, None, f"{problem} Mend it, or give --split.")
    return found.select(given.first().over("sentence")).to_series()
