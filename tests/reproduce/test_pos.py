"""The chapter on word classes, in a language where one neighbour gives each class away."""

import pytest

import fsel
from tests.support.reproduction import outcome

pytestmark = pytest.mark.slow

WORDS = 60  # of each class; the largest training samples need 50
MARKERS = {"adverb": "quite", "verb": "to", "noun": "the", "adjective": "very"}
CLASSES = {label: [f"{label}{n}" for n in range(WORDS)] for label in MARKERS}
CLASSES["noun"][0], CLASSES["verb"][0] = "they", "went"  # the words of tables 2.1 and 2.2
# Proper nouns keep the same company as common nouns. Only plurals also follow "many".
TAGS = {
    "NN": CLASSES["noun"][:20],
    "NNP": CLASSES["noun"][20:40],
    "NNS": CLASSES["noun"][40:],
    "JJ": CLASSES["adjective"][:20],
}
EVERY_WORD = [word for words in CLASSES.values() for word in words]


def lines(pairs):
    return "".join(f"{key}\t{value}\n" for key, value in pairs)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("chapter")


@pytest.fixture(scope="module")
def found(folder):
    """A pair is seen either 100 times, which is typical, or never.

    Chance expects a pair with a frequent marker 10 times, so its absence is unlikely. The absence
    of a pair with "quite" or "very" tells nothing, as they are rare.
    """
    markers = {"to": 100_000, "the": 100_000, "many": 100_000, "quite": 10_000, "very": 10_000}
    pairs = [f"{MARKERS[label]} {word}" for label in CLASSES for word in CLASSES[label]]
    pairs += [f"many {word}" for word in TAGS["NNS"]]
    files = {
        "unigrams": lines((markers | dict.fromkeys(EVERY_WORD, 100)).items()),
        "bigrams": lines((pair, 100) for pair in pairs),
        "words": lines((word, label) for label in CLASSES for word in CLASSES[label]),
        "tagged.pos": " ".join(f"{word}/{tag}" for tag in TAGS for word in TAGS[tag]),
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    store = fsel.Store(folder / "store")
    store.ingest_ngrams([folder / "unigrams", folder / "bigrams"], total=1_000_000, cutoff=2)
    store.ingest_ldv(folder / "words")
    store.ingest_ptb(folder / "tagged.pos")
    return store.reproduce("pos", out=folder / "r.html", repeats=1)


def test_every_recipe_runs_on_the_stores_own_data(found, folder):
    assert found.missing == []
    assert len(found.claims) == 19
    ngrams, words, treebank = (row.here for row in found.data)
    assert ngrams.startswith("ngrams: 1,000,000 tokens, cut-off 2;")
    assert words == "ldv: 60 adjectives, 60 adverbs, 60 nouns, 60 verbs"
    assert treebank == "80 tokens; 4 tags with 10 words"
    page = (folder / "r.html").read_text("utf-8")
    assert page.count("<img") == 25
    assert "10-fold cross-validation on 120 words (rest 60, noun 60); seed 0." in page
    assert page.count("brain damage filled the set up") == 4  # only figure 2.5 has L1


def test_proper_nouns_are_at_chance_and_plurals_are_perfect(found):
    assert outcome(found, "Common against proper nouns") == ("held", [50])
    assert outcome(found, "Context tells singular") == ("held", [50])


def test_only_the_wide_set_tells_adverbs_from_adjectives(found):
    """The narrow set takes adjectives, a third of the rest, for adverbs. On nouns the sets tie."""
    verdict, (adverbs, nouns) = outcome(found, "Neither set")
    assert (verdict, nouns) == ("inconclusive", 0)
    assert 5 < adverbs < 28  # a sixth of the words, give or take the draw of the rest


def test_the_minimum_rule_loses_a_marker_that_one_pair_has_no_use_for(found):
    """Each marker is the same in both classes of some pair, so its least weight is about 0."""
    verdict, (minimum, maximum) = outcome(found, "Up to 200 features the minimum")
    assert (verdict, maximum) == ("did not hold", 0)
    assert minimum <= -25


def test_a_tie_on_so_few_words_decides_nothing(found):
    for claim in ("Two classes are easier", "200 of the", "L1 beats", "Balancing", "L2 does"):
        assert outcome(found, claim) == ("inconclusive", [0])
