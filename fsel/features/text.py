"""The text task: a dataset from documents, and the same features for new texts."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import polars as pl

from fsel.features.documents import labelled_texts, stored_documents, texts_in
from fsel.features.task import Labelled, NewInput, TaskCode
from fsel.features.text_ngrams import TextRecipe, ngram_matrix
from fsel.formats.documents import expected_texts
from fsel.io.inputs import Input
from fsel.io.items import arguments
from fsel.io.line_counts import LineCounts
from fsel.io.records import is_records, is_table, read_records
from fsel.io.table_files import is_fasttext
from fsel.models.file import Model
from fsel.models.weighting import RELEVANCE, TFIDF
from fsel.runtime.errors import FselError
from fsel.runtime.progress import log
from fsel.spec.dataset import Dataset
from fsel.spec.options.layout import LayoutOptions
from fsel.spec.options.texts import TextOptions
from fsel.spec.reading import PLAIN, Reading
from fsel.spec.results.ingested import Built
from fsel.store import datasets
from fsel.store.catalog import Catalog, check_name

MAX_ORDER = 10
# With so many, most are in one document alone. Those then cost time and add nothing to the score.
MANY_NGRAMS = 200_000
_WEIGHTINGS = {"weighted": RELEVANCE, "tfidf": TFIDF}


class DocumentsRecipe(TextRecipe):
    reading: Reading | None = None


def build(store: Catalog, options: TextOptions) -> Built:
    check_name(store.manifest(), options.name, "dataset")
    recipe = recipe_for(options)
    documents, entry, table, reading = stored_documents(store, options.documents, options)
    recipe = replace(recipe, reading=reading)
    x, names = ngram_matrix(table["text"].to_list(), recipe)
    training = (table["split"] != "test").to_numpy()
    if training.any() and not training.all():  # what only the test split has is no feature
        seen = np.bincount(x[training].indices, minlength=len(names)) > 0
        x, names = x[:, seen], names.filter(seen)
    if not len(names):
        raise FselError("These documents have no n-gram of that length. Try --chars 1:3.")
    recipe = with_min_count(recipe, options, len(names))
    dataset = Dataset(x, table.drop("text"), names.to_frame("name"), recipe)
    return datasets.save(store, options.name, dataset, {documents: entry})


def recipe_for(options: TextOptions) -> DocumentsRecipe:
    words = "1:2" if options.words is None and options.chars is None else options.words
    return DocumentsRecipe(
        task="text",
        words=_orders("--words", words),
        chars=_orders("--chars", options.chars),
        cells=options.values,
        keep_case=options.keep_case,
        word_rule=options.word_rule,
        plain_i=options.word_rule != "sklearn",
        min_count=options.min_count or 1,
        weighting=_WEIGHTINGS.get(options.values),
    )


def with_min_count(recipe: DocumentsRecipe, options: TextOptions, ngrams: int) -> DocumentsRecipe:
    """The default for so many n-grams."""
    if options.min_count is None and options.values == "weighted" and ngrams > MANY_NGRAMS:
        log.info("Models will leave out the n-grams that only one document has: --min-count 2.")
        return replace(recipe, min_count=2)
    return recipe


def featurise(model: Model[DocumentsRecipe], new: NewInput) -> Dataset:
    """Texts as arguments; tables with a text column; standard input, a text a line; or files."""
    sources = arguments(new.inputs, new.encoding, folders=True)
    reading = model.recipe.reading or PLAIN
    named = [pair for source in sources for pair in _texts(source, new.layout, reading)]
    x, names = ngram_matrix([text for _, text in named], model.recipe, model.names)
    instances = pl.DataFrame({"name": [name for name, _ in named]}, {"name": str})
    return Dataset(x, instances, names.to_frame("name"), model.recipe)


def read_labelled(model: Model[DocumentsRecipe], new: NewInput) -> Labelled:
    return labelled_texts(new, model.recipe.reading, model.classes)


def _texts(
    source: str | Input, layout: LayoutOptions, reading: Reading
) -> Iterable[tuple[str, str]]:
    """The names and the texts in one argument. To give a layout is to say that it is a table."""
    if isinstance(source, str):
        return [(source, source)]
    if source.location == "-":
        source = source.in_memory()
        if not (layout.overrules or is_table(source, expected_texts(reading))):
            lines = [line for line in source.lines() if line.strip()]
            return zip(lines, lines, strict=True)
    elif not (layout.overrules or is_records(source) or is_fasttext(text := source.text())):
        return [(str(source), text.strip())]
    records = read_records(source, LineCounts(), expected_texts(reading), layout)
    return zip(records.names().to_list(), texts_in(records, reading).to_list(), strict=True)


def _orders(flag: str, given: object) -> list[int]:
    if given is None:
        return []
    span = re.fullmatch(
        r"(\d\d?)(?:[:,-](\d\d?))?",
        ":".join(map(str, given)) if isinstance(given, tuple | list) else str(given),
    )
    if not span or not 1 <= int(span[1]) <= int(span[2] or span[1]) <= MAX_ORDER:
        raise FselError(f"{flag} takes a length or a range, such as 2 or 1:3, up to {MAX_ORDER}.")
    return list(range(int(span[1]), int(span[2] or span[1]) + 1))


TASK = TaskCode(DocumentsRecipe, featurise, build, read_labelled, expects_features=True)
