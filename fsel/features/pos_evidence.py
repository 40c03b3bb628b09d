"""The counts and ratios behind part-of-speech features, for `explain`."""

from itertools import zip_longest

import polars as pl
lazy from duckdb import DuckDBPyConnection

from fsel import sql
from fsel.features import pos_columns
from fsel.features.pos_bands import NAME, PosRecipe, looking_up
from fsel.features.pos_columns import CONTEXT_NAME, SIDES
from fsel.features.task import Evidence
from fsel.runtime.errors import FselError
from fsel.spec.options.showing import ExplainWordOptions
from fsel.spec.recipes import Recipe
from fsel.spec.record import Json
from fsel.spec.results.showing import WordExplanation
from fsel.sql import literal
from fsel.store.catalog import Catalog

_COUNTS = "ratio, count, expected, word_count, diagnostic_count"


def explain_word(store: Catalog, options: ExplainWordOptions) -> WordExplanation:
    word, recipe = options.word, _recipe(store, options.dataset)
    with looking_up(store, recipe, [word]) as db:
        counts = _most_telling(db, options.top)
        bands = db.execute("select enum_range(null::band_name)").fetchall()[0][0][::-1]
        affixes = db.sql(
            f"select kind, letters, affix from ({pos_columns.affixes(recipe)}) order by all"
        ).pl()
    if len(counts):
        summary = (
            f"{word!r} occurs {counts['word_count'][0]:,} times in {recipe.total:,} tokens. "
            "A left neighbour comes before it. No count means below the cut-off."
        )
    else:
        summary = f"{recipe.ngrams!r} knows no neighbour of {word!r}. Mind the letter case."
        if not len(affixes):
            raise FselError(summary)
    words = {
        (side, band): counts.filter(side=side, band=band)["diagnostic"].to_list()
        for side in SIDES
        for band in bands
    }
    return WordExplanation(
        summary=summary,
        neighbours=_by_rung(words, bands) if recipe.is_ladder else _side_by_side(words),
        counts=counts.to_dicts(),
        affixes=affixes.to_dicts() or None,
    )


def _recipe(store: Catalog, dataset: str | None) -> PosRecipe:
    built = [name for name, entry in store.manifest().entries.items() if entry.kind == NAME]
    if not built or (dataset and store.entry(dataset, "dataset").kind != NAME):
        raise FselError("This needs a part-of-speech dataset. Run `fsel features pos` first.")
    return PosRecipe.from_json(store.entry(dataset or (NAME if NAME in built else built[0])).params)


def _spell_out(db: DuckDBPyConnection) -> None:
    """Make the view `ratios` of the words that were looked up."""
    db.execute(f"""
        create view ranked_words as from words;
        create view ranked_pairs as select '' as dataset, * from pairs;
        {sql.text("ratios")}
    """)


def _most_telling(db: DuckDBPyConnection, top: int) -> pl.DataFrame:
    """The `top` of each side and band.

    In the lowest band, those that were most expected; in `neutral`, those with the highest count;
    and otherwise those with the highest ratio.
    """
    _spell_out(db)
    return db.sql(f"""
        select side, diagnostic, band::text as band, {_COUNTS}
        from (
            select *, case
                when band = enum_first(band) then expected
                when band::text = 'neutral' then count
                else ratio
            end as telling
            from ratios
        ) as found
        qualify row_number() over (partition by side, band order by telling desc, diagnostic) <= {top}
        order by side, found.band desc, telling desc, diagnostic
    """).pl()


def _side_by_side(words: dict[tuple[str, str], list[str]]) -> list[Json]:
    """A column for each side and band, as in the thesis's tables."""
    headings = list(map(" ".join, words))
    return [dict(zip(headings, line, strict=True)) for line in zip_longest(*words.values())]


def _by_rung(words: dict[tuple[str, str], list[str]], bands: list[str]) -> list[Json]:
    """A row for each band that has a word, since a ladder's bands would not fit side by side."""
    return [
        {"band": band} | {side: " ".join(words[side, band]) for side in SIDES}
        for band in bands
        if any(words[side, band] for side in SIDES)
    ]


def _of_word(store: Catalog, stored: Recipe, word: str) -> pl.DataFrame:
    recipe = PosRecipe.from_json(stored)
    with looking_up(store, recipe, [word]) as db:
        _spell_out(db)
        return db.sql(f"""
            select {CONTEXT_NAME} || ':' || gives as feature, {_COUNTS}
            from ratios inner join ({pos_columns.bands_given(recipe)}) using (band)
        """).pl()


def _of_feature(dataset: str, feature: str) -> str:
    """The instances that have the feature are among these."""
    if (context := pos_columns.context_of(feature)) is None:  # an affix has no counts behind it
        return f"select name from instances where dataset = {literal(dataset)}"
    return f"""
        select word as name, ratio, count, expected from ratios
        where dataset = {literal(dataset)} and {CONTEXT_NAME} = {literal(context)}"""


EVIDENCE = Evidence(_of_word, _of_feature)
