"""The parameters of the commands that read and count n-grams, and of `features pos`."""

from collections.abc import Sequence

from fsel.runtime.files import PathLike
from fsel.spec.options.base import Listed, Options, Paths, option
from fsel.spec.options.layout import LayoutOptions
from fsel.spec.options.shared import OnCluster, Replacing, paths_to, source_of, stored_as

BANDS = ("typical", "neutral", "unlikely")
DIAGNOSTICS, MAX_DIAGNOSTICS = 350, 100_000
MAX_ORDER = 5
MAX_COUNT = (1 << 62) - 1


class Counting(Replacing):
    lowercase: bool = option("Put every word in lower case, and add up the counts.", default=False)
    min_count: int = option(
        "Leave out n-grams that occur fewer times than this.", default=1, least=1, most=MAX_COUNT
    )


class WordLimits(Options):
    diagnostics: int = option(
        "How many of the most frequent words serve as context for part-of-speech features.",
        default=DIAGNOSTICS,
        least=1,
        most=MAX_DIAGNOSTICS,
    )
    vocabulary: int = option(
        "Only this many of the most frequent words get part-of-speech features, and any that are "
        "as frequent as the last of them.",
        default=100_000,
        least=1,
    )


class NgramsOptions(Counting, WordLimits, LayoutOptions, OnCluster):
    paths: Paths = paths_to(
        "Files, folders, archives, URLs, or a file that lists URLs, one a line. With none, the "
        "built-in sample.",
        default=(),
    )
    name: str = stored_as("ngrams")
    total: int | None = option(
        "The number of tokens in the corpus. By default from a totals file, or else the sum of "
        "the unigrams.",
        default=None,
        least=1,
        most=MAX_COUNT,
    )
    cutoff: int | None = option(
        "The count below which the files leave a bigram out. By default the format's own, or "
        "else the smallest count seen.",
        default=None,
        least=1,
        most=MAX_COUNT,
    )
    years: str | int | None = option(
        "For Google Books: count only these years, such as 1950:2019.", default=None, metavar="A:B"
    )
    max_order: int = option(
        "Leave out n-grams of more words than this.", default=MAX_ORDER, least=1, most=MAX_ORDER
    )
    partial: bool = option(
        "Accept a set with files missing or empty. Nothing is then inferred from a bigram's absence.",
        default=False,
    )
    only_pos: bool = option(
        "Keep only the bigrams that `features pos` needs, within --diagnostics and --vocabulary.",
        default=False,
    )


class PosOptions(WordLimits):
    name: str | None = stored_as(None, "By default pos, pos-narrow or pos-no-BAND.")
    ngrams: str | None = source_of("n-gram source")
    labels: str | None = source_of("word list, treebank or tagged n-gram source")
    thresholds: Listed[float] = option(
        "Ratios of a bigram's count to the count that chance gives. Two thresholds make three "
        "bands: unlikely, neutral and typical. Any other number gives a feature for each threshold "
        "that a ratio is above.",
        default="0.2,5",
        least=0,
        most=1_000_000,
    )
    diagnostics: int = option(
        "How many of the most frequent words serve as context; 0 for affixes alone.",
        default=DIAGNOSTICS,
        least=0,
        most=MAX_DIAGNOSTICS,
    )
    diagnostic_words: PathLike | Sequence[str] | None = option(
        "A file of the words that serve as context, one a line, instead of the most frequent ones.",
        default=None,
        metavar="FILE",
    )
    affixes: int = option(
        "Add a word's prefixes and suffixes of up to this many letters as features.",
        default=0,
        least=0,
        most=20,
    )
    min_word_count: int = option(
        "Leave out the words that occur fewer times than this in the corpus.",
        default=1,
        least=1,
        most=MAX_COUNT,
    )
    narrow: bool = option(
        "Leave out the `typical` features, which say that two words occur together far more often "
        "than by chance.",
        default=False,
    )
    drop_band: str | None = option(
        "Leave out the features of one band. With the default thresholds, two words occur together "
        "over 5 times as often as by chance (typical), under a fifth as often (unlikely), or in "
        "between.",
        default=None,
        choices=BANDS,
    )
    four_classes: bool = option(
        "Keep only nouns, verbs, adjectives and adverbs, and merge a treebank's tags into those.",
        default=False,
    )
