import pytest

from fsel import FselError
from tests.support.stores import rows


def test_collocates_equal_nltks(pos, world):
    from nltk.metrics import BigramAssocMeasures as measures

    def marginals(word):
        return (
            world.bigrams["the", word],
            (world.unigrams["the"], world.unigrams[word]),
            world.total,
        )

    attracted = [b for a, b in world.bigrams if a == "the" and measures.pmi(*marginals(b)) > 0]
    attracted.sort(key=lambda word: (-measures.likelihood_ratio(*marginals(word)), word))
    found = rows(pos, "select word, pmi, log_likelihood from right_collocates('the', top := 5)")
    assert len(found) == 5
    assert [word for word, *_ in found] == attracted[:5]
    for word, pmi, likelihood in found:
        assert pmi == pytest.approx(measures.pmi(*marginals(word)))
        assert likelihood == pytest.approx(measures.likelihood_ratio(*marginals(word)))


def test_collocates_default_to_the_users_own_counts(store, write):
    store.ingest_text(write("a.txt", "We saw a film. They saw a film."))
    assert rows(store, "select word from left_collocates('film')") == [("a",)]
    store.ingest_text(write("b.txt", "One film."), name="other")
    assert rows(store, "select word from left_collocates('film', ngrams := 'other')") == [("One",)]
    with pytest.raises(FselError, match="No source is called nope"):
        store.sql("from collocates('film', ngrams := 'nope')")
