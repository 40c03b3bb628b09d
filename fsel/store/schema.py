"""The stored tables, each with its grain and columns. The text becomes `COMMENT ON`."""

from dataclasses import dataclass

from fsel.spec.results.scores import MEASURES


@dataclass(frozen=True)
class Table:
    owner: str  # the first column: "source", "dataset" or "run"
    comment: str
    columns: dict[str, tuple[str, str]]  # name -> (type, comment)
    varies: bool = False  # whether a part may have columns that another lacks

    @property
    def takes_further_columns(self) -> bool:
        """Whether its parts may also have columns of the user's own."""
        return self.varies and self.owner == "source"


TEXT, INT, LONG, REAL = "varchar", "integer", "bigint", "double"

NGRAM_TABLES = {1: "unigrams", 2: "bigrams", 3: "trigrams", 4: "fourgrams", 5: "fivegrams"}


def word_columns(order: int) -> list[str]:
    return ["word"] if order == 1 else [f"w{i + 1}" for i in range(order)]


def _ngrams(order: int) -> Table:
    words = {c: (TEXT, f"token {i + 1}, as written") for i, c in enumerate(word_columns(order))}
    count = {"count": (LONG, "occurrences in the corpus")}
    return Table("source", f"one row per distinct {order}-gram of a source", words | count)


_SPLIT = {"split": (TEXT, "train, dev or test")}
_SENTENCE = {"sentence": (INT, "number of the sentence, from 0, unique within the source")}
_INSTANCE = {"instance": (INT, "row of the matrix, from 0")}
_LABELS = {"labels": ("varchar[]", "every label, where there can be several")}
_POINT = {
    "model": (TEXT, "the classifier"),
    "method": (TEXT, "the selection method; 'all' for no selection"),
    "size": (TEXT, "the size asked for, such as k=200, p=0.001 or C=4"),
    "k": (INT, "the number of features asked for, if the size is a number"),
    "protocol": (
        TEXT,
        "where the fold comes from: random, grouped, forward, samples, dev, test, or 'all' rows",
    ),
    "fold": (INT, "number of the fold, from 0"),
}
_FEATURE = {"feature": (INT, "column of the matrix, from 0"), "name": (TEXT, "its name")}
_RUN_FEATURE = _FEATURE | {"feature": (INT, "column of the matrix; null if the run is stale")}

TABLES: dict[str, Table] = {
    **{name: _ngrams(order) for order, name in NGRAM_TABLES.items()},
    "lexicon": Table(
        "source",
        "one row per word and label",
        {
            "word": (TEXT, "the word, as written"),
            "label": (TEXT, "its class: noun, verb, adjective, adverb, ..."),
        },
    ),
    "tokens": Table(
        "source",
        "one row per token of a corpus",
        {
            **_SPLIT,
            **_SENTENCE,
            "position": (INT, "place in the sentence, from 0"),
            "form": (TEXT, "the token, unescaped"),
            "lemma": (TEXT, "its dictionary form"),
            "tag": (TEXT, "its tag in the corpus's own tag set"),
            "kr": (TEXT, "its morphology as a KR code"),
            "feats": (TEXT, "its morphology as name=value pairs, where the corpus gives those"),
            "head": (INT, "position of its dependency head; -1 for the root"),
            "relation": (TEXT, "its dependency relation"),
            "chunk": (TEXT, "its chunk label"),
        },
        varies=True,
    ),
    "phrases": Table(
        "source",
        "one row per constituent of a tree",
        {
            **_SENTENCE,
            "phrase": (INT, "number within the sentence, from 0, parents first"),
            "label": (TEXT, "category, without function tags or indices"),
            "first": (INT, "position of its first token"),
            "last": (INT, "position of its last token"),
            "parent": (INT, "the phrase above it; null for the top one"),
        },
    ),
    "stems": Table(
        "source",
        "one row per stem",
        {
            "stem": (TEXT, "the stem, in composed Unicode"),
            "label": (TEXT, "its class; from a Hunspell dictionary, 1 if it elides and else 0"),
            "group": (TEXT, "its compound head, as given or derived"),
        },
    ),
    "documents": Table(
        "source",
        "one row per document",
        {
            **_SPLIT,
            "name": (TEXT, "its id, or where it was read from"),
            "label": (TEXT, "its class; null in a multi-label task"),
            **_LABELS,
            "group": (TEXT, "documents of one group share a fold"),
            "text": (TEXT, "its text"),
        },
        varies=True,
    ),
    "ranked_words": Table(
        "dataset",
        "one row per word that `ratios` mentions",
        {
            "rank": (INT, "its place by frequency, from 1"),
            "word": (TEXT, "the word, as written"),
            "count": (LONG, "occurrences in the corpus"),
            "total": (LONG, "tokens in the corpus"),
            "is_classified": ("boolean", "whether it is to be classified"),
            "is_diagnostic": ("boolean", "whether it serves as context"),
        },
    ),
    "ranked_pairs": Table(
        "dataset",
        "the rows of `ratios` as they are stored",
        {
            "word_rank": (INT, "the word, as in ranked_words"),
            "diagnostic_rank": (INT, "the diagnostic word, likewise"),
            "is_left": ("boolean", "whether the diagnostic word comes first"),
            "count": (LONG, "count of the bigram; null if it is below the cut-off"),
            "band": (TEXT, "typical, neutral or unlikely"),
        },
    ),
    "instances": Table(
        "dataset",
        "one row per row of a dataset's matrix",
        {
            **_INSTANCE,
            "name": (TEXT, "the word, stem, token or document"),
            "label": (TEXT, "its class; null in a multi-label task"),
            **_LABELS,
            **_SPLIT,
            "group": (TEXT, "instances of one group share a fold"),
            "copy_of": (INT, "no longer written; in older datasets, the first equal text"),
            "time": (REAL, "its place in time, from --time; a date is in days since 1970"),
            **_SENTENCE,
            "position": (INT, "place in the sentence, from 0"),
        },
    ),
    "features": Table(
        "dataset",
        "one row per column of a dataset's matrix",
        {**_FEATURE, "attribute": (TEXT, "the attribute that it is one value of, if any")},
    ),
    "matrix_rows": Table(
        "dataset",
        "one row per instance, with its non-zero cells as lists; `cells` unnests it",
        {
            **_INSTANCE,
            "features": ("integer[]", "its columns, rising"),
            "values": ("double[]", "their raw values; null if all are 1"),
        },
    ),
    "ambiguous": Table(
        "dataset",
        "one row per treebank word with several tags; it serves only in a class's complement",
        {
            "name": (TEXT, "the word"),
            **_LABELS,
            "features": ("integer[]", "its columns, rising"),
        },
    ),
    "runs": Table(
        "run",
        "one row per recorded run",
        {
            "command": (TEXT, "select, evaluate, sweep, tune, compare or train"),
            "dataset": (TEXT, "the dataset it ran on"),
            "finished": (TEXT, "when, as ISO 8601 in UTC"),
            "version": (TEXT, "the version of fsel that ran it; null for 0.2.0 and earlier"),
            "options": (TEXT, "its keywords as JSON, with every default spelt out"),
            "summary": (TEXT, "what --json printed"),
            "stale": ("boolean", "true if its dataset has since been built again or removed"),
        },
        varies=True,
    ),
    "selections": Table(
        "run",
        "one row per feature kept by a method, size and fold",
        {
            **_POINT,
            "rank": (INT, "1 for the best"),
            **_RUN_FEATURE,
            "score": (REAL, "what the method ranked it by"),
        },
    ),
    "weights": Table(
        "run",
        "one row per feature and binary model of a fitted linear classifier",
        {
            **_POINT,
            **_RUN_FEATURE,
            "label": (TEXT, "the class that a positive weight speaks for"),
            "weight": (REAL, "the weight; the row with a null name holds the intercept"),
        },
    ),
    "results": Table(
        "run",
        "one row per method, size and fold",
        {
            **_POINT,
            "features": (INT, "the number of features used"),
            **dict.fromkeys(MEASURES, (REAL, "in percent")),
            "score": (REAL, "the run's metric, in percent; null for runs of 0.2.0"),
            "refit_C": (REAL, "the classifier's C on this fold, if it has one"),
        },
        varies=True,
    ),
    "predictions": Table(
        "run",
        "one row per held-out instance, method and size",
        {
            **_POINT,
            "instance": (INT, "row of the matrix; null if the run is stale"),
            "name": (TEXT, "the instance's name"),
            "label": (TEXT, "its true class"),
            "predicted": (TEXT, "the class predicted"),
        },
    ),
}
