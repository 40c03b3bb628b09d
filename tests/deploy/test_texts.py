"""The exported tokeniser against fsel's own, on random texts of every kind of character."""

import json
import random
import unicodedata
from itertools import product

import pytest

from fsel.deploy.document import json_text
from fsel.deploy.standalone.texts import TextCells
from fsel.deploy.text_settings import kinds_on_demand, kinds_table, text_settings
from fsel.features.text_ngrams import TextRecipe, ngram_matrix

# What lower case, NFC, respelling and white space treat in a way of their own.
AWKWARD = [
    *"aAJΣσİıßǅ09  \n\t\r\0\x1c\x85\xa0\u2000_'’.,:-\u0301\u0307\u030c\u00ad\u200e\u1100\u1161\u212b"
]


def random_texts(count):
    """Each text mixes a few kinds, so that long paths through the rule come up."""
    rng, texts = random.Random(0), ["", " ", "_" * 5000, "U.S.A. don’t 1,000.5 ΟΔΟΣ"]
    pools = [AWKWARD] * 6 + [[*"!#€→"]]
    for ranges in kinds_table("unicode").values():
        edges = [chr(code) for pair in ranges for code in pair]
        pools.append([each for each in edges if unicodedata.category(each) != "Cn"])
    for _ in range(count):
        own = rng.sample(pools, rng.randint(1, 5))
        texts.append("".join(rng.choice(rng.choice(own)) for _ in range(rng.randint(1, 14))))
    return texts


def recipe_of(word_rule, keep_case=False, cells="counts", plain_i=False):
    return TextRecipe(
        task="text",
        words=[1, 2, 3],
        chars=[1, 2],
        cells=cells,
        keep_case=keep_case,
        min_count=1,
        weighting=None,
        word_rule=word_rule,
        plain_i=plain_i,
    )


def disagreements(recipe, texts):
    settings = text_settings(recipe) | {"kinds": kinds_table(recipe.word_rule)}
    cells_of = TextCells(json.loads(json_text(settings)))
    x, names = ngram_matrix([unicodedata.normalize("NFC", text) for text in texts], recipe)
    names, cells = names.gather(x.indices).to_list(), x.data.tolist()
    return [
        text
        for text, start, end in zip(texts, x.indptr, x.indptr[1:], strict=False)
        if cells_of(text) != dict(zip(names[start:end], cells[start:end], strict=True))
    ]


def test_the_same_ngrams_with_a_plain_i():
    assert disagreements(recipe_of("unicode", plain_i=True), random_texts(3000)) == []


@pytest.mark.parametrize(("word_rule", "keep_case"), list(product(["unicode", "sklearn"], [0, 1])))
def test_the_same_ngrams_as_fsel(word_rule, keep_case):
    recipe = recipe_of(word_rule, bool(keep_case), "binary" if keep_case else "counts")
    assert disagreements(recipe, random_texts(3000)) == []


def test_kinds_on_demand_are_those_of_the_table():
    kind_of = kinds_on_demand("unicode")
    for kind, ranges in kinds_table("unicode").items():
        assert {kind_of(chr(code)) for code in ranges[0]} == {kind}
    assert [kind_of(each) for each in "!很😀\u1fff"] == ["sign", "single", "emoji", "sign"]
