"""`score --model`: a saved model on labelled input of the kind that it was trained on."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from fsel.commands.predict import load_model, predictions, task_of
from fsel.evaluate import labels
from fsel.features.task import NewInput
from fsel.io.spelling import one_spelling
from fsel.linguistics import chunks, grams
from fsel.models.file import Model
from fsel.runtime.errors import FselError, InputError
from fsel.runtime.files import PathLike
from fsel.spec.options.learning import REST
from fsel.spec.options.showing import ScoreOptions
from fsel.spec.recipes import SequenceRecipe
from fsel.spec.results.scores import Scores
from fsel.store.catalog import Catalog


def score_model(store: Catalog, path: PathLike, options: ScoreOptions) -> Scores:
    """A word with no evidence counts as an error."""
    model = load_model(path)
    new = NewInput(store, options.file, options.encoding, options, options.text, options.label)
    if model.recipe.sequence:
        return _of_sentences(model, new, options.types)
    if (read_labelled := task_of(model).read_labelled) is None:
        raise FselError("For these features, give the new rows the split `test`, and evaluate.")
    inputs, truth = read_labelled(model, new)
    found = predictions(model, replace(new, inputs=inputs))
    if "label" not in truth or "label" not in found:
        raise FselError("For rows of several labels, ingest them with --split test, and evaluate.")
    gold = one_spelling(truth["label"], known=model.classes)
    if REST in model.classes:
        gold = gold.set(~gold.is_in(model.classes), REST)
    if not gold.is_in(model.classes).any():
        known = ", ".join(model.classes[:12])
        raise FselError(f"The model's labels are {known}; this input's are such as {gold[0]!r}.")
    return labels.of_labels(gold, found["label"].fill_null("?"), model.about.positive)


def _of_sentences(model: Model[SequenceRecipe], new: NewInput, types: Sequence[str]) -> Scores:
    """A chunker is scored on the types that it has learned."""
    from fsel.features import tagging

    recipe, column = model.recipe, str(model.recipe.sequence)
    frames: list[pl.DataFrame] = []
    for columns, tokens in tagging.read_tokens(model, new):
        if column not in tokens or tokens[column].null_count() or not len(tokens):
            raise InputError(columns.source, None, f"not every token has a true {column} label.")
        predicted = tagging.labels_of(model, tokens)
        frames.append(tokens.select("sentence", gold=column, predicted=predicted, file=len(frames)))
    tokens = pl.concat(frames)
    if not recipe.has_chunks:
        return labels.of_labels(tokens["gold"], tokens["predicted"])
    learned = chunks.ChunkLabels(model.classes, bool(recipe.merge_np_kinds)).kinds
    sentences = tokens.select(pl.struct("file", "sentence").rle_id()).to_series()
    # The truth in the letters that the model writes, or right tokens would count as wrong.
    names, codes = grams.in_name_order(tokens["gold"])
    written = chunks.ChunkLabels(names.to_list())
    true = written.chunks(codes, chunks.sentence_starts(sentences.to_numpy()))
    gold = chunks.labelled(true, written.kinds, len(codes), str(recipe.letters))
    return labels.of_chunks(gold, tokens["predicted"], sentences, types or learned)
