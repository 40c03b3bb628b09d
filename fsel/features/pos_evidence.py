"""The counts and ratios behind part-of-speech features, for `explain`."""

from itertools import zip_longest

import polars as pl

from fsel.features.pos_bands import FEATURE_NAME, NAME, PosRecipe, ratios_of
from fsel.features.task import Evidence
from fsel.runtime.errors import FselError
from fsel.spec.options.ngrams import BANDS
from fsel.spec.options.showing import ExplainWordOptions
from fsel.spec.recipes import Recipe
from fsel.spec.results.showing import WordExplanation
from fsel.sql import literal
from fsel.store.catalog import Catalog

_COUNTS = ("ratio", "count", "expected", "word_count", "diagnostic_count")


def explain_word(store: Catalog, options: ExplainWordOptions) -> WordExplanation:
    word, dataset = options.word, options.dataset
    built = [name for name, entry in store.manifest().entries.items() if entry.kind == NAME]
    if not built or (dataset and store.entry(dataset, "dataset").kind != NAME):
        raise FselError("This needs a part-of-speech dataset. Run `fsel features pos` first.")
    recipe = PosRecipe.from_json(
        store.entry(dataset or (NAME if NAME in built else built[0])).params
    )
    ratios = ratios_of(store, recipe, [word])
    if not len(ratios):
        raise FselError(f"{recipe.ngrams!r} knows no neighbour of {word!r}. Mind the letter case.")
    # The most telling first: the highest ratio, the highest count, or the most expected.
    telling = (
        pl.when(band="typical")
        .then("ratio")
        .when(band="neutral")
        .then("count")
        .otherwise("expected")
    )
    shown = (
        ratios.sort(telling, "diagnostic", descending=[True, False])
        .group_by("side", "band")
        .head(options.top)
    )
    columns = {
        f"{side} {band}": shown.filter(side=side, band=band)
        for side in ("left", "right")
        for band in BANDS
    }
    lines = zip_longest(*(each["diagnostic"] for each in columns.values()))
    return WordExplanation(
        summary=f"{word!r} occurs {ratios['word_count'][0]:,} times in {recipe.total:,} tokens. "
        "A left neighbour comes before it. No count means below the cut-off.",
        neighbours=[dict(zip(columns, line, strict=True)) for line in lines],
        counts=pl.concat(columns.values())
        .select("side", "diagnostic", "band", *_COUNTS)
        .to_dicts(),
    )


def _of_word(store: Catalog, recipe: Recipe, word: str) -> pl.DataFrame:
    return ratios_of(store, PosRecipe.from_json(recipe), [word]).select("feature", *_COUNTS)


def _of_feature(dataset: str, feature: str) -> str:
    return f"""
        select word as name, ratio, count, expected from ratios
        where dataset = {literal(dataset)} and {FEATURE_NAME} = {literal(feature)}"""


EVIDENCE = Evidence(_of_word, _of_feature)
