import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

from fsel.features.text_ngrams import CHARS, TextRecipe, ngram_matrix


def recipe(**keys):
    """From the keys that format 1 stored, and any others."""
    stored = {"task": "text", "words": [], "chars": [], "values": "counts", "keep_case": False}
    return TextRecipe.from_json(stored | {"min_count": 1, "weighting": None} | keys)


@pytest.mark.parametrize("keep_case", [False, True])
@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.text("aAbİσΣő1_'’-. \n\u0301\u00ad中²", max_size=25), min_size=1, max_size=5))
def test_a_recipe_of_format_1_gives_count_vectorizers_matrix(keep_case, texts):
    texts = [*texts, "aa bb aa bb"]
    for analyzer, kind, head in (("word", "words", ""), ("char", "chars", CHARS)):
        x, names = ngram_matrix(texts, recipe(keep_case=keep_case, **{kind: [1, 2, 3]}))
        peer = CountVectorizer(analyzer=analyzer, ngram_range=(1, 3), lowercase=not keep_case)
        assert np.array_equal(x.toarray(), peer.fit_transform(texts).toarray())
        assert names.to_list() == [head + name for name in peer.get_feature_names_out()]


def counts(text, **keys):
    x, names = ngram_matrix([text], recipe(word_rule="unicode", **keys))
    return dict(zip(names.str.strip_prefix(CHARS), x.toarray()[0], strict=True))


def test_character_ngrams_hold_whole_characters():
    assert counts("İ👍🏽कीΟΣ", chars=[2]) == dict.fromkeys(
        ["i\u0307👍🏽", "👍🏽की", "कीο", "ος"], 1
    )


def test_a_dotted_capital_i_is_a_plain_i_but_in_earlier_recipes():
    assert counts("İyi iyi İYİ", words=[1], plain_i=True) == {"iyi": 3}
    assert counts("İi", chars=[1], plain_i=True) == {"i": 2}
    assert counts("İyi iyi", words=[1]) == {"i\u0307yi": 1, "iyi": 1}


def test_character_ngrams_do_not_depend_on_how_the_text_was_saved():
    assert counts("\ufeffe\u0301\r\nb\t’\n", chars=[1, 3]) == counts("é b '", chars=[1, 3])


def test_spellings_of_one_word_are_counted_together():
    assert counts("Don't don’t DON'T", words=[1, 2]) == {"don't": 3, "don't don't": 2}
    assert counts("Ab ab", words=[1], keep_case=True) == {"Ab": 1, "ab": 1}


@pytest.mark.parametrize("texts", [[], [""], ["", " \u200e", "\0"]])
@pytest.mark.parametrize("word_rule", ["unicode", "sklearn"])
def test_texts_without_words_keep_their_rows(texts, word_rule):
    x, _ = ngram_matrix(texts, recipe(words=[1, 2], chars=[3], word_rule=word_rule))
    assert x.shape == (len(texts), 0)
