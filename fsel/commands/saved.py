"""`score --model`: a saved model on labelled input of the kind that it was trained on."""

from typing import Any

import polars as pl

from fsel.commands import score as own_predictions
from fsel.evaluate import labels as scoring
from fsel.io.line_counts import LineCounts
from fsel.io.paths import Paths, expand
from fsel.io.spelling import one_spelling
from fsel.linguistics import chunks, grams
from fsel.models.file import Model, load
from fsel.runtime.errors import FselError, InputError
from fsel.runtime.files import PathLike
from fsel.spec.options import listed
from fsel.store.catalog import Catalog


def score(
    store: Catalog,
    file: Paths,
    *,
    model: PathLike | None = None,
    types: object = None,
    text: str | None = None,
    label: str | None = None,
    encoding: str = "utf-8",
) -> dict[str, Any]:
    """Score `model` on a labelled `file`; or without one, the file's own predictions.

    `text` and `label` name the columns of documents. A word with no evidence counts as an error.
    """
    if model is None:
        return own_predictions.score(file, types=types, encoding=encoding)
    from fsel.commands.predict import predict

    loaded = load(model)
    if loaded.recipe.get("sequence"):
        return _of_sentences(loaded, file, listed(types, "--types", str), encoding)
    items, truth = _labelled(loaded, file, text, label, encoding)
    found = predict(store, loaded, items, encoding=encoding)
    if "label" not in truth or "label" not in found:
        raise FselError("For rows of several labels, ingest them with --split test, and evaluate.")
    gold = one_spelling(truth["label"], known=loaded.classes)
    if "rest" in loaded.classes:
        gold = gold.set(~gold.is_in(loaded.classes), "rest")
    if not gold.is_in(loaded.classes).any():
        known = ", ".join(loaded.classes[:12])
        raise FselError(f"The model's labels are {known}; this input's are such as {gold[0]!r}.")
    return scoring.of_labels(gold, found["label"].fill_null("?"), loaded.about["positive"])


def _labelled(
    model: Model, paths: Paths, text: str | None, label: str | None, encoding: str
) -> tuple[Any, pl.DataFrame]:
    """What to predict, and a frame of its labels in the same order."""
    from fsel.formats import documents, stems, svmlight, table_roles, wordlists
    from fsel.io import records

    inputs, line_counts, task = expand(paths, encoding), LineCounts(), model.recipe["task"]
    if task == "text":
        truth = documents.read_documents(inputs, line_counts, text, label)
        return truth["text"], truth
    if task == "elision":
        truth = stems.read_stems(inputs, line_counts)
        return truth["stem"], truth
    if task == "pos":  # as in the dataset: words of one class
        truth = wordlists.read_lexicon(inputs, line_counts).filter(pl.col.word.is_unique())
        return truth["word"], truth
    if task == "sql":
        raise FselError("For a query's features, give the new rows the split `test`, and evaluate.")
    if any(each.location == "-" for each in inputs):
        raise FselError("This input is read twice, so give a file instead of a pipe.")
    if task == "matrix":
        return paths, svmlight.read_svmlight(inputs, line_counts)[1]
    recipe = {"label": label or model.recipe["label"], "group": None}
    tables = (records.read_records(each, line_counts) for each in inputs)
    return paths, pl.concat(table_roles.rows_of(each, recipe, None) for each in tables)


def _of_sentences(model: Model, paths: Paths, types: list[str], encoding: str) -> dict[str, Any]:
    """A chunker is scored on the types that it has learned."""
    from fsel.features import tagging

    task = model.recipe["sequence"]
    frames: list[pl.DataFrame] = []
    for columns, tokens in tagging.read_tokens(model, paths, encoding):
        if task not in tokens or tokens[task].null_count() or not len(tokens):
            raise InputError(columns.source, None, f"not every token has a true {task} label.")
        predicted = tagging.labels_of(model, tokens)
        frames.append(tokens.select("sentence", gold=task, predicted=predicted, file=len(frames)))
    tokens = pl.concat(frames)
    if task == "tag":
        return scoring.of_labels(tokens["gold"], tokens["predicted"])
    learned = chunks.ChunkLabels(model.classes, model.recipe["merge_np_kinds"]).kinds
    sentences = tokens.select(pl.struct("file", "sentence").rle_id()).to_series()
    # The truth in the letters that the model writes, or right tokens would count as wrong.
    names, codes = grams.in_name_order(tokens["gold"])
    scheme = chunks.ChunkLabels(names.to_list())
    true = scheme.chunks(codes, chunks.sentence_starts(sentences.to_numpy()))
    gold = chunks.labelled(true, scheme.kinds, len(codes), model.recipe["letters"])
    return scoring.of_chunks(gold, tokens["predicted"], sentences, types or learned)
