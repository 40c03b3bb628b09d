"""A saved chunker or tagger on new sentences."""

from collections.abc import Iterator

import polars as pl
import scipy.sparse as sp

from fsel.features import templates, windows
from fsel.features.task import NewInput
from fsel.formats import conll
from fsel.formats.columns.lines import Columns, read_columns
from fsel.formats.columns.tokens import name_columns, tokens_of
from fsel.formats.untagged import token_lines
from fsel.io.line_counts import LineCounts
from fsel.linguistics import chunks
from fsel.models.file import Model
from fsel.runtime.errors import InputError
from fsel.spec.dataset import Dataset
from fsel.spec.recipes import FileColumn, SequenceRecipe


def tag_files(model: Model[SequenceRecipe], new: NewInput) -> pl.DataFrame:
    """One row per line of the input: its token's `name` and `label`, and the `line` with it added."""
    frames = []
    for columns, tokens in read_tokens(model, new):
        labels = labels_of(model, tokens)
        tagged = tokens.select("line", "sentence", name="form", label=labels)
        lines = pl.select(line=pl.int_range(1, len(columns.lines) + 1))
        lines = lines.join(tagged, "line", "left", maintain_order="left")
        extended = columns.lines_with("predicted", labels)
        frames.append(lines.select("sentence", "name", "label", line=extended))
        frames.append(pl.DataFrame({"line": [""]}))
    return pl.concat(frames[:-1], how="diagonal")


def featurise(model: Model[SequenceRecipe], new: NewInput) -> Dataset:
    """The tokens of the first input."""
    _, tokens = next(read_tokens(model, new))
    features = pl.DataFrame({"name": model.names}, {"name": pl.String})
    return Dataset(cells_of(model, tokens), tokens.select(name="form"), features, model.recipe)


def read_tokens(
    model: Model[SequenceRecipe], new: NewInput, labelled: bool = False
) -> Iterator[tuple[Columns, pl.DataFrame]]:
    """Each input with its tokens. If they are `labelled`, trees give their NPs, as in an ingest."""
    recipe = model.recipe
    usual = [recipe.layout or []] if labelled else [recipe.layout or [], _unlabelled(recipe)]
    wanted = [*recipe.needs, recipe.learned]
    for source, layout in token_lines(new.inputs, new.encoding, new.layout, "chunk" in wanted):
        columns = read_columns(source, LineCounts(), layout)
        tokens = tokens_of(columns, name_columns(columns, *usual))
        if conll.has_trees(tokens) and (labelled or {"chunk", "head"} & set(recipe.needs)):
            tokens = conll.with_nps(columns, tokens)
            tokens = conll.without_empty_nodes(tokens) if labelled else tokens
        if len(tokens) and (missing := _missing(recipe, tokens)):
            problem = f"the model needs each token's {min(missing)}, in a column. See --columns."
            raise InputError(source, None, problem)
        yield columns, tokens


def _unlabelled(recipe: SequenceRecipe) -> list[FileColumn]:
    """The columns of the corpus's files, without the answers."""
    return [
        column
        for column in recipe.layout or []
        if column.name in recipe.needs or not (column.has_labels or column.name == recipe.learned)
    ]


def _missing(recipe: SequenceRecipe, tokens: pl.DataFrame) -> set[str]:
    # A few lines of a Szeged file may show no sign of their tag set; the tags alone then serve.
    missing = set(recipe.needs) - {*tokens.columns, "kr", "feats"}
    if "misc" in tokens:  # and a few lines of CoNLL-U may not have each key
        missing &= {"tag", "lemma", "chunk", *(column.name for column in recipe.layout or [])}
    if "tag" in recipe.needs and "tag" in tokens and tokens["tag"].null_count() == len(tokens):
        missing.add("tag")
    return missing


def cells_of(model: Model[SequenceRecipe], tokens: pl.DataFrame) -> sp.csr_array:
    """The model's features of new tokens, but for the history."""
    parsed = templates.parse(model.recipe.templates, model.recipe.needs)
    parsed = [each for each in parsed if "label" not in each.attributes]
    return windows.build(tokens, parsed, known=pl.Series(model.names, dtype=pl.String))[0]


def labels_of(model: Model[SequenceRecipe], tokens: pl.DataFrame) -> pl.Series:
    if not len(tokens):
        return pl.Series([], dtype=pl.String)
    starts = chunks.sentence_starts(tokens["sentence"].to_numpy())
    codes = model.classifier.decode(cells_of(model, tokens), starts)
    if not model.recipe.has_chunks:
        return pl.Series(model.classes).gather(codes)
    labels = chunks.ChunkLabels(model.classes, merge_np_kinds=bool(model.recipe.merge_np_kinds))
    found, letters = labels.chunks(codes, starts), str(model.recipe.letters)
    return chunks.labelled(found, labels.kinds, len(codes), letters, model.recipe.joiner)
