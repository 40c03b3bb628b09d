"""`fsel ingest ...`"""

from typing import Annotated, Any

from typer import Argument, Option

from fsel.api import Store
from fsel.cli.base import Columns, Encoding, Label, Name, TextColumn, command, given, group
from fsel.report import text

app = group("Read a corpus, a word list or your own data into the store.")

Paths = Annotated[list[str], Argument(metavar="PATH...", help="Files, folders or archives.")]
MaybePaths = Annotated[
    list[str] | None, Argument(metavar="[PATH...]", help="With none, the built-in sample.")
]
Replace = Annotated[bool, Option("--replace", help="Drop what other files gave for this part.")]
Split = Annotated[str, Option(help="train, dev or test.")]
Group = Annotated[str | None, Option(metavar="COLUMN", help="Rows equal in it share a fold.")]
AnyOf = Annotated[str | None, Option(metavar="MARK", help="What parts a row's several labels.")]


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


@command(app, text.ingested)
def szeged(
    store: Store,
    paths: Paths,
    name: Name = "szeged",
    split: Split = "train",
    encoding: Encoding = "utf-8",
    replace: Replace = False,
) -> Any:
    """The Szeged corpus: Treebank XML, Corpus 2.5, CoNLL-2009, brackets or CoNLL-U.

    Example: fsel ingest szeged szeged.xml
    """
    return store.ingest_szeged(**given(locals()))


@command(app, text.ingested)
def conll(
    store: Store,
    paths: Paths,
    name: Name = "conll",
    split: Split = "train",
    columns: Columns = None,
    encoding: Encoding = "utf-8",
    replace: Replace = False,
) -> Any:
    """A token a line: CoNLL-2000, CoNLL-U (Plus too) or HunTag's columns.

    Example: fsel ingest conll train.txt
    """
    return store.ingest_conll(**given(locals()))


@command(app, text.ingested)
def stems(
    store: Store,
    paths: Paths,
    name: Name = "stems",
    encoding: Encoding = "utf-8",
    replace: Replace = False,
) -> Any:
    """Stems with labels and optional groups, or Hunspell's hu_HU.dic with its .aff beside it.

    Example: fsel ingest stems stems.tsv
    """
    return store.ingest_stems(**given(locals()))


@command(app, text.ingested)
def text_(
    store: Store,
    paths: Annotated[list[str] | None, Argument(metavar="[PATH...]", help="Text files.")] = None,
    name: Name = "counts",
    corpus: Annotated[
        str | None, Option(metavar="SOURCE", help="Count this source instead.")
    ] = None,
    order: Annotated[int, Option(help="The longest n-grams, up to 5.")] = 2,
    lowercase: Annotated[bool, Option("--lowercase", help="Merge letter cases.")] = False,
    lines: Annotated[bool, Option("--lines", help="A line break ends a sentence.")] = False,
    min_count: Annotated[int, Option(help="Leave out rarer n-grams.")] = 1,
    encoding: Encoding = "utf-8",
    replace: Replace = False,
) -> Any:
    """Count the n-grams of running text, with punctuation and sentence boundaries.

    Example: fsel ingest text novel.txt
    """
    return store.ingest_text(**given(locals()))


@command(app, text.ingested)
def documents(
    store: Store,
    paths: Paths,
    name: Name = "documents",
    split: Split = "train",
    text: TextColumn = None,
    label: Label = None,
    group: Group = None,
    any_of: AnyOf = None,
    encoding: Encoding = "utf-8",
    replace: Replace = False,
) -> Any:
    """Labelled texts: a folder per class, or CSV, TSV, JSON Lines or Parquet.

    Example: fsel ingest documents reviews.csv
    """
    return store.ingest_documents(**given(locals()))


@command(app, text.built)
def table(
    store: Store,
    paths: Paths,
    name: Name = "table",
    split: Split = "train",
    label: Label = None,
    group: Group = None,
    any_of: AnyOf = None,
    categorical: Annotated[
        str | None, Option(metavar="A,B", help="Numbers that are codes.")
    ] = None,
    ignore: Annotated[str | None, Option(metavar="A,B", help="Columns to leave out.")] = None,
    encoding: Encoding = "utf-8",
    replace: Replace = False,
) -> Any:
    """Categorical and numeric columns, straight to a dataset.

    Example: fsel ingest table weather.csv --label Play --name weather
    """
    return store.ingest_table(**given(locals()))


@command(app, text.built)
def svmlight(
    store: Store,
    paths: Paths,
    name: Name = "svmlight",
    split: Split = "train",
    replace: Replace = False,
) -> Any:
    """svmlight or LIBSVM files, straight to a dataset.

    Example: fsel ingest svmlight data.svm
    """
    return store.ingest_svmlight(**given(locals()))
