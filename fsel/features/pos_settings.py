"""From the options of `features pos` to its recipe."""

import unicodedata
from collections.abc import Sequence
from os import PathLike

lazy from duckdb import DuckDBPyConnection

from fsel.features.pos_bands import NAME, PosRecipe, band_names, is_ladder
from fsel.features.pos_counts import Counts
from fsel.linguistics.lowercase import lower
from fsel.runtime.errors import FselError
from fsel.runtime.progress import log
from fsel.spec.options.ngrams import BANDS, MAX_DIAGNOSTICS, PosOptions
lazy from fsel.io.name_lists import read_names

MAX_THRESHOLDS = 50


def check(options: PosOptions) -> None:
    """Refuse options that do not go together."""
    thresholds, is_listed = options.thresholds, options.diagnostic_words is not None
    if not 0 < len(thresholds) <= MAX_THRESHOLDS:
        raise FselError(f"--thresholds takes from 1 to {MAX_THRESHOLDS} ratios, such as 0.2,5.")
    if too_fine := [each for each in thresholds if round(each, 6) != each]:
        raise FselError(f"--thresholds takes at most six decimals, not {too_fine[0]}.")
    if is_ladder(thresholds) and (options.narrow or options.drop_band):
        raise FselError(
            "--narrow and --drop-band need the three bands of two --thresholds. With any other "
            "number of thresholds, list only those that you want."
        )
    if is_listed and "diagnostics" in options.given:
        raise FselError("Give either --diagnostics or --diagnostic-words.")
    if not (is_listed or options.diagnostics or options.affixes):
        raise FselError("--diagnostics 0 leaves no features. Give --affixes too.")


def recipe_for(db: DuckDBPyConnection, counts: Counts, options: PosOptions) -> PosRecipe:
    thresholds, listed = sorted(options.thresholds), options.diagnostic_words
    diagnostics = options.diagnostics if listed is None else 0
    counts.check_limits(diagnostics, options.vocabulary)
    if is_ladder(thresholds):
        [(bands,)] = db.execute(f"select {band_names(thresholds)}[2:]").fetchall()
    else:
        dropped = {options.drop_band, "typical" if options.narrow else None}
        bands = [band for band in BANDS if band not in dropped]
    return PosRecipe(
        task=NAME,
        ngrams=counts.name,
        bands=bands,
        diagnostics=diagnostics,
        diagnostic_words=None if listed is None else _diagnostic_words(db, counts, listed),
        thresholds=thresholds,
        affixes=options.affixes,
        vocabulary=options.vocabulary,
        min_word_count=options.min_word_count,
        lowercase=counts.is_lower,
        total=counts.total,
        guards_absence=True,
    )


def _diagnostic_words(
    db: DuckDBPyConnection, counts: Counts, given: str | PathLike[str] | Sequence[str]
) -> list[str]:
    """Those of a file or a list that the n-grams have, spelt as they are there."""
    where = "--diagnostic-words"
    if isinstance(given, str | PathLike):
        where, given = str(given), read_names(given)
    spelt = (unicodedata.normalize("NFC", str(word).strip()) for word in given)
    words = list(dict.fromkeys(lower(word) if counts.is_lower else word for word in spelt if word))
    if not 0 < len(words) <= MAX_DIAGNOSTICS:
        raise FselError(
            f"{where} must have from 1 to {MAX_DIAGNOSTICS:,} words, not {len(words):,}."
        )
    if damaged := [word for word in words if "\0" in word]:
        raise FselError(f"{where} has a NUL in the word {damaged[0]!r}.")
    found = {word for word, _ in db.execute(counts.named(words)).fetchall()}
    missing = [word for word in words if word not in found]
    if not found:
        raise FselError(
            f"{counts.name!r} has no word of {where}, such as {missing[0]!r:.60}. Give one word a "
            "line, spelt as in the n-grams."
        )
    if missing:
        log.warning(
            f"{counts.name!r} lacks {len(missing):,} of the {len(words):,} diagnostic words, which "
            f"are left out: {', '.join(map(repr, missing[:10]))}{', ...' if missing[10:] else '.'}"
        )
    counts.check_diagnostics(db, sorted(found))
    return sorted(found)
