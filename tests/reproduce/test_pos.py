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
    return store.reproduce("pos", out=folder / "r.html")


def test_every_recipe_runs_on_the_stores_own_data(found, folder):
    assert found["missing"] == []
    assert len(found["claims"]) == 13
    ngrams, words, treebank = (row["here"] for row in found["data"])
    assert ngrams.startswith("ngrams: 1,000,000 tokens, cut-off 2;")
    assert words == "ldv: 60 adjectives, 60 adverbs, 60 nouns, 60 verbs"
    assert treebank == "80 tokens; 4 tags with 10 words"
    assert (folder / "r.html").read_text("utf-8").count("<img") == 25


def test_proper_nouns_are_at_chance_and_plurals_are_perfect(found):
    expected = ("held", "50.0; singular against plural 100.0")
    assert outcome(found, "Common against proper nouns") == expected


def test_only_the_wide_set_tells_adverbs_from_adjectives(found):
    """The narrow set takes adjectives, a third of the rest, for adverbs. On nouns the sets tie."""
    verdict, leads = outcome(found, "Neither the wide nor the narrow")
    assert verdict == "did not hold"
    least, most = map(float, leads.removeprefix("wide leads by ").split(" to "))
    assert least == 0
    assert 5 < most < 28  # a sixth of the words, give or take the draw of the rest


def test_the_minimum_rule_loses_a_marker_that_one_pair_has_no_use_for(found):
    """Each marker is the same in both classes of some pair, so its least weight is about 0."""
    verdict, figures = outcome(found, "Up to 200 features the minimum")
    others, least = figures.split(", min ")
    assert (verdict, others) == ("did not hold", "max 100.00, average 100.00")
    assert float(least) <= 75


@pytest.mark.parametrize(
    ("claim", "figures"),
    [
        ("200 of 2,100 features are enough", "they lose 0.00"),
        ("Balancing matters only below 50", "up to 0.00 apart from 50 on"),
        ("L2 is no worse", "100.0 against 100.0"),
        ("With enough data, averaging adds little", "+0.00 without L2, +0.00 with it"),
    ],
)
def test_a_claim_of_no_loss_holds_where_all_is_perfect(found, claim, figures):
    assert outcome(found, claim) == ("held", figures)


@pytest.mark.parametrize(
    ("claim", "figures"),
    [
        ("Two classes are easier", "100.0 to 100.0 against 100.0 to 100.0"),
        ("Brain damage beats chi-square", "by 0.00, up to 200 features"),
        (
            "L1 beats brain damage",
            "L1 leads by +0.00 on adverbs, +0.00 on verbs, +0.00 on nouns, +0.00 on adjectives",
        ),
        ("With few words", "100.0 against 100.0"),
        ("With little data, averaging helps", "+0.00"),
        ("With little data and all features", "+0.00"),
    ],
)
def test_a_claim_of_a_lead_fails_where_all_is_perfect(found, claim, figures):
    assert outcome(found, claim) == ("did not hold", figures)
