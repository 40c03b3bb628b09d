"""The chapter's datasets: four classes with the wide and the narrow set, and the Penn tags."""

from fsel.reproduce.notebook import Notebook
from fsel.spec.results.store import EntryStatus

WIDE, NARROW, PENN = "thesis-pos", "thesis-pos-narrow", "thesis-penn"
SETS = {"wide": WIDE, "narrow": NARROW}
DIAGNOSTIC_WORDS = 350


def build_four_classes(book: Notebook) -> None:
    ngrams, labels = _sources(book)
    wide, _ = (
        book.store.features_pos(
            name=name,
            ngrams=ngrams.name,
            labels=labels.name,
            diagnostics=DIAGNOSTIC_WORDS,
            narrow=name == NARROW,
            four_classes=True,
        )
        for name in (WIDE, NARROW)
    )
    source = ngrams.params
    if source["sample"] or labels.params["sample"]:
        book.missing.append(
            "real n-grams and a word list, so chapter 2 ran on the built-in sample. Get Google Books "
            "or Web 1T (docs/corpora.md), then `fsel ingest ngrams PATH` and `fsel ingest ldv PATH`."
        )
    book.differs(
        "n-grams",
        "Web 1T: no bigram under 40; with punctuation and sentence boundaries",
        f"{ngrams.name}: {source['total']:,} tokens, cut-off {source['cutoff']}; "
        f"{wide.coverage:.0%} of bands known",
    )
    sizes = ", ".join(f"{n:,} {label}s" for label, n in wide.labels.items())
    book.differs(
        "words",
        "3,600 adjectives, 1,000 nouns, 1,000 verbs, 800 adverbs; in section 2.6, 5,000 nouns and "
        "5,000 others",
        f"{labels.name}: {sizes}",
        labels,
    )


def build_penn(book: Notebook) -> bool:
    """Whether the store has a treebank to build it from."""
    if not (treebank := book.source("tokens", "ptb", "ptb")):
        book.missing.append(
            "the Penn Treebank, for figures 2.6 to 2.8. NLTK's data has a free sample: "
            "`fsel ingest ptb treebank.zip`."
        )
        return False
    built = book.store.features_pos(
        name=PENN, ngrams=_sources(book)[0].name, labels=treebank.name, diagnostics=DIAGNOSTIC_WORDS
    )
    enough = sum(words >= 10 for words in built.labels.values())
    tokens = sum(split["tokens"] for split in treebank.holds.values())
    here = f"{tokens:,} tokens; {enough} tags with 10 words"
    book.differs("Penn Treebank", "about 7 million words; 21 tags with 10 words", here)
    return True


def _sources(book: Notebook) -> tuple[EntryStatus, EntryStatus]:
    """The n-grams and the word list: the user's own, or else the built-in sample."""
    if not book.source("bigrams", "ngrams"):
        status = book.store.status()
        taken = any(entry.name == "ngrams" for entry in (*status.sources, *status.datasets))
        book.store.ingest_ngrams(name="demo-ngrams" if taken else "ngrams")
    if not book.source("lexicon", "ldv"):
        book.store.ingest_ldv()
    ngrams, labels = book.source("bigrams", "ngrams"), book.source("lexicon", "ldv")
    assert ngrams and labels
    return ngrams, labels
