"""From an n-gram source to the band of each word beside each diagnostic word."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

lazy import polars as pl
lazy from duckdb import DuckDBPyConnection

from fsel import sql
from fsel.features.pos_counts import COUNT_TABLES, Counts
from fsel.linguistics.lowercase import lower
from fsel.runtime.progress import log
from fsel.spec.recipes import Recipe
from fsel.sql import literal
from fsel.store.catalog import Catalog

NAME = "pos"


class PosRecipe(Recipe):
    ngrams: str  # the source
    bands: list[str]  # those that are features; on a ladder, from the lowest up
    diagnostics: int  # how many of the most frequent words are diagnostic
    diagnostic_words: list[str] | None = None  # those that were listed instead
    thresholds: list[float] | None = None  # rising; older recipes have the thesis's, and no key
    affixes: int = 0
    vocabulary: int | None = None  # these two chose the rows, and do not limit new words
    min_word_count: int = 1
    lowercase: bool
    total: int  # of the source, when the dataset was built
    # Whether an absent bigram needs 5 expected, and a first word that has other bigrams, to be
    # unlikely. Format 1 did without, and its models must get the features that they learnt from.
    guards_absence: bool = False

    @property
    def is_ladder(self) -> bool:
        return is_ladder(self.thresholds)


def is_ladder(thresholds: Sequence[float] | None) -> bool:
    """Whether a pair has a feature for each threshold that it passes, and not one for its band."""
    return thresholds is not None and len(thresholds) != 2


def band_names(thresholds: Sequence[float] | None) -> str:
    """An SQL list of all the bands, from the lowest up."""
    return f"_band_names(_limits({literal(thresholds)}))"


def diagnostics_of(counts: Counts, recipe: PosRecipe, also: Sequence[str] = ()) -> str:
    """A query for the `word` and `count` of each diagnostic word."""
    frequent = counts.words(recipe.diagnostics)
    if listed := [*(recipe.diagnostic_words or ()), *also]:
        return f"({frequent}) union ({counts.named(listed)})"
    return frequent


def pair_up(db: DuckDBPyConnection, counts: Counts, recipe: PosRecipe) -> None:
    """Make the table `pairs` from the table `words`. They are as ranked_pairs and ranked_words."""
    name, guarded = literal(counts.name), recipe.guards_absence
    first_words = counts.first_words() if guarded else "select word as w1 from words"
    db.execute(f"""
        {sql.text("banded_pairs")}
        create type band_name as enum (select unnest({band_names(recipe.thresholds)}));
        create view starters as select {name} as source, w1 from ({first_words});
        create table pairs as
        select * replace (band::band_name as band)
        from banded_pairs(
            {name}, 'words', {counts.total}::bigint, {literal(counts.params.cutoff)}::bigint,
            thresholds := {literal(recipe.thresholds)},
            first_words := 'starters' {"" if guarded else ", least_expected := 0"}
        )
    """)


@contextmanager
def looking_up(
    store: Catalog, recipe: PosRecipe, words: list[str], also: Sequence[str] = ()
) -> Iterator[DuckDBPyConnection]:
    """A database with `words` and `pairs` for any words, as `recipe` would have them.

    Its table `asked` has each one's `row` and `word`, and `described` each distinct `word` with its
    `rank`, which is null if the n-grams know nothing of it. `also` are diagnostic words too, in
    case the most frequent ones have changed.
    """
    name = store.source_with(["bigrams"], recipe.ngrams, "--store", "fsel ingest ngrams")
    counts = Counts(store, name)
    counts.check_limits(recipe.diagnostics, 0)
    if counts.total != recipe.total:
        log.warning("The n-grams in %r have changed since these features were built.", name)
    spelt = list(map(lower, words)) if recipe.lowercase else words
    with store.connect({name: counts.entry}, COUNT_TABLES) as db:
        counts.check_diagnostics(db, recipe.diagnostic_words or ())
        db.register(
            "given", pl.DataFrame({"word": spelt}, {"word": pl.String}).with_row_index("row")
        )
        db.execute(f"""
            create table asked as from given;
            create table words as
            select
                '' as dataset, (row_number() over ())::int as rank, word, count,
                {counts.total} as total,
                one.word is not null as is_classified, two.word is not null as is_diagnostic
            from (from ({counts.with_bigrams(db)}) semi join asked using (word)) as one
            full join ({diagnostics_of(counts, recipe, also)}) as two using (word, count);
            create table described as
            select distinct word, rank from asked left join words using (word);
        """)
        pair_up(db, counts, recipe)
        yield db
