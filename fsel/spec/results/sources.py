"""What each kind of source holds. The `...Facts` are also what the manifest records."""

from fsel.spec.reading import Reading
from fsel.spec.record import Record
from fsel.spec.results.ingested import Ingested, InSplits


class IngestedNgrams(Ingested):
    """The n-grams of each order that this command read, and the source's total and cut-off."""

    unigrams: int | None = None
    bigrams: int | None = None
    trigrams: int | None = None
    fourgrams: int | None = None
    fivegrams: int | None = None
    total: int | None
    cutoff: int | None


class WordFacts(Record):
    words: int
    with_one_label: int
    labels: dict[str, int]


class IngestedWords(WordFacts, Ingested):
    """A word list, with its words by label."""


class StemFacts(Record):
    stems: int
    groups: int
    labels: dict[str, int]
    derived: str | None = None


class IngestedStems(StemFacts, Ingested):
    """A list of stems. `derived` says what was worked out by rule."""


class CorpusFacts(Record):
    sentences: int
    tokens: int
    traces_dropped: int = 0
    derived: str | None = None


class IngestedCorpus(InSplits, CorpusFacts, Ingested):
    """A corpus. `splits` counts sentences, and `derived` says what was worked out by rule."""


class DocumentFacts(Record):
    documents: int
    labels: dict[str, int]
    reading: Reading | None = None


class IngestedDocuments(InSplits, DocumentFacts, Ingested):
    """Labelled texts, with their numbers by label."""
