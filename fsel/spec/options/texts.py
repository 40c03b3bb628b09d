"""The parameters of the commands that cut running text into words."""

from fsel.spec.options.base import Paths, option
from fsel.spec.options.ngrams import MAX_ORDER, Counting
from fsel.spec.options.shared import Encoded, paths_to, source_of, stored_as
from fsel.spec.options.tables import DocumentRoles

Lengths = str | int | tuple[int, int] | None


class RunningTextOptions(Counting, Encoded):
    paths: Paths = paths_to("Text files, folders or archives.", default=())
    name: str = stored_as("counts")
    corpus: str | None = option(
        "Instead of files, count the words of this corpus or these documents in the store.",
        default=None,
        metavar="SOURCE",
    )
    order: int = option(
        "Count n-grams of up to this many words.", default=2, least=1, most=MAX_ORDER
    )
    lines: bool = option(
        "End a sentence at every line break, and not only at an empty line or a full stop.",
        default=False,
    )


class TextOptions(DocumentRoles):
    name: str = stored_as("text")
    documents: str | None = source_of("document source")
    words: Lengths = option(
        "The lengths of word n-grams, such as 2 or 1:3. By default 1:2, unless --chars is given.",
        default=None,
        metavar="A:B",
    )
    chars: Lengths = option(
        "The lengths of character n-grams, such as 2:4.", default=None, metavar="A:B"
    )
    values: str = option(
        "What a cell holds. `weighted` is sublinear tf-idf, times how much the n-gram says about "
        "the classes; like `tfidf`, it is stored as counts and worked out on each fold.",
        default="weighted",
        choices=("weighted", "binary", "counts", "tfidf"),
    )
    min_count: int | None = option(
        "Use only the n-grams that at least this many training documents have. By default 2 for "
        "weighted cells where there are over 200,000 n-grams, and otherwise 1.",
        default=None,
        least=0,
    )
    keep_case: bool = option("Do not put the texts in lower case.", default=False)
    word_rule: str = option(
        "What counts as a word or a character: Unicode's rule, which suits every script, or that of "
        "scikit-learn's CountVectorizer.",
        default="unicode",
        choices=("unicode", "sklearn"),
    )
