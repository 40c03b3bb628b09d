"""A file's cells as rows of the `tokens` table."""

from collections.abc import Sequence
from functools import reduce
from operator import and_

import polars as pl

from fsel.formats.columns.lines import Columns
from fsel.formats.columns.names import own_name, role_of, stored_names
from fsel.formats.columns.roles import Contents, fits, guessed_names, main_layer
from fsel.linguistics.tagsets import with_morphology
from fsel.runtime.errors import InputError
from fsel.runtime.progress import log
from fsel.spec.options.layout import SKIPPED
from fsel.spec.recipes import FileColumn

MAX_MISC_KEYS = 50  # that become columns; `misc` keeps them all
BLANK_TOKEN = " "


def name_columns(columns: Columns, *usual: Sequence[FileColumn]) -> list[FileColumn]:
    """As the header or --columns says; or as one of the `usual` files has them; or by a guess."""
    contents, source, written = Contents(columns), columns.source, columns.header.names
    has_labels = [place in contents.labels for place in contents.places]
    if written:
        names = stored_names(written, has_labels)
        for given, name in zip(written, names, strict=True):
            if given and name not in (given.lower(), role_of(given)):
                log.info("%s: the column %r is stored as %r.", source, given, name)
        if "form" not in names and columns.header.line:
            names = _announced(columns, _with_guessed_roles(names, guessed_names(contents)))
    elif known := next((layout for layout in usual if fits(contents, layout)), None):
        return list(known)
    else:
        names = _announced(columns, guessed_names(contents))
    if "form" not in names:
        problem = "no column is named form. Name the column of words so, with --columns."
        raise InputError(source, columns.header.line, problem)
    return [FileColumn(name=x, has_labels=has) for x, has in zip(names, has_labels, strict=True)]


def _with_guessed_roles(names: list[str], guessed: list[str]) -> list[str]:
    """For a header in other words. Its roles stand, and so do its names for all other columns."""
    wanted = {"id", "form", "lemma", "tag"} - set(names)
    return [
        guess if guess in wanted and not role_of(name) else name
        for name, guess in zip(names, guessed, strict=True)
    ]


def _announced(columns: Columns, names: list[str]) -> list[str]:
    if len(names) > 1 and "form" in names:
        shown = ",".join(names if len(names) <= 15 else [*names[:14], "..."])
        log.info("%s is read as --columns %s.", columns.source, shown)
    return names


def tokens_of(columns: Columns, layout: Sequence[FileColumn]) -> pl.DataFrame:
    """Each token's `line`, `sentence` and cells. An empty cell is null."""
    cells = {x.name: cells for x, cells in zip(layout, columns.cells, strict=True)}
    cells.pop(SKIPPED, None)
    _check_filled(columns, cells)
    sentences = _sentences(columns, cells.get("sentence"), cells.get("id"))
    if "sentence" in cells:  # fsel numbers the sentences itself
        cells[own_name("sentence", cells)] = cells.pop("sentence")
    if blank := (cells["form"] == "").sum():
        log.info("%s: blank tokens are kept as a space (%d in all).", columns.source, blank)
        cells["form"] = cells["form"].replace("", BLANK_TOKEN)
    tokens = pl.DataFrame({"line": columns.rows["line"], "sentence": sentences, **cells})
    annotations = pl.exclude("line", "sentence", "form", "id")
    is_given = ~annotations.is_in(["", "_"] if "id" in cells else [""])
    tokens = tokens.with_columns(pl.when(is_given).then(annotations))
    if "xpos" in tokens:
        tokens = tokens.with_columns(tag=pl.coalesce(x for x in ("tag", "xpos") if x in tokens))
    if "chunk" not in tokens and (layer := _layer_to_learn(columns, layout, cells)):
        tokens = tokens.with_columns(chunk=tokens[layer])
    if "chunk" in tokens:
        columns.check_labels(tokens["chunk"], "If its column has none, name it with --columns.")
    return with_morphology(_with_misc(tokens) if "misc" in tokens else tokens)


def _layer_to_learn(
    columns: Columns, layout: Sequence[FileColumn], cells: dict[str, pl.Series]
) -> str | None:
    """Of the columns that have names of their own and a label for each token, the main one."""
    layers = [x.name for x in layout if x.has_labels and x.name in cells.keys() - {"form"}]
    layers = [name for name in layers if (cells[name] != "").all()]
    if len(layers) < 2:
        return next(iter(layers), None)
    place = main_layer([cells[name] for name in layers], range(len(layers)))
    main = "ner" if "ner" in layers else layers[place]
    note = "%s: %r is also stored as chunk. To learn other labels, give `features` a --label."
    log.info(note, columns.source, main)
    return main


def _check_filled(columns: Columns, cells: dict[str, pl.Series]) -> None:
    """A token has its tag and its label, if any has. A blank one needs only one of the two."""
    is_blank = cells["form"] == ""
    if len(is_blank) and is_blank.all():
        raise InputError(columns.source, None, "the column of words is empty. Check --columns.")
    empty = {role: cells[role] == "" for role in ("tag", "chunk") if role in cells}
    for role, lacks in empty.items():
        if lacks.any() and not lacks.all():
            lacks_all = reduce(and_, empty.values())
            columns.check((lacks & ~is_blank) | lacks_all, f"has no {role}.", cells["form"])


def _sentences(columns: Columns, named: pl.Series | None, ids: pl.Series | None) -> pl.Series:
    """Empty lines end sentences, and so does a new value in the column `sentence`."""
    sentences = columns.rows["sentence"]
    if named is not None:
        named = named.replace("", None).forward_fill()
        sentences = pl.DataFrame([sentences, named]).to_struct().rle_id().cast(pl.Int32)
    if ids is not None and columns.numbered:
        restarts = (ids.cast(pl.Int64, strict=False).diff() <= 0) & (sentences.diff() == 0)
        columns.check(restarts, "is not the next id. Is an empty line missing?", ids)
    return sentences


def _with_misc(tokens: pl.DataFrame) -> pl.DataFrame:
    """A column for each key of CoNLL-U's `key=value|key=value`."""
    pairs = tokens["misc"].drop_nulls().unique().str.split("|").explode()
    keys = pairs.str.extract(r"^([^=]+)=").drop_nulls().alias("key").value_counts()
    commonest = keys.sort("count", "key", descending=[True, False])["key"].head(MAX_MISC_KEYS)
    found: dict[str, pl.Expr] = {}
    for key in sorted(commonest):
        pattern = rf"(?:^|\|){pl.escape_regex(key)}=([^|]*)"
        found[own_name(key, {*tokens.columns, *found})] = pl.col.misc.str.extract(pattern)
    return tokens.with_columns(**found)
