"""The parameters of the commands that read a user's own labelled rows."""

from collections.abc import Collection
from typing import Any

from fsel.spec.options.base import Listed, Options, option
from fsel.spec.options.shared import Encoded, OneSplit, stored_as


class LabelColumn(Options):
    label: str | None = option(
        "The column of labels. By default one with a name such as label or class.",
        default=None,
        metavar="COLUMN",
    )


class TextColumn(Options):
    text: str | None = option(
        "The column of texts. By default one with a name such as text or review.",
        default=None,
        metavar="COLUMN",
    )


class LabelledRows(LabelColumn, OneSplit, Encoded):
    group: str | None = option(
        "A column such as the author. Rows that are equal in it are held out together.",
        default=None,
        metavar="COLUMN",
    )
    any_of: str | None = option(
        "The separator between the labels of one row, such as `;`.", default=None, metavar="MARK"
    )


class DocumentsOptions(TextColumn, LabelledRows):
    name: str = stored_as("documents")


class TableOptions(LabelledRows):
    name: str = stored_as("table")
    categorical: Listed[str] = option(
        "Columns whose numbers are codes, and not measurements.", default=()
    )
    ignore: Listed[str] = option("Columns to leave out.", default=())


class SvmlightOptions(OneSplit):
    name: str = stored_as("svmlight")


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
