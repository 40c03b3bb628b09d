"""What the manifest records of an n-gram source. Renaming a key needs a migration."""

from fsel.spec.record import Record

# Google Books marks the ends of sentences in its bigrams, and may have no unigram for the marks.
START, END = "_START_", "_END_"
# The table of a part that lists the first words of the bigrams, before --only-pos dropped any.
FIRST_WORDS = "first_words"


class OnlyPos(Record):
    """What --only-pos chose the bigrams by."""

    limits: list[int]  # --diagnostics and --vocabulary
    unigrams: list[str]  # the fingerprints of the files whose counts ranked the words
    keeps_ties: bool = False  # whether the vocabulary has all words as frequent as its last

    @property
    def diagnostics(self) -> int:
        return self.limits[0]

    @property
    def vocabulary(self) -> int:
        return self.limits[1]


class OrderFacts(Record):
    """The piece that holds the n-grams of one order."""

    only_pos: OnlyPos | None = None
    years: list[int]  # the first and the last
    lowercase: bool
    min_count: int
    filters: list[str]  # the options that left data out or merged it
    rows: int
    sum: int  # of the counts, before any filter but --years
    smallest: int
    format_cutoff: int | None
    whole: bool | None = None  # false after --partial; None if that was not recorded
    boundaries: dict[str, int] | None = None  # how often START and END occur in the bigrams


class TotalFacts(Record):
    """The piece that holds the corpus's number of tokens."""

    tokens: int
    years: list[int] | None = None  # those that it sums, if it comes from a totals file


class NgramParams(Record):
    """A source, as its pieces add up."""

    sample: bool
    total: int | None
    cutoff: int | None  # None where nothing follows from a bigram's absence
    cutoff_given: int | None
    filter: str | None
    whole: bool | None = None
