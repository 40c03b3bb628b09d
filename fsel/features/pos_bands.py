"""From an n-gram source to the band of each word beside each diagnostic word."""

from typing import TYPE_CHECKING

from fsel import sql
from fsel.linguistics.lowercase import lower
from fsel.runtime.errors import FselError
from fsel.runtime.progress import log
from fsel.spec.ngrams import FIRST_WORDS, NgramParams, OrderFacts
from fsel.spec.options.ngrams import BANDS
from fsel.spec.recipes import Recipe
from fsel.sql import literal
from fsel.store.catalog import Catalog

if TYPE_CHECKING:
    import polars as pl
    from duckdb import DuckDBPyConnection

NAME = "pos"
FEATURE_NAME = "side || ':' || diagnostic || ':' || band"
BAND = f"enum{BANDS}"
COUNT_TABLES = ("unigrams", "bigrams")


class PosRecipe(Recipe):
    ngrams: str  # the source
    bands: list[str]
    diagnostics: int
    lowercase: bool
    total: int  # of the source, when the dataset was built
    # Whether an absent bigram needs 5 expected, and a first word that has other bigrams, to be
    # unlikely. Format 1 did without, and its models must get the features that they learnt from.
    guards_absence: bool = False


class Counts:
    """A source with unigrams and bigrams."""

    def __init__(self, store: Catalog, name: str) -> None:
        self.store, self.name, self.entry = store, name, store.entry(name)
        self.params = NgramParams.from_json(self.entry.params)
        self.bigrams = OrderFacts.from_json(self.entry.pieces["bigrams"].facts)
        if "unigrams" not in self.entry.pieces or self.params.total is None:
            raise FselError(
                f"The source {name!r} has no unigrams. Add them with `fsel ingest ngrams`."
            )
        self.total = self.params.total
        self.is_lower = self.params.sample or self.bigrams.lowercase

    def check_limits(self, diagnostics: int, vocabulary: int) -> None:
        """Refuse to take a bigram for rare when the ingest may have left it out."""
        if not (kept := self.bigrams.only_pos):
            return
        if kept.unigrams != self.entry.pieces["unigrams"].files:
            raise FselError(
                f"The bigrams of {self.name!r} were filtered by other unigrams. Ingest them again."
            )
        if diagnostics > kept.diagnostics or vocabulary > kept.vocabulary:
            raise FselError(
                f"{self.name!r} was ingested with --only-pos for {kept.diagnostics} diagnostic "
                f"words and a vocabulary of {kept.vocabulary}. Stay within those, or ingest it "
                "again with more."
            )

    def words(self, top: int | None = None) -> str:
        """A query for `word` and `count`: all words, or the `top` most frequent.

        A sentence boundary that has no unigram has the count of its bigrams.
        """
        query = f"select word, count from unigrams where source = {literal(self.name)}"
        limit = f" order by count desc, word limit {top}" if top else ""
        if not (boundaries := self.bigrams.boundaries):
            return query + limit
        rows = ", ".join(f"({literal(mark)}, {count})" for mark, count in boundaries.items())
        listed = f"{query} and word in {literal(list(boundaries))}"
        missing = f"from (values {rows}) marks(word, count) anti join ({listed}) using (word)"
        return f"from (({query}{limit}) union all {missing}){limit}"

    def least_count(self, db: "DuckDBPyConnection", vocabulary: int) -> int:
        """The count that a word needs to be in the vocabulary. Equal counts are all in or all out."""
        [(least,)] = db.execute(f"select min(count) from ({self.words(vocabulary)})").fetchall()
        if (kept := self.bigrams.only_pos) and not kept.keeps_ties:
            frequent = f"select count(*) from unigrams where source = ? and count >= {least}"
            if db.execute(frequent, [self.name]).fetchall()[0][0] > kept.vocabulary:
                return int(least) + 1  # the source has bigrams for only some words of that count
        return int(least)

    def with_bigrams(self, db: "DuckDBPyConnection") -> str:
        """As `words`: those whose bigrams the ingest kept."""
        if not (kept := self.bigrams.only_pos):
            return self.words()
        if not kept.keeps_ties:
            return self.words(kept.vocabulary)
        return f"from ({self.words()}) where count >= {self.least_count(db, kept.vocabulary)}"

    def pair_up(self, db: "DuckDBPyConnection", guards_absence: bool = True) -> None:
        """Make the table `pairs` from the table `words`."""
        name = literal(self.name)
        if not guards_absence:
            first_words = "(select word as w1 from words)"
        elif files := self.store.files(self.name, self.entry, FIRST_WORDS):
            first_words = sql.read_parquet(map(sql.unglobbed, files))
        else:
            first_words = f"bigrams where source = {name}"
        db.execute(f"""
            {sql.text("banded_pairs")}
            create view starters as select {name} as source, w1 from {first_words};
            create table pairs as
            select * replace (band::{BAND} as band)
            from banded_pairs(
                {name}, 'words', {self.total}::bigint, {literal(self.params.cutoff)}::bigint,
                first_words := 'starters' {"" if guards_absence else ", least_expected := 0"}
            )
        """)


def ratios_of(
    store: Catalog, recipe: PosRecipe, words: list[str], beside: list[str] | None = None
) -> "pl.DataFrame":
    """The `ratios` of any words, with each one's `row` and `feature`, as `recipe` would have them.

    `beside` are diagnostic words too, in case the n-grams' most frequent ones have changed.
    """
    import polars as pl

    name = store.source_with(["bigrams"], recipe.ngrams, "--store", "fsel ingest ngrams")
    counts = Counts(store, name)
    counts.check_limits(recipe.diagnostics, 0)
    if counts.total != recipe.total:
        log.warning("The n-grams in %r have changed since these features were built.", name)
    spelt = list(map(lower, words)) if recipe.lowercase else words
    asked = pl.DataFrame({"word": spelt}, {"word": pl.String}).with_row_index("row")
    with store.connect({name: counts.entry}, COUNT_TABLES) as db:
        db.register("asked", asked)
        db.execute(f"""
            create table words as
            select
                '' as dataset, row_number() over () as rank, word, count, {counts.total} as total,
                word in (select word from asked) as is_classified,
                word in (select word from ({counts.words(recipe.diagnostics)}))
                    or word in {literal(beside or [])}::text[] as is_diagnostic
            from ({counts.with_bigrams(db)})
            where is_classified or is_diagnostic
        """)
        counts.pair_up(db, recipe.guards_absence)
        db.execute(f"""
            create view ranked_words as from words;
            create view ranked_pairs as select '' as dataset, * from pairs;
            {sql.text("ratios")}
        """)
        named = (
            f"select row, {FEATURE_NAME} as feature, ratios.* from ratios join asked using (word)"
        )
        return db.sql(named).pl()
