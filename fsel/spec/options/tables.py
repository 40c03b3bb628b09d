"""The parameters of the commands that read a user's own labelled rows."""

from collections.abc import Collection
from typing import Any

from fsel.spec.options.base import Listed, Options, option
from fsel.spec.options.layout import LayoutOptions
from fsel.spec.options.shared import Encoded, SplitFiles, stored_as


class LabelColumn(Options):
    label: str | None = option(
        "The column of labels. By default one with a name such as label or class.",
        default=None,
        metavar="COLUMN",
    )


class TextColumn(Options):
    text: Listed[str] = option(
        "The column of texts. By default one with a name such as text or review. Several are "
        "joined, with an empty line between them.",
        default=(),
        many=True,
        metavar="COLUMN",
    )


class GroupColumn(Options):
    group: str | None = option(
        "A column such as the author. Rows that are equal in it are held out together.",
        default=None,
        metavar="COLUMN",
    )


class TimeColumn(Options):
    time: str | None = option(
        "A column of dates or numbers that orders the rows. Each fold then trains only on rows "
        "that are earlier than those it is scored on. The column is not a feature.",
        default=None,
        metavar="COLUMN",
    )
    dates: str | None = option(
        "The order in a column of dates that does not show it, as with 01/02/2024.",
        default=None,
        choices=("day-first", "month-first"),
    )


class LabelValues(Options):
    """How the cells of a column become labels."""

    any_of: str | None = option(
        "The separator between the labels of one row, such as `;`.", default=None, metavar="MARK"
    )
    bins: int | None = option(
        "Cut a measured label, such as a price, into this many classes with about equally many "
        "training rows.",
        default=None,
        least=2,
        most=1000,
        metavar="N",
    )
    cuts: Listed[float] = option(
        "Cut a measured label into classes at these values. Each starts a class.", default=()
    )
    as_classes: bool = option(
        "Take each label for one class, even if it looks like a measurement or a list.",
        default=False,
    )
    missing_labels: str = option(
        "What to do with a row whose label is ?, NA or the like: refuse the file, drop the row, or "
        "keep that label as a class. An empty label cannot be kept.",
        default="refuse",
        choices=("refuse", "drop", "keep"),
    )
    merge_spellings: bool | None = option(
        "Whether labels such as Polish and polish, or 250 and 250.0, are one. By default they are.",
        default=None,
        negatable=True,
    )


class LabelledFiles(TimeColumn, LabelValues, SplitFiles):
    labels: Listed[str] = option(
        "A file that holds the labels: one a line, or each after the name of its file or row. It "
        "may be a name or a pattern, such as '*.labels', within the folder or archive that is read.",
        default=(),
        many=True,
        convert=str,
        metavar="FILE",
    )


class LabelledRows(LabelColumn, GroupColumn, LabelledFiles, LayoutOptions, Encoded):
    split_column: str | None = option(
        "The column that says train, dev or test. By default one called split, set or the like.",
        default=None,
        metavar="COLUMN",
    )


class DocumentsOptions(TextColumn, LabelledRows):
    name: str = stored_as("documents")
    pattern: str | None = option(
        "Take further columns from the files' names, as in '{year}-{author}*.txt'.", default=None
    )


class DocumentRoles(GroupColumn, TimeColumn, LabelValues):
    """For a dataset of stored documents: other columns for the labels, groups and times."""

    label: str | None = option(
        "Take the labels from this column of the documents.", default=None, metavar="COLUMN"
    )


class TableOptions(LabelledRows):
    name: str = stored_as("table")
    label: str | None = option(
        "The column of labels. By default one with a name such as label or class, or else the last "
        "column that has no other role.",
        default=None,
        metavar="COLUMN",
    )
    merge_spellings: bool | None = option(
        "Whether values such as Polish and polish, or 250 and 250.0, are one. By default labels "
        "are, and the categories in other columns are not.",
        default=None,
        negatable=True,
    )
    categorical: Listed[str] = option(
        "Columns whose numbers or dates are codes, and not measurements.", default=()
    )
    numeric: Listed[str] = option(
        "Columns of measurements to keep, though they look like the rows' numbers or ids.",
        default=(),
    )
    ignore: Listed[str] = option("Columns to leave out.", default=())
    decimal: str | None = option(
        "The decimal mark of a column that does not show it, as with 1,200.",
        default=None,
        choices=("point", "comma"),
    )


class SvmlightOptions(LabelledFiles):
    name: str = stored_as("svmlight")
    time: str | None = option(
        "What orders the rows: qid, which then is no group, or a column of the table in --labels. "
        "Each fold then trains only on rows that are earlier than those it is scored on.",
        default=None,
        metavar="COLUMN",
    )


class MatrixOptions(Options):
    x: Any = option(
        "A SciPy sparse matrix or a NumPy array, with a row per instance.", kw_only=False
    )
    labels: Collection[Any] = option(
        "Each row's label; or, for multi-label data, its list of labels.", kw_only=False
    )
    name: str = stored_as("matrix")
    feature_names: Collection[str] | None = option(
        "The columns' names. By default their numbers from 1, as in svmlight files.", default=None
    )
    instance_names: Collection[str] | None = option(
        "The rows' names. By default their numbers from 1.", default=None
    )
    groups: Collection[Any] | None = option(
        "Each row's group. The rows of a group are held out together.", default=None
    )
    splits: Collection[str] | None = option("Each row's split: train, dev or test.", default=None)
    times: Collection[Any] | None = option(
        "Each row's date, or a number that orders it. Each fold then trains only on rows that are "
        "earlier than those it is scored on.",
        default=None,
    )
