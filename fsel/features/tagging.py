"""A saved chunker or tagger on new sentences."""

from collections.abc import Iterator

import polars as pl
import scipy.sparse as sp

from fsel.features import templates, windows
from fsel.features.task import NewInput
from fsel.formats.columns import Columns, read_columns
from fsel.formats.untagged import token_lines
from fsel.io.line_counts import LineCounts
from fsel.linguistics import chunks
from fsel.linguistics.tagsets import with_morphology
from fsel.models.file import Model
from fsel.runtime.errors import InputError
from fsel.spec.dataset import Dataset
from fsel.spec.recipes import SequenceRecipe


def tag_files(model: Model[SequenceRecipe], new: NewInput) -> pl.DataFrame:
    """One row per line of the input: its token's `name` and `label`, and the `line` with it added."""
    frames = []
    for columns, tokens in read_tokens(model, new):
        tagged = tokens.select("line", "sentence", name="form", label=labels_of(model, tokens))
        lines = columns.lines.to_frame().with_columns(line=pl.int_range(1, pl.len() + 1))
        lines = lines.join(tagged, "line", "left", maintain_order="left")
        added = (
            pl.when(pl.col.line == (columns.header or 0))
            .then(pl.lit("predicted"))
            .otherwise("label")
        )
        extended = (
            pl.col.text.str.strip_chars_end(f" \t{columns.separator}") + columns.separator + added
        )
        frames.append(lines.select("sentence", "name", "label", line=pl.coalesce(extended, "text")))
        frames.append(pl.DataFrame({"line": [""]}))
    return pl.concat(frames[:-1], how="diagonal")


def featurise(model: Model[SequenceRecipe], new: NewInput) -> Dataset:
    """The tokens of the first input."""
    _, tokens = next(read_tokens(model, new))
    features = pl.DataFrame({"name": model.names}, {"name": pl.String})
    return Dataset(cells_of(model, tokens), tokens.select(name="form"), features, model.recipe)


def read_tokens(
    model: Model[SequenceRecipe], new: NewInput
) -> Iterator[tuple[Columns, pl.DataFrame]]:
    roles, labelled_by = new.layout.columns, str(model.recipe.sequence)
    for source in token_lines(new.inputs, new.encoding, labelled_by, bool(roles)):
        columns = read_columns(source, LineCounts())
        tokens = with_morphology(columns.tokens(roles))
        # A few lines of a Szeged file may show no sign of their tag set; the tags alone then serve.
        missing = set(model.recipe.needs) - {*tokens.columns, "kr", "feats"}
        if missing and len(tokens):
            problem = f"the model needs each token's {min(missing)}, in a column. See --columns."
            raise InputError(source, None, problem)
        yield columns, tokens


def cells_of(model: Model[SequenceRecipe], tokens: pl.DataFrame) -> sp.csr_array:
    """The model's features of new tokens, but for the history."""
    parsed = [t for t in templates.parse(model.recipe.templates) if "label" not in t.attributes]
    return windows.build(tokens, parsed, known=pl.Series(model.names, dtype=pl.String))[0]


def labels_of(model: Model[SequenceRecipe], tokens: pl.DataFrame) -> pl.Series:
    if not len(tokens):
        return pl.Series([], dtype=pl.String)
    starts = chunks.sentence_starts(tokens["sentence"].to_numpy())
    codes = model.classifier.decode(cells_of(model, tokens), starts)
    if not model.recipe.has_chunks:
        return pl.Series(model.classes).gather(codes)
    labels = chunks.ChunkLabels(model.classes, merge_np_kinds=bool(model.recipe.merge_np_kinds))
    return chunks.labelled(
        labels.chunks(codes, starts), labels.kinds, len(codes), str(model.recipe.letters)
    )
