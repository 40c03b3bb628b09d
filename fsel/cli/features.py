"""`fsel features ...`"""

from typing import Annotated, Any

from typer import Argument, Option

from fsel.api import Store
from fsel.cli.base import MaybeName, Name, command, given, group
from fsel.report import text

app = group("Build a dataset (instances, features, cells) from what is in the store.")

Corpus = Annotated[str | None, Option(metavar="SOURCE", help="The corpus.")]
History = Annotated[bool | None, Option(help="Use the two labels before a token.")]
MinCount = Annotated[int | None, Option(help="Use features that so many training rows have.")]
Templates = Annotated[
    list[str] | None, Option(help="Instead of the usual ones, as 'tag[-1]|form[0]'. Repeatable.")
]
Config = Annotated[str | None, Option(metavar="FILE", help="These options as a TOML file.")]


@command(app, text.built)
def pos(
    store: Store,
    name: MaybeName = None,
    ngrams: Annotated[str | None, Option(metavar="SOURCE", help="The n-grams.")] = None,
    labels: Annotated[
        str | None, Option(metavar="SOURCE", help="A word list, a treebank or tagged n-grams.")
    ] = None,
    narrow: Annotated[bool, Option("--narrow", help="Drop the typical band.")] = False,
    drop_band: Annotated[str | None, Option(help="Drop typical, neutral or unlikely.")] = None,
    four_classes: Annotated[
        bool,
        Option("--four-classes", help="Only noun, verb, adjective, adverb; merge tags to them."),
    ] = False,
    diagnostics: Annotated[int, Option(help="How many frequent words serve as context.")] = 350,
    vocabulary: Annotated[int, Option(help="Classify only words among the top so many.")] = 100_000,
) -> Any:
    """Word classes from bigram ratios with frequent words.

    Example: fsel features pos --narrow
    """
    return store.features_pos(**given(locals()))


@command(app, text.built)
def elision(
    store: Store,
    name: MaybeName = None,
    stems: Annotated[str | None, Option(metavar="SOURCE", help="The stems.")] = None,
    short: Annotated[bool, Option("--short", help="Only the last 7 phonemes, not 10.")] = False,
    positions: Annotated[int | None, Option(help="How many phonemes from the end.")] = None,
    span: Annotated[int, Option(help="The longest span.")] = 4,
    extras: Annotated[str | None, Option(help="Add any of suffix,shape,size; or all.")] = None,
    graphemes: Annotated[str | None, Option(metavar="FILE", help="Spelling to phonemes.")] = None,
    phonemes: Annotated[str | None, Option(metavar="FILE", help="Phonemes to features.")] = None,
    use: Annotated[str | None, Option(metavar="A,B", help="Only these feature columns.")] = None,
) -> Any:
    """Products of phonological features over the end of a stem.

    Example: fsel features elision --short
    """
    return store.features_elision(**given(locals()))


@command(app, text.built)
def chunk(
    store: Store,
    name: Name = "chunk",
    corpus: Corpus = None,
    types: Annotated[
        str | None, Option(metavar="A,B", help="Chunk types, or all. Default: NP.")
    ] = None,
    scheme: Annotated[int, Option(help="5 labels, or HunTag's 8.")] = 5,
    radius: Annotated[
        int | None, Option(help="Reach of forms, trigrams and tags: 5 for maximal NPs, else 2.")
    ] = None,
    pattern_radius: Annotated[int | None, Option(help="Reach of tag patterns: 3.")] = None,
    conjunctions: Annotated[bool | None, Option(help="Add pairs of words and tags.")] = None,
    history: History = None,
    min_count: MinCount = None,
    template: Templates = None,
    config: Config = None,
) -> Any:
    """Chunk labels from a window of forms, character trigrams and tags.

    Example: fsel features chunk --corpus conll --types NP
    """
    return store.features_chunk(**given(locals()))


@command(app, text.built)
def tag(
    store: Store,
    name: Name = "tag",
    corpus: Corpus = None,
    radius: Annotated[int | None, Option(help="Words on each side: 2.")] = None,
    history: History = None,
    min_count: MinCount = None,
    template: Templates = None,
    config: Config = None,
) -> Any:
    """Tags from nearby words, affixes and the two tags before: a maximum-entropy Markov tagger.

    Example: fsel features tag --corpus conll
    """
    return store.features_tag(**given(locals()))


@command(app, text.built)
def text_(
    store: Store,
    name: Name = "text",
    documents: Annotated[str | None, Option(metavar="SOURCE", help="The documents.")] = None,
    words: Annotated[str | None, Option(metavar="A:B", help="Word n-grams. Default: 1:2.")] = None,
    chars: Annotated[str | None, Option(metavar="A:B", help="Character n-grams.")] = None,
    values: Annotated[str, Option(help="binary, counts or tfidf.")] = "binary",
    min_count: MinCount = None,
    keep_case: Annotated[bool, Option("--keep-case", help="Do not lower-case.")] = False,
) -> Any:
    """Word and character n-grams of documents.

    Example: fsel features text --words 1:2
    """
    return store.features_text(**given(locals()))


@command(app, text.built)
def sql(
    store: Store,
    sql: Annotated[str, Argument(metavar="QUERY", help="Gives instance, label and feature.")],
    name: Name = "sql",
) -> Any:
    """Your own features: a query with a row per cell, and maybe value, split and group.

    Example: fsel features sql "select word as instance, label, word[-2:] as feature from lexicon"
    """
    return store.features_sql(**given(locals()))
