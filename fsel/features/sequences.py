"""What the chunker and the tagger share: from a corpus to a dataset."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl

from fsel.features import templates, windows
from fsel.formats.columns.names import stored_name
from fsel.runtime.errors import FselError
from fsel.spec.dataset import Dataset
from fsel.spec.options.corpora import WindowOptions
from fsel.spec.recipes import SequenceRecipe, layout_in
from fsel.spec.results.ingested import Built
from fsel.store.catalog import Catalog, check_name
from fsel.store.manifest import Entry
lazy from fsel.store import datasets

# `misc` repeats other columns, so a template could read the answer there.
_NOT_ATTRIBUTES = {"split", "sentence", "position", "misc"}


@dataclass(frozen=True)
class LabelledCorpus:
    name: str
    entry: Entry
    tokens: pl.DataFrame
    learned: str  # the column to learn

    @property
    def columns(self) -> list[str]:
        """Those that templates can name."""
        return _annotations(self.tokens)


def read_corpus(store: Catalog, options: WindowOptions, usual: str, what: str) -> LabelledCorpus:
    """The tokens in order. They are labelled by --label, or else by the column `usual`."""
    check_name(store.manifest(), options.name, "dataset")
    name = store.source_with(["tokens"], options.corpus, "--corpus", "fsel ingest conll PATH")
    entry = store.entry(name)
    tokens = datasets.read_table(store, name, entry, "tokens").sort("sentence", "position")
    columns = [column for column in _annotations(tokens) if column != "form"]
    advice = f"Name a column to learn with --label; it has: {', '.join(columns) or 'only forms'}."
    learned = stored_name(options.label or usual, columns)
    if learned is None and options.label:
        raise FselError(f"{name!r} has no column {options.label!r}. {advice}")
    if learned is None or not is_annotated(tokens, learned, "split"):
        what = f"a value in {learned!r}" if options.label else what
        raise FselError(f"Not every token of {name!r} has {what}. {advice}")
    return LabelledCorpus(name, entry, tokens, learned)


def is_annotated(tokens: pl.DataFrame, column: str, part: str) -> bool:
    """A tag or chunk is never empty. Other columns may be, but not in a whole `part` of the rows."""
    if column in ("tag", "chunk"):
        return not tokens[column].has_nulls()
    return bool(tokens.select(pl.col(column).is_not_null().any().over(part).all()).item())


def true_labels(tokens: pl.DataFrame, column: str, as_chunks: bool) -> pl.Series:
    return tokens[column].cast(pl.String).fill_null("O" if as_chunks else "_")


def template_texts(corpus: LabelledCorpus, own: Sequence[str], usual: Sequence[str]) -> list[str]:
    """The user's templates, which may not read the answer; then the usual ones that do not."""
    columns, answers = corpus.columns, _answers(corpus)

    def answers_in(text: str) -> set[str]:
        return {
            x for each in templates.parse([text], columns, answers) for x in each.columns
        } & answers

    for text in own:
        if read := answers_in(text):
            raise FselError(
                f"{text!r} reads the column {min(read)!r}. A model that learns "
                f"{corpus.learned!r} cannot use that: it is its answer."
            )
    return [*own, *(text for text in usual if not answers_in(text))]


def readable(corpus: LabelledCorpus, texts: Sequence[str]) -> list[str]:
    """Without the templates of tags, if the corpus has none."""
    if "tag" in corpus.columns:
        return list(texts)
    return [text for text in texts if "tag" not in templates.parse([text])[0].columns]


def save(
    store: Catalog, name: str, corpus: LabelledCorpus, labels: pl.Series, recipe: SequenceRecipe
) -> Built:
    """Only features that the training rows have get a column."""
    tokens, columns = corpus.tokens.with_columns(label=labels), corpus.columns
    training = (tokens["split"] != "test").to_numpy()
    if not training.any():
        raise FselError(f"{corpus.name!r} has only a test split. Ingest a train split too.")
    parsed = templates.parse(recipe.templates, columns)
    x, names = windows.build(tokens, parsed, training, max(recipe.min_count, 1))
    recipe = replace(
        recipe,
        needs=sorted({x for each in parsed for x in each.columns if x in columns}),
        label_column=None if corpus.learned == recipe.sequence else corpus.learned,
        layout=layout_in(piece.facts for piece in corpus.entry.pieces.values()) or None,
    )
    instances = tokens.select("split", "sentence", "position", "label", name="form")
    features = names.to_frame().with_columns(attribute=templates.of_features(names))
    dataset = Dataset(x, instances, features, recipe)
    return datasets.save(store, name, dataset, {corpus.name: corpus.entry})


def _annotations(tokens: pl.DataFrame) -> list[str]:
    filled = [column.name for column in tokens if column.null_count() < len(column)]
    return [name for name in filled if name not in _NOT_ATTRIBUTES]


def _answers(corpus: LabelledCorpus) -> set[str]:
    """The column to learn, and its copies: `chunk` is one of a column that a header calls `ner`."""
    tokens, learned = corpus.tokens, corpus.learned

    def is_copy(name: str, rows: pl.DataFrame) -> bool:
        cells = pl.col(name, learned).cast(pl.String).fill_null("O")
        both = rows.select(cells.str.to_lowercase().str.replace("_", "-"))  # however it is spelt
        return both[name].equals(both[learned])

    others = [name for name in corpus.columns if name not in ("form", learned)]
    likely = [name for name in others if is_copy(name, tokens.head(100))]  # a quick first look
    copies = {learned, *(name for name in likely if is_copy(name, tokens))}
    return copies | {"tag", "kr"} if copies & {"tag", "kr"} else copies
