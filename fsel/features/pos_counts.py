"""An n-gram source as part-of-speech features see it: its words, and what it kept of their bigrams."""

from collections.abc import Sequence

lazy from duckdb import DuckDBPyConnection

from fsel import sql
from fsel.runtime.errors import FselError
from fsel.spec.ngrams import FIRST_WORDS, NgramParams, OrderFacts
from fsel.sql import literal
from fsel.store.catalog import Catalog

COUNT_TABLES = ("unigrams", "bigrams")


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

    def check_diagnostics(self, db: DuckDBPyConnection, words: Sequence[str]) -> None:
        """As `check_limits`, for diagnostic words that are listed."""
        if not (kept := self.bigrams.only_pos) or not words:
            return
        top = {word for word, _ in db.execute(self.words(kept.diagnostics)).fetchall()}
        if outside := set(words).difference(top, self.bigrams.boundaries or ()):
            raise FselError(
                f"{self.name!r} was ingested with --only-pos for its {kept.diagnostics} most "
                f"frequent words, and {min(outside)!r} is not among them. Ingest it again with "
                "more --diagnostics, or without --only-pos."
            )

    def words(self, top: int | None = None) -> str:
        """A query for `word` and `count`: all words, or the `top` most frequent.

        A sentence boundary that has no unigram has the count of its bigrams.
        """
        query = f"select word, count from unigrams where source = {literal(self.name)}"
        limit = "" if top is None else f" order by count desc, word limit {top}"
        if not (boundaries := self.bigrams.boundaries):
            return query + limit
        rows = ", ".join(f"({literal(mark)}, {count})" for mark, count in boundaries.items())
        listed = f"{query} and word in {literal(list(boundaries))}"
        missing = f"from (values {rows}) marks(word, count) anti join ({listed}) using (word)"
        return f"from (({query}{limit}) union all {missing}){limit}"

    def named(self, words: Sequence[str]) -> str:
        """As `words`: those of a list."""
        return f"from ({self.words()}) where word in (select unnest({literal(words)}::text[]))"

    def least_count(self, db: DuckDBPyConnection, vocabulary: int) -> int:
        """The count that a word needs to be in the vocabulary. Equal counts are all in or all out."""
        last = (
            f"select min(count) from (from ({self.words()}) order by count desc limit {vocabulary})"
        )
        [(least,)] = db.execute(last).fetchall()
        if (kept := self.bigrams.only_pos) and not kept.keeps_ties:
            frequent = f"select count(*) from unigrams where source = {literal(self.name)} and count >= {least}"
            if db.execute(frequent).fetchall()[0][0] > kept.vocabulary:
                return int(least) + 1  # the source has bigrams for only some words of that count
        return int(least)

    def with_bigrams(self, db: DuckDBPyConnection) -> str:
        """As `words`: those whose bigrams the ingest kept."""
        if not (kept := self.bigrams.only_pos):
            return self.words()
        if not kept.keeps_ties:
            return self.words(kept.vocabulary)
        return f"from ({self.words()}) where count >= {self.least_count(db, kept.vocabulary)}"

    def first_words(self) -> str:
        """A query for `w1`: the words that started a bigram before any filter, with repeats."""
        if files := self.store.files(self.name, self.entry, FIRST_WORDS):
            return f"select w1 from {sql.read_parquet(map(sql.unglobbed, files))}"
        return f"select w1 from bigrams where source = {literal(self.name)}"
