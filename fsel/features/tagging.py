"""A saved chunker or tagger on new sentences."""

import math
from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np
import polars as pl
import scipy.sparse as sp

from fsel.features import templates, windows
from fsel.features.task import NewInput
from fsel.features.window_rows import Rows
from fsel.formats import conll
from fsel.formats.columns.lines import Columns, read_columns
from fsel.formats.columns.tokens import name_columns, tokens_of
from fsel.formats.untagged import token_lines
from fsel.io.line_counts import LineCounts
from fsel.linguistics import chunks
from fsel.linguistics.lowercase import DOT, dotted_lower_polars
from fsel.models.file import Model
from fsel.models.registry import CLASSIFIERS
from fsel.models.viterbi import sentence_bounds, sentence_runs
from fsel.runtime.errors import InputError
from fsel.runtime.parallel import map_jobs
from fsel.spec.dataset import Dataset
from fsel.spec.recipes import FileColumn, SequenceRecipe

BLOCK = 16_000  # tokens that a CRF tags together; their cells and scores stay in the cache
_DOTTED = "dotted lower"  # no template can name this column


class _DottedTemplate(templates.Template):
    """A template that reads the column _DOTTED for `lower`, and keeps its name."""

    def __str__(self) -> str:
        return super().__str__().replace(_DOTTED, "lower")


def tag_files(model: Model[SequenceRecipe], new: NewInput, probabilities: bool) -> pl.DataFrame:
    """One row per line of the input: its token's `name` and `label`, and the `line` with it added."""
    frames = []
    for columns, tokens in read_tokens(model, new):
        found = tokens.select("sentence", name="form").hstack(tagged(model, tokens, probabilities))
        token_at = pl.repeat(None, len(columns.text_ids), dtype=pl.UInt32, eager=True)
        token_at.scatter(tokens["line"] - 1, pl.int_range(len(tokens), dtype=pl.UInt32, eager=True))
        found = found.select(pl.all().gather(token_at))
        frames.append(found.with_columns(line=columns.lines_with("predicted", found["label"])))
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
    known = cache(partial(_known_words, model))
    for source, layout in token_lines(
        new.inputs, new.encoding, new.layout, "chunk" in wanted, known
    ):
        columns = read_columns(source, LineCounts(), layout)
        tokens = tokens_of(columns, name_columns(columns, *usual))
        if conll.has_trees(tokens) and (labelled or {"chunk", "head"} & set(recipe.needs)):
            tokens = conll.with_nps(columns, tokens)
            tokens = conll.without_empty_nodes(tokens) if labelled else tokens
        if len(tokens) and (missing := _missing(recipe, tokens)):
            problem = f"the model needs each token's {min(missing)}, in a column. See --columns."
            raise InputError(source, None, problem)
        yield columns, tokens


def _known_words(model: Model[SequenceRecipe]) -> pl.Series:
    names = pl.Series(model.names, dtype=pl.String)
    return names.str.extract(r"^(?:form|lower)\[-?\d+\]=(.+)").drop_nulls().unique()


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
    return _rows_of(model, tokens).matrix()


def _rows_of(model: Model[SequenceRecipe], tokens: pl.DataFrame) -> Rows:
    parsed = templates.parse(model.recipe.templates, model.recipe.needs)
    parsed = [each for each in parsed if "label" not in each.attributes]
    names = pl.Series(model.names, dtype=pl.String)
    # Only a model from when `İ` kept its dot in lower case has such a feature. It gets that rule.
    if names.str.contains(rf"^(lower\[-?\d+\]\|?)+=.*i{DOT}").any():
        tokens = tokens.with_columns(dotted_lower_polars(pl.col.form).alias(_DOTTED))
        parsed = [
            _DottedTemplate(tuple(_DOTTED if a == "lower" else a for a in attributes), offsets)
            for attributes, offsets in parsed
        ]
    return windows.rows(tokens, parsed, known=names)


def written_labels(model: Model[SequenceRecipe]) -> list[str]:
    """Each of the model's labels as the corpus writes it: in BIO, `1-NP` is `B-NP`."""
    recipe = model.recipe
    if not recipe.has_chunks:
        return model.classes
    labels = chunks.ChunkLabels(model.classes, merge_np_kinds=bool(recipe.merge_np_kinds))
    spellings = chunks.spellings(labels.kinds, str(recipe.letters), recipe.joiner)
    at = 4 * (labels.kind_of + 1) + np.maximum(labels.places - chunks.BEGIN, 0)
    return [spellings[place] for place in at]


def labels_of(model: Model[SequenceRecipe], tokens: pl.DataFrame) -> pl.Series:
    return tagged(model, tokens, probabilities=False)["label"]


def tagged(
    model: Model[SequenceRecipe], tokens: pl.DataFrame, probabilities: bool = True
) -> pl.DataFrame:
    """Each token's `label`. A CRF also gives its `probability`, and all labels' `probabilities`."""
    if not len(tokens):
        return pl.DataFrame(schema={"label": pl.String})
    tagger, starts = model.classifier, chunks.sentence_starts(tokens["sentence"].to_numpy())
    names, places = np.unique(written_labels(model), return_inverse=True)
    is_crf = CLASSIFIERS[model.about.model].fits_sentences
    has_chances, blocks = probabilities and is_crf, math.ceil(len(tokens) / BLOCK) if is_crf else 1
    is_written = sp.csr_array(places == np.arange(len(names))[:, None], dtype=np.float32)
    rows, (spellings, spelt) = _rows_of(model, tokens), _speller(model)
    codes, label_ids = np.empty((2, len(tokens)), np.uint32)
    chances = np.empty((len(names), len(tokens) if has_chances else 0), np.float32)

    def tag(block: slice) -> None:
        scores = tagger.scores(rows.matrix(block, threads=1 if blocks > 1 else None))
        path = tagger.path(scores, starts[block])
        codes[block], label_ids[block] = path, spelt(path, starts[block])
        if has_chances:
            chances[:, block] = np.minimum(
                is_written @ tagger.marginals(scores, starts[block]).T, 1
            )

    runs = sentence_runs(sentence_bounds(starts), blocks)
    map_jobs(tag, [(slice(run[0], run[-1]),) for run in runs], "Tagging")
    found = pl.Series("label", spellings).gather(label_ids).to_frame()
    if not has_chances:
        return found
    return found.with_columns(
        probability=chances[places[codes], np.arange(len(codes))],
        probabilities=pl.DataFrame(dict(zip(names.tolist(), chances, strict=True))).to_struct(),
    )


def _speller(
    model: Model[SequenceRecipe],
) -> tuple[list[str], Callable[[np.ndarray, np.ndarray], np.ndarray]]:
    """The labels as the corpus writes them, and a function from a path to places among them.

    Chunks come out well formed, even where the model's labels allow no whole chunking.
    """
    recipe = model.recipe
    if not recipe.has_chunks:
        return model.classes, lambda path, _: path
    labels = chunks.ChunkLabels(model.classes, merge_np_kinds=bool(recipe.merge_np_kinds))
    spellings = chunks.spellings(labels.kinds, str(recipe.letters), recipe.joiner)
    return spellings, lambda path, starts: chunks.spelling_ids(
        labels.chunks(path, starts), len(path)
    )
