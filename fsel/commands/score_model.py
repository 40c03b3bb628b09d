"""`score --model`: a saved model on labelled input of the kind that it was trained on."""

from collections.abc import Iterator, Sequence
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
from fsel.runtime.progress import log
from fsel.spec.arguments import as_in_shell
from fsel.spec.options.learning import REST
from fsel.spec.options.showing import ScoreOptions
from fsel.spec.recipes import SequenceRecipe
from fsel.spec.results.scores import Scores
from fsel.store.catalog import Catalog
lazy from fsel.features import sequences, tagging
lazy from fsel.formats.columns.lines import Columns
lazy from fsel.formats.columns.names import stored_name
lazy from fsel.formats.labelled.splits import scored_split, splits_of_files, splits_of_tokens


def score_model(store: Catalog, path: PathLike, options: ScoreOptions) -> Scores:
    """A word with no evidence counts as an error."""
    model = load_model(path)
    files = as_in_shell(options.file)  # labelled input is never a text, so a string is a path
    new = NewInput(store, files, options.encoding, options, options.text, options.label)
    if model.recipe.sequence:
        return _of_sentences(model, new, options.types)
    if (read_labelled := task_of(model).read_labelled) is None:
        raise FselError("For these features, give the new rows the split `test`, and evaluate.")
    if options.label and not task_of(model).names_label:
        raise FselError(
            "This model's input takes no --label. Call the true labels `label`, in the header or "
            "with --columns."
        )
    inputs, truth = read_labelled(model, new)
    found = predictions(model, replace(new, inputs=inputs))
    if "label" not in truth or "label" not in found:
        raise FselError("For rows of several labels, ingest them with --split test, and evaluate.")
    gold = one_spelling(truth["label"], known=model.classes)
    if REST in model.classes and not model.recipe.real_rest:
        gold = gold.set(~gold.is_in(model.classes), REST)
    if not gold.is_in(model.classes).any():
        known = ", ".join(model.classes[:12])
        raise FselError(f"The model's labels are {known}; this input's are such as {gold[0]!r}.")
    return labels.of_labels(gold, found["label"].fill_null("?"), model.about.positive)


def _of_sentences(model: Model[SequenceRecipe], new: NewInput, types: Sequence[str]) -> Scores:
    """A chunker is scored on the types that it was asked to learn."""
    recipe, tokens = model.recipe, pl.concat(_tagged(model, new))
    if not recipe.has_chunks:
        return labels.of_labels(tokens["gold"], tokens["predicted"])
    learned = chunks.ChunkLabels(model.classes, bool(recipe.merge_np_kinds)).kinds
    sentences = tokens.select(pl.struct("file", "sentence").rle_id()).to_series()
    # The truth as the model writes it, or right tokens would count as wrong.
    names, codes = grams.in_name_order(chunks.one_spelling(tokens["gold"]))
    written = chunks.ChunkLabels(names.to_list())
    true = written.chunks(codes, chunks.sentence_starts(sentences.to_numpy()))
    as_learned = {kind.upper(): kind for kind in learned}
    kinds = [as_learned.get(kind.upper(), kind) for kind in written.kinds]
    gold = chunks.labelled(true, kinds, len(codes), str(recipe.letters))
    if not (types or recipe.all_types):
        types = learned
        if others := sorted(set(kinds) - set(learned)):
            log.info("Left out, as types that the model lacks: %s.", ", ".join(others[:12]))
    return labels.of_chunks(gold, tokens["predicted"], sentences, types)


def _tagged(model: Model[SequenceRecipe], new: NewInput) -> Iterator[pl.DataFrame]:
    """For each file, its tokens' `gold` and `predicted` labels."""
    wanted, as_chunks = new.label or model.recipe.learned, model.recipe.has_chunks
    files = _held_out(list(tagging.read_tokens(model, new, labelled=True)))
    for file, (columns, tokens) in enumerate(files):
        column = stored_name(wanted, tokens.columns)
        if column is None or tokens[column].null_count() == len(tokens):
            problem = f"it has no true {wanted!r} labels. Name their column with --label."
            raise InputError(columns.source, None, problem)
        if column == "tag" and tokens[column].has_nulls():
            line = tokens["line"].filter(tokens[column].is_null())[0]
            raise InputError(columns.source, line, "this token has no true tag.")
        gold = sequences.true_labels(tokens, column, as_chunks)
        if as_chunks:
            replace(columns, rows=tokens).check_labels(gold, "Check --label.")
        predicted = tagging.labels_of(model, tokens)
        yield tokens.select("sentence", gold=gold, predicted=predicted, file=pl.lit(file))


def _held_out(files: list[tuple[Columns, pl.DataFrame]]) -> list[tuple[Columns, pl.DataFrame]]:
    """Only the sentences to score, where the files' names or a column give several splits."""
    by_file = splits_of_files([columns.source for columns, _ in files], None)
    splits = []
    for (columns, tokens), named in zip(files, by_file, strict=True):
        by_column = splits_of_tokens(tokens, columns.source)
        splits.append(pl.repeat(named, len(tokens), eager=True) if by_column is None else by_column)
    scored = scored_split({*pl.concat(splits).unique()} or {"train"})
    return [
        (columns, tokens.filter(own == scored))
        for (columns, tokens), own in zip(files, splits, strict=True)
        if (own == scored).all() or scored in own
    ]
