"""From words and their bands to named columns, and to each word's row of the matrix.

A dataset and a model's new words both come through here, so they get the same features.
"""

from collections.abc import Iterable

from fsel.features.pos_bands import PosRecipe
from fsel.sql import literal

SIDES = ("left", "right")
CONTEXT_NAME = "side || ':' || diagnostic"  # a feature's name goes on with a colon and a band


def context_of(feature: str) -> str | None:
    """Such as `left:to`, for `left:to:typical`. None for an affix."""
    return feature.rpartition(":")[0] if feature.partition(":")[0] in SIDES else None


def diagnostics_in(features: Iterable[str]) -> list[str]:
    return sorted({each.partition(":")[2] for each in map(context_of, features) if each})


def bands_given(recipe: PosRecipe) -> str:
    """A query for each `band` and each band whose feature it `gives`: on a ladder, all lower rungs."""
    bands = f"unnest({literal(recipe.bands)}::text[]) with ordinality"
    return f"""
        select own.band, other.band as gives
        from {bands} as own(band, place), {bands} as other(band, place)
        where other.place {"<=" if recipe.is_ladder else "="} own.place"""


def affixes(recipe: PosRecipe) -> str:
    """A query for the affixes of the words in the table `described`. A letter keeps its marks."""
    return f"""
        select
            word, kind, letters,
            if(kind = 'prefix', left_grapheme(word, letters), right_grapheme(word, letters)) as affix
        from described, range(1, {recipe.affixes} + 1) l(letters), unnest(['prefix', 'suffix']) k(kind)
        where length_grapheme(word) >= letters"""


def matrix(recipe: PosRecipe, only: str | None = None) -> str:
    """SQL that makes `columns` and `word_rows` from the tables `described`, `words` and `pairs`.

    Columns are numbered in name order; `only` is a table with the `name` of each one to keep.
    `known` counts a word's bands, whether or not they have a column. An affix's attribute has a
    space in it, so that no word of the n-grams is spelt like it.
    """
    wanted = f"name in (select name from {only})" if only else "true"
    return f"""
        create table contexts as
        select
            rank as diagnostic_rank, side = 'left' as is_left, gives, word as diagnostic,
            {CONTEXT_NAME} || ':' || gives as name
        from words, unnest({literal(SIDES)}) s(side), unnest({literal(recipe.bands)}::text[]) b(gives)
        where is_diagnostic and {wanted};

        create table affixes as
        select word, kind || ':' || affix as name, letters || '-letter ' || kind as attribute
        from ({affixes(recipe)})
        where {wanted};

        create table columns as
        select (row_number() over (order by name) - 1)::int as feature, name, attribute
        from (
            select name, diagnostic as attribute from contexts
            union all
            select name, min(attribute) from affixes group by name
        );

        create table word_rows as
        with of_band as (
            select diagnostic_rank, is_left, band::band_name as band, list(feature) as features
            from contexts join columns using (name) join ({bands_given(recipe)}) using (gives)
            group by all
        ),
        by_context as (
            select word_rank as rank, count(*) as known, flatten(list(features)) as of_contexts
            from pairs left join of_band using (diagnostic_rank, is_left, band)
            group by word_rank
        ),
        by_spelling as (
            select word, list(feature) as of_affixes
            from affixes join columns using (name)
            group by word
        )
        select
            word, coalesce(known, 0) as known,
            list_sort(list_concat(of_contexts, of_affixes, []::int[])) as features
        from described left join by_context using (rank) left join by_spelling using (word);
    """
