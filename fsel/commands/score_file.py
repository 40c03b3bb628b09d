"""`score`: true labels against predicted ones, from a file's last two columns."""

import polars as pl

from fsel.evaluate.labels import of_chunks, of_labels
from fsel.formats.columns.lines import Columns, read_columns
from fsel.formats.columns.roles import Contents, main_layer
from fsel.io.layout import Expected
from fsel.io.line_counts import LineCounts
from fsel.io.paths import single
from fsel.io.spelling import spelling_key
from fsel.linguistics import chunks
from fsel.runtime.errors import InputError
from fsel.runtime.progress import log
from fsel.spec.options.showing import ScoreFileOptions
from fsel.spec.results.scores import Scores

TRUE_COLUMNS = ("gold", "true", "truth", "actual", "reference", "expected", "ytrue", "truelabel",
                "goldlabel", "label", "target", "class")  # fmt: skip
PREDICTED_COLUMNS = ("predicted", "prediction", "pred", "guess", "ypred", "predictedlabel")
_SCORED = Expected(
    {"gold": (*TRUE_COLUMNS, "chunk"), "predicted": PREDICTED_COLUMNS, "form": ("form", "word")},
    headed=False,
    ragged=True,
    tokens=True,
)
FEW_ROWS = 10  # with fewer, the predictions may well have none of the true labels
_WITH_A_MODEL = "To score a saved model on labelled input: `fsel score FILE --model MODEL`."


def score_file(options: ScoreFileOptions) -> Scores:
    """Score exact chunks as conlleval does, in any scheme; other labels as `evaluate` does."""
    source = single(options.file, options.encoding)
    columns = read_columns(source, LineCounts(), options, _SCORED)
    if len(columns.cells) < 2 or columns.rows.is_empty():
        problem = f"each line must end in two columns: true, then predicted. {_WITH_A_MODEL}"
        raise InputError(source, None, problem)
    gold, predicted = (columns.cells[place] for place in _places(columns, options.label))
    for labels in (gold, predicted):
        columns.check(labels == "", f"is an empty label. {_WITH_A_MODEL}", labels)
    sentences = columns.rows["sentence"]
    if _are_chunks(gold, predicted, in_sentences=sentences[-1] > 0):
        for labels in (gold, predicted):
            columns.check_labels(labels, _WITH_A_MODEL)
        _note_near_misses(gold.unique().str.slice(2), predicted.unique().str.slice(2))
        return of_chunks(gold, predicted, sentences, options.types)
    if all(labels.str.contains(r"^-?\d+(\.0+)?$").all() for labels in (gold, predicted)):
        gold, predicted = (labels.str.replace(r"\.0+$", "") for labels in (gold, predicted))
    if _are_other_columns(gold, predicted):
        problem = (
            f"{gold[0]!r:.30} and {predicted[0]!r:.30} are not true and predicted labels: their "
            "columns share no value. With --columns, name the right ones gold and predicted."
        )
        raise InputError(source, columns.rows["line"][0], f"{problem} {_WITH_A_MODEL}")
    _note_near_misses(gold, predicted)
    return of_labels(gold, predicted)


def _places(columns: Columns, label: str | None) -> tuple[int, int]:
    """The true and the predicted column: as they are named, or else the last two."""
    header, last = columns.header, len(columns.cells) - 1
    predicted = header.column(PREDICTED_COLUMNS)
    true = header.require(label, (), "--label") if label else None
    if true is None and (predicted is not None or not header.line):
        # Not `chunk`: `predict` adds its column to a corpus, where a tagger's truth is the tag.
        true = header.column(TRUE_COLUMNS)
    if predicted is None:
        predicted = last - 1 if true == last else last
    if true is not None:
        return true, predicted
    true = predicted - 1 if predicted else 1
    if true > 1:  # `predict` adds its column after an inner layer of labels too
        contents = Contents(columns)
        layers = [place for place in contents.labels if place <= true]
        if true in layers and (main := main_layer(contents.cells, layers)) != true:
            raise contents.ambiguous("true labels", main, true, "gold")
    return true, predicted


def _are_chunks(gold: pl.Series, predicted: pl.Series, in_sentences: bool) -> bool:
    """One column of chunk labels is enough, so that a wrong column beside it is reported."""
    for labels in (gold, predicted):
        has_types, has_outside = (labels.str.contains(x).any() for x in ("^.[-_].", "^O$"))
        if has_types and has_outside and chunks.are_labels(labels):
            return True
    return chunks.are_labels(pl.concat([gold, predicted]), in_sentences)


def _are_other_columns(gold: pl.Series, predicted: pl.Series) -> bool:
    if predicted.is_in(gold.unique().implode()).any():
        return False
    # As in what `predict` prints: a label and its probability, or a blank column and a label.
    is_output = predicted.str.contains(r"^[01]\.\d+$").all() or 2 * (gold == "_").sum() > len(gold)
    return is_output or (len(gold) >= FEW_ROWS and gold.n_unique() > 1)


def _note_near_misses(gold: pl.Series, predicted: pl.Series) -> None:
    spellings: dict[str, str] = {}
    for label in pl.concat([gold, predicted]).unique().sort():
        if (other := spellings.setdefault(spelling_key(label), label)) != label:
            note = "%r and %r count as different labels. If they are one, spell them alike."
            log.warning(note, other, label)
            return
