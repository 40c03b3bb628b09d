"""A text recipe and its rule for words, as the plain data that `TextCells` takes."""

from collections.abc import Callable
from functools import cache

import numpy as np

from fsel.deploy.standalone.texts import kind_finder
from fsel.features.text_ngrams import TextRecipe
from fsel.linguistics.lowercase import NEWER_CAPITALS, lower
from fsel.linguistics.word_regex import EVERY_CODE, code_points_by_kind, ranges_of, with_backslashes
from fsel.linguistics.word_rules import CHARACTERS, RESPELLINGS, SKLEARN_WORDS, WORDS, Rule
from fsel.spec.record import Json

BLOCK = 8192  # code points whose kinds are looked up together


def text_settings(recipe: TextRecipe) -> Json:
    """All but `kinds`, which is slow to make: see `kinds_table` and `kinds_on_demand`."""
    as_sklearn = recipe.word_rule == "sklearn"
    respellings = [[old, with_backslashes(new)] for old, new in RESPELLINGS.items()]
    return {
        "words": recipe.words,
        "chars": recipe.chars,
        "binary": recipe.cells == "binary",
        "keep_case": recipe.keep_case,
        "capitals": [NEWER_CAPITALS, lower(NEWER_CAPITALS)],
        "plain_i": recipe.plain_i,
        "word_rule": recipe.word_rule,
        "respellings": [] if as_sklearn else respellings,
        "word": _as_data(SKLEARN_WORDS if as_sklearn else WORDS),
        "character": None if as_sklearn else _as_data(CHARACTERS),
    }


def _as_data(rule: Rule) -> Json:
    ends = dict.fromkeys(rule.words, True) | dict.fromkeys(rule.signs, False)
    return {"steps": rule.steps, "ends": ends}


@cache
def kinds_table(word_rule: str, codes: range = EVERY_CODE) -> dict[str, list[list[int]]]:
    """Each kind's ranges among these code points. What is in none is a sign."""
    if word_rule == "sklearn":
        letters = [code for code in codes if chr(code).isalnum() or chr(code) == "_"]
        points = {"letter": np.array(letters)}
    else:
        points = code_points_by_kind(codes)
    return {kind: ranges_of(own) for kind, own in points.items() if kind != "sign" and len(own)}


@cache
def kinds_on_demand(word_rule: str) -> Callable[[str], str]:
    """A character's kind, from only those blocks of the table that texts have used."""

    @cache
    def finder(block: int) -> Callable[[str], str]:
        return kind_finder(kinds_table(word_rule, EVERY_CODE[block * BLOCK : (block + 1) * BLOCK]))

    return cache(lambda character: finder(ord(character) // BLOCK)(character))
