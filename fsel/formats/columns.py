"""Files of one token a line: CoNLL-2000, CoNLL-2009, CoNLL-U (Plus too) and HunTag's columns."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from fsel.io.cells import unquote
from fsel.io.inputs import Input
from fsel.io.line_counts import LineCounts
from fsel.io.names import header_key
from fsel.linguistics import chunks
from fsel.linguistics.tagsets import are_tags
from fsel.runtime.errors import FselError, InputError

ROLES = ("id", "form", "lemma", "tag", "xpos", "feats", "head", "relation", "chunk")
_NAMES = {role: role for role in ROLES} | {
    "word": "form", "token": "form", "string": "form", "stem": "lemma", "pos": "tag", "upos": "tag",
    "postag": "tag", "upostag": "tag", "kr": "tag", "msd": "tag", "xpostag": "xpos", "feat": "feats",
    "deprel": "relation", "label": "chunk", "gold": "chunk", "np": "chunk", "npbio": "chunk",
}  # fmt: skip
TRUE_COLUMNS = ("gold", "true", "truth", "actual", "reference", "expected", "ytrue", "truelabel",
                "goldlabel", "label", "chunk", "target", "class")  # fmt: skip
PREDICTED_COLUMNS = ("predicted", "prediction", "pred", "guess", "ypred", "predictedlabel")
_TEN = ("id", "form", "lemma", "tag", "xpos", "feats", "head", "relation", "_", "_")
_FOURTEEN = ("id", "form", "lemma", "_", "tag", "_", "feats", "_", "head", "_", "relation")
_SAMPLE = 5000
MAX_WIDTH = 1000  # columns


@dataclass(frozen=True)
class Columns:
    source: Input
    lines: pl.Series  # every line of the file
    separator: str
    cells: pl.DataFrame  # `line` (from 1), `sentence` (from 0), and the cells as "0", "1", ...
    names: list[str] | None  # from a header
    header: int | None  # its line, if it is a row of names

    @property
    def width(self) -> int:
        return self.cells.width - 2

    def column(self, place: int) -> pl.Series:
        return self.cells[str(place % self.width)]

    def check(self, bad: pl.Series, problem: str, shown: pl.Series) -> None:
        """Raise at the first row where `bad` holds."""
        if bad.any():
            row = bad.fill_null(False).arg_true()[0]
            raise InputError(self.source, self.cells["line"][row], f"{shown[row]!r:.40} {problem}")

    def check_labels(self, labels: pl.Series, advice: str = "") -> None:
        wrong = [label for label in labels.drop_nulls().unique() if not chunks.parse(label)]
        self.check(
            labels.is_in(wrong), f"is not a chunk label such as B-NP, 1-NP or O.{advice}", labels
        )

    def tokens(self, given: Sequence[str] = ()) -> pl.DataFrame:
        """The cells under their roles: those `given`, the header's, or what the cells suggest."""
        roles = list(given) or self._named_roles() or self._usual_roles()
        if given and (
            len(roles) != self.width or "form" not in roles or set(roles) - {*ROLES, "_"}
        ):
            raise FselError(
                f"{self.source} has {self.width} columns. --columns names each, with form among "
                f"them, from: {', '.join(ROLES)}, or _ to skip one."
            )
        picked = {role: self.column(roles.index(role)) for role in ROLES if role in roles}
        tokens = self.cells.select("line", "sentence", **picked)
        if "id" in tokens:
            blank = pl.exclude("line", "sentence", "form", "id").replace("_", None)
            tokens = tokens.with_columns(blank)
        if "xpos" in tokens:
            tags = [role for role in ("tag", "xpos") if role in tokens]
            tokens = tokens.with_columns(tag=pl.coalesce(tags)).drop("xpos")
        if "chunk" in tokens:
            self.check_labels(tokens["chunk"])
        return tokens

    def _named_roles(self) -> list[str] | None:
        if not self.names:
            return None
        roles = [_NAMES.get(header_key(name.rpartition(":")[2]), "_") for name in self.names]
        roles = [
            role if role not in roles[n + 1 :] or role != "chunk" else "_"
            for n, role in enumerate(roles)
        ]
        roles = [role if role not in roles[:n] else "_" for n, role in enumerate(roles)]
        if "chunk" not in roles and roles[-1] == "_" and are_labels(self.column(-1)):
            roles[-1] = "chunk"
        if (
            "chunk" in roles
            and "tag" not in roles
            and not are_labels(self.column(roles.index("chunk")))
        ):
            roles[roles.index("chunk")] = "tag"
        return roles if "form" in roles else None

    def _usual_roles(self) -> list[str]:
        width = self.width
        while width > 1 and are_labels(self.column(width - 1)):
            width -= 1
        labels = ["_"] * (self.width - width - 1) + ["chunk"] * (width < self.width)
        if width >= 8 and self.column(0).str.contains(r"^\d+$").all():
            return [*[*(_FOURTEEN if width >= 13 else _TEN), *"_" * width][:width], *labels]
        roles = ["form", *"_" * (width - 1)]
        if width > 1:
            tag = self._tag_column(width)
            roles[1], roles[tag] = "lemma" if tag > 1 else "_", "tag"
        return roles + labels

    def _tag_column(self, width: int) -> int:
        """The column with the fewest values, but not just one; of a known tag set, if any is."""
        known = [c for c in range(width) if are_tags(self.column(c).head(_SAMPLE))]
        if known == [0] and len(self.cells) > 1:
            problem = "the first column holds tags, not words. Add a header, such as: tag form."
            raise InputError(self.source, self.cells["line"][0], problem)
        candidates = [c for c in known if c] or range(1, width)
        values = {c: self.column(c).n_unique() for c in reversed(candidates)}
        return min(values, key=lambda c: (values[c] == 1 and len(self.cells) > 4, values[c]))


def read_columns(source: Input, line_counts: LineCounts, lines: list[str] | None = None) -> Columns:
    """Cut the lines into cells, and drop what is not a token."""
    every = pl.Series("text", source.lines() if lines is None else lines, pl.String)
    sample = [line.strip(" \t") for line in every[:_SAMPLE] if line.strip()]
    separator = _separator([line for line in sample if not line.startswith("# ")] or sample)
    firsts = [line.partition("\t")[0] for line in sample]
    quoted = '""""' in firsts or all(unquote(cell) != cell for cell in firsts)
    frame = every.to_frame().with_columns(
        line=pl.int_range(1, pl.len() + 1), cells=_split(every, separator, quoted)
    )
    first = pl.col.cells.list.first()
    numbered = sum(bool(re.match(r"\d+([-.]\d+)?\t", line)) for line in sample) > len(sample) / 3
    numbered &= any(line.count("\t") >= 7 or line.startswith("# global.") for line in sample[:200])
    frame = frame.with_columns(
        why=pl.when(first.is_null() | (pl.col.cells.list.join("") == ""))
        .then(pl.lit("empty"))
        .when(first.is_in(["-DOCSTART-", "-X-"]))
        .then(pl.lit("document mark"))
        .when(
            pl.col.text.str.starts_with("#")
            & (numbered | ~pl.col.text.str.contains("\t") & (separator == "\t"))
            & ((pl.col.text != "#") | any("\t" in line for line in sample))
        )
        .then(pl.lit("comment"))
        .when(first.str.contains(r"^\d+[-.]\d+$") & numbered)
        .then(pl.lit("multiword token or empty node"))
    )
    is_break = pl.col.why.is_in(["empty", "document mark"]).fill_null(False)
    rows = frame.with_columns(sentence=is_break.cum_sum()).filter(pl.col.why.is_null())
    for why, lines_dropped in frame["why"].drop_nulls().value_counts().iter_rows():
        line_counts.drop(why, lines_dropped)
    declared = next((x for x in sample[:5] if re.match(r"#\s*global\.columns\s*=", x)), None)
    names, header = declared.partition("=")[2].split() if declared else None, None
    for place, (line, cells) in enumerate(rows.head(5).select("line", "cells").iter_rows()):
        if _is_header(cells):
            names, header, rows = cells, line, rows[place + 1 :]
            line_counts.drop("title or header", place + 1)
            break
    widths = rows["cells"].list.len()
    width = len(names) if names else max(widths.mode(), default=1)
    if width > MAX_WIDTH:
        problem = f"over the limit of {MAX_WIDTH} columns. Write one token a line."
        raise InputError(source, header or next(iter(rows["line"]), None), problem)
    if (widths != width).any():
        row = rows.filter(widths != width).row(0, named=True)
        problem = f"{len(row['cells'])} columns where the other lines have {width}."
        raise InputError(source, row["line"], problem)
    line_counts.kept += len(rows)
    cells = (pl.col.cells.list.get(place).alias(str(place)) for place in range(width))
    table = rows.select("line", pl.col.sentence.rle_id().cast(pl.Int32), *cells)
    columns = Columns(source, every, separator, table, names, header)
    columns.check(columns.column(0) == "", "is an empty first column.", columns.column(0))
    return columns


def _is_header(cells: list[str]) -> bool:
    keys = {header_key(unquote(cell.strip())) for cell in cells}
    roles = {_NAMES[key] for key in keys if key in _NAMES}
    scored = not keys.isdisjoint(TRUE_COLUMNS) and not keys.isdisjoint(PREDICTED_COLUMNS)
    return scored or ("form" in roles and len(roles) > 1)


def _separator(lines: list[str]) -> str:
    for line in lines[:5]:
        if mark := next((mark for mark in "\t;," if _is_header(line.split(mark))), None):
            return mark
    lines = lines[len(lines) > 2 :]  # the first may be a title

    def share(mark: str) -> float:
        return sum(mark in line for line in lines) / max(len(lines), 1)

    if share("\t") > 0.5 or share(" ") > 0.5 >= max(share(";"), share(",")):
        return "\t" if share("\t") >= share(" ") or share("\t") > 0.9 else " "
    return next((mark for mark in ";," if share(mark) > 0.9), " " if share(" ") > 0.5 else "\t")


def _split(lines: pl.Series, separator: str, quoted: bool) -> pl.Series:
    if separator == " ":
        return lines.str.extract_all(r"[^ \t]+")
    if separator == "\t" and not quoted:
        trimmed = lines.str.strip_chars_end(" \t").str.strip_chars_start(" ")
        if trimmed.str.contains_any([" \t", "\t "]).any():
            trimmed = trimmed.str.replace_all(r" +\t *|\t +", "\t")
        return trimmed.str.split("\t")
    rows = (
        next(csv.reader([line.rstrip(f" {separator}")], delimiter=separator), []) for line in lines
    )
    return pl.Series([[cell.strip() for cell in row] for row in rows], dtype=pl.List(pl.String))


def are_labels(column: pl.Series) -> bool:
    """Most, not all: a slip among chunk labels must be reported, not turn them into tags."""
    counts = column.head(_SAMPLE).value_counts()
    return sum(n for label, n in counts.iter_rows() if chunks.parse(label)) > 0.6 * min(
        len(column), _SAMPLE
    )
