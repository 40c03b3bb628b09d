"""Documents that are files: their folders give the classes and splits, and their names columns."""

import re
import shlex
from collections import defaultdict
from dataclasses import replace
from pathlib import PurePosixPath

import polars as pl

from fsel.formats.file_names import columns_in_names
from fsel.formats.labelled import label_files
from fsel.formats.labelled.rows import Shipped, in_splits
from fsel.formats.labelled.splits import (
    Parts,
    are_split_folders,
    below_common_folder,
    common_start,
    split_in_name,
    whole_path,
)
from fsel.io.inputs import Input
from fsel.io.line_counts import LineCounts
from fsel.io.names import Header, header_key
from fsel.io.paths import is_readme, some_of, without_readmes
from fsel.io.records import Records
from fsel.runtime.errors import FselError, InputError
from fsel.runtime.progress import log, progress
from fsel.spec.options.tables import DocumentsOptions

_PLAIN_README = re.compile(r"\d*(readme|licen[cs]e|copying|changelog)(\.\w+)*")


def read_folders(
    inputs: list[Input], labels: list[Input], options: DocumentsOptions, line_counts: LineCounts
) -> Shipped:
    """A table with a row for each file."""
    inputs = without_readmes(inputs, _readmes(inputs), line_counts)
    if not inputs:
        raise FselError("There are no documents beside the READMEs and licences.")
    if not labels and (kept := [each for each in inputs if _PLAIN_README.fullmatch(each.name)]):
        log.info("Read as documents, since they are in a class's folder: %s.", some_of(kept))
    columns: dict[str, pl.Series] = {}
    label = options.label
    if labels:
        inputs, joined = _listed(inputs, labels, options, line_counts)
        columns, label = joined.columns, joined.label
    if options.pattern:
        columns = columns_in_names(inputs, options.pattern) | columns
    whole = list(map(whole_path, inputs))
    paths = below_common_folder(whole)
    has_labels = bool(label) or "label" in map(header_key, columns)
    level = _split_level(inputs, paths, options.split, has_labels)
    if not has_labels:
        columns["label"] = _classes(inputs, whole, paths, level)
        if columns["label"].n_unique() == 1:
            note = "All files get their folder's label, %r. For others, see --labels and --pattern."
            log.info(note, columns["label"][0])
    records = _as_table(inputs, whole, paths, columns)
    line_counts.kept += len(inputs)
    splits = pl.Series(["train" if level is None else split_in_name(p[level]) for p in paths])
    table = Shipped(records, splits, {}, label or "label", labels_are_folders=not has_labels)
    table = in_splits(table, options)
    files = defaultdict(list)
    for source, split in zip(inputs, table.splits, strict=True):
        files[split].append(source)
    return replace(table, files=dict(files))


def _as_table(
    inputs: list[Input], whole: list[Parts], paths: list[Parts], columns: dict[str, pl.Series]
) -> Records:
    """Each file's name and text, and the other `columns`."""
    texts = []
    with progress("Reading documents", len(inputs)) as advance:
        for each in inputs:
            texts.append(each.text().strip())
            advance(1)
    is_flat = all(len(path) == 1 for path in paths)
    names = ["/".join(path[-2:]) for path in whole] if is_flat else list(map("/".join, paths))
    folder = Input(str(PurePosixPath(*inputs[0].path.parts[: -len(paths[0])])))
    lines = pl.repeat(None, len(inputs), dtype=pl.Int64, eager=True)
    records = Records(Header(folder, ["id", "text"]), [pl.Series(names), pl.Series(texts)], lines)
    others = {f"{x}_1" if header_key(x) == "text" else x: cells for x, cells in columns.items()}
    return records.with_columns(others)


def _readmes(inputs: list[Input]) -> list[Input]:
    """In a class's folder, a file is a document whatever its name. Above those, it need not be."""
    if not any(map(is_readme, inputs)):
        return []
    folders = {each: whole_path(each)[:-1] for each in inputs}
    above = {folder[:end] for folder in set(folders.values()) for end in range(len(folder))}
    top = common_start(folders.values())
    skipped = {
        each
        for each in filter(is_readme, inputs)
        if folders[each] in above and (folders[each] == top or split_in_name(folders[each][-1]))
    }
    rest = [each for each in inputs if each not in skipped]
    names = {folders[each][-1] for each in rest}
    if len({folders[each] for each in rest}) == 1 or are_split_folders(names):  # no classes
        skipped |= {x for x in filter(is_readme, rest) if _PLAIN_README.fullmatch(x.name)}
    elif skipped and rest:  # without these, the files may have more folders in common
        skipped |= set(_readmes(rest))
    return [each for each in inputs if each in skipped]


def _listed(
    inputs: list[Input], labels: list[Input], options: DocumentsOptions, line_counts: LineCounts
) -> tuple[list[Input], label_files.Joined]:
    """The files that have labels. Each is named by any end of its path, with or without suffix."""
    paths, places = list(map(whole_path, inputs)), defaultdict(list)
    for place, (*folders, file) in enumerate(paths):
        for name in {file, PurePosixPath(file).stem}:
            for start in range(len(folders) + 1):
                places["/".join([*folders[start:], name])].append(place)

    def find(name: str) -> list[int]:
        return places.get(name.replace("\\", "/").removeprefix("./"), [])

    columns, listed = label_files.by_name(labels, find, len(inputs), options.label)
    folders_listed = {path[:-1] for path, has in zip(paths, listed, strict=True) if has}
    skipped = [place for place, has in enumerate(listed) if not has]
    for place in skipped if options.missing_labels != "drop" else ():
        if paths[place][:-1] in folders_listed and not is_readme(inputs[place]):
            problem = "--labels does not list it. Label it, or give --missing-labels drop."
            raise InputError(inputs[place], None, problem)
    if skipped:
        log.info("Skipped, as not in --labels: %s.", some_of([inputs[place] for place in skipped]))
        line_counts.drop("no label", len(skipped))
    kept = {name: column.filter(listed) for name, column in columns.items()}
    inputs = [each for each, has in zip(inputs, listed, strict=True) if has]
    return inputs, label_files.Joined(kept, listed)


def _split_level(
    inputs: list[Input], paths: list[Parts], given: str | None, has_labels: bool
) -> int | None:
    """The depth of the folders that are splits: above those of the classes, or below them."""
    for level in range(min(max(map(len, paths)) - 1, 2)):
        names = {path[level] for path in paths if len(path) > level + 1}
        splits = set(filter(None, map(split_in_name, names)))
        if len(splits) < 2:
            if splits - {"train"} and len(names) > 1 and not given and level == 0:
                _refuse_lone_split(paths, has_labels)
            continue
        if not are_split_folders(names):
            if "train" in splits and not given:
                listed = ", ".join(sorted(names)[:6])
                raise FselError(
                    f"Only some of the folders {listed} are named like splits. Give just those; "
                    "or, if they are all classes, give --split train."
                )
            continue
        if level == 0 and not has_labels and all(len(path) <= 2 for path in paths):
            if given:
                return None
            problem = "these folders are splits, with no folders for the classes."
            raise InputError(inputs[0].location, None, f"{problem} Give --labels or --pattern.")
        for source, path in zip(inputs, paths, strict=True):
            if len(path) <= level + 1:
                raise _stray(source, "split", inputs)
        return level
    return None


def _refuse_lone_split(paths: list[Parts], has_labels: bool) -> None:
    """`test/` beside `news/` may be a class, unless the labels come from elsewhere or from below."""
    inner = defaultdict(set)
    for top, *below in (path for path in paths if len(path) > 1):
        inner[top].update(below[:-1][:1])
    named = next(filter(split_in_name, inner))
    own = inner.pop(named)
    if has_labels or (len(own) > 1 and own in inner.values()):
        raise FselError(
            f"The folder {named} is named for a split, and {min(inner)} for none. Ingest each "
            "split by itself with --split; or, if these are no splits, give --split train."
        )


def _classes(
    inputs: list[Input], whole: list[Parts], paths: list[Parts], split_level: int | None
) -> pl.Series:
    """A file's class is the first folder, apart from its split's, at which the files part ways."""
    if split_level is not None:
        paths = [path[:split_level] + path[split_level + 1 :] for path in paths]
    below = below_common_folder(paths)
    if all(len(path) == 1 for path in below):  # all are of one class
        return pl.Series([(paths[0] if len(paths[0]) > 1 else whole[0])[-2]] * len(paths))
    for source, path in zip(inputs, below, strict=True):
        if len(path) == 1:
            raise _stray(source, "class", inputs)
    return pl.Series([path[0] for path in below])


def _stray(source: Input, role: str, inputs: list[Input]) -> InputError:
    """The error for a file that lies beside the folders of the splits or classes."""
    folders = {each.path.parent for each in inputs}
    innermost = sorted(folders - {above for folder in folders for above in folder.parents})
    shown = shlex.join(map(str, innermost[:6])) + (" ..." if innermost[6:] else "")
    advice = f"give just the folders that you want of: {shown}"
    if source.member:
        advice = "unpack the archive, and give just the folders that you want."
    problem = f"it is in no {role}'s folder. If it holds the labels, name it with --labels."
    return InputError(source, None, f"{problem} To leave such files out, {advice}")
