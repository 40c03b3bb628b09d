"""`fsel ingest ...`"""

from typing import Annotated, Any

from typer import Argument, Option

from fsel.api import Store
from fsel.cli.base import Encoding, Name, command, given, group
from fsel.report import text

app = group("Read a corpus, a word list or your own data into the store.")

Paths = Annotated[list[str], Argument(metavar="PATH...", help="Files, folders or archives.")]
MaybePaths = Annotated[
    list[str] | None, Argument(metavar="[PATH...]", help="With none, the built-in sample.")
]
Replace = Annotated[bool, Option("--replace", help="Drop what other files gave for this part.")]
Split = Annotated[str, Option(help="train, dev or test.")]


@command(app, text.ingested)
def ngrams(
    store: Store,
    paths: MaybePaths = None,
    name: Name = "ngrams",
    total: Annotated[int | None, Option(help="Tokens in the corpus: N in the ratios.")] = None,
    cutoff: Annotated[
        int | None, Option(help="Absent bigrams occur fewer times than this.")
    ] = None,
    years: Annotated[str | None, Option(metavar="A:B", help="Books: only these years.")] = None,
    lowercase: Annotated[bool, Option("--lowercase", help="Merge letter cases.")] = False,
    min_count: Annotated[int, Option(help="Leave out rarer n-grams.")] = 1,
    max_order: Annotated[int, Option(min=1, max=5, help="Leave out longer n-grams.")] = 5,
    only_pos: Annotated[
        bool, Option("--only-pos", help="Keep only the bigrams that `features pos` needs.")
    ] = False,
    diagnostics: Annotated[int, Option(min=1, help="With --only-pos: diagnostic words.")] = 350,
    vocabulary: Annotated[int, Option(min=1, help="With --only-pos: words to classify.")] = 100_000,
    scheduler: Annotated[str | None, Option(help="Address of a Dask scheduler.")] = None,
    replace: Replace = False,
) -> Any:
    """Web 1T, Google Books or count lists, from files or URLs.

    Example: fsel ingest ngrams unigrams.tsv.xz bigrams.tsv.xz --total 22826152232 --cutoff 1000
    """
    return store.ingest_ngrams(**given(locals()))


@command(app, text.ingested)
def ldv(
    store: Store,
    paths: MaybePaths = None,
    name: Name = "ldv",
    encoding: Encoding = "utf-8",
    replace: Replace = False,
) -> Any:
    """Any word list with parts of speech: Longman's, 4lang, WordNet, CSV, TSV or JSON.

    Example: fsel ingest ldv words.csv
    """
    return store.ingest_ldv(**given(locals()))


@command(app, text.ingested)
def ptb(
    store: Store,
    paths: Paths,
    name: Name = "ptb",
    split: Split = "train",
    encoding: Encoding = "utf-8",
    replace: Replace = False,
) -> Any:
    """The Penn Treebank: .mrg or .pos files, folders or a zip.

    Example: fsel ingest ptb treebank.zip
    """
    return store.ingest_ptb(**given(locals()))
