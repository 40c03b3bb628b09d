import unicodedata
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from conftest import rows

from fsel import FselError
from fsel.formats import phonology
from fsel.linguistics import compounds

HUNGARIAN = phonology.load(None, None, [])
HUNSPELL = Path("/usr/share/hunspell/hu_HU.dic")


def brute_force(stem, positions, span, tables=HUNGARIAN):
    sounds, names = tables.pronounce(stem), set()
    for far in range(1, min(positions, len(sounds)) + 1):
        for near in range(max(1, far - span + 1), far + 1):
            where = f"{far}-{near}" if near < far else far
            choices = [tables.phonemes[sounds[-n]] for n in range(far, near - 1, -1)]
            names |= {
                f"pos {where}: " + "".join(f"[{f}]" for f in one) for one in product(*choices)
            }
    return names


def row_names(dataset, row):
    return dataset.names.gather(dataset.x[[row]].indices).to_list()


@pytest.fixture
def stems(store, write):
    """Invented stems that elide if they end in -om, and compounds of them."""
    rng = np.random.default_rng(0)
    syllables = [c + v for c in ("b", "sz", "gy", "k", "r", "t") for v in "aeiu"]
    heads = {"".join(rng.choice(syllables, 2)) + end for end in ("lom", "lám", "pot", "d") * 20}
    words = [first + head for head in sorted(heads) for first in ("", "virág")]
    store.ingest_stems(write("stems.csv", "".join(f"{w},{int(w.endswith('om'))}\n" for w in words)))
    return store


@pytest.mark.parametrize(
    ("stem", "sounds"),
    [
        ("asszony", "a sz sz o ny"),
        ("bridzs", "b r i dzs"),
        ("Bagoly", "b a g o j"),
        (unicodedata.normalize("NFD", "TÜKÖR"), "t ü k ö r"),
        ("taxi", "t a k sz i"),
        ("façade", "f a c a d e"),
        ("víz-sugár", "v í z s u g á r"),
        ("b2", None),
    ],
)
def test_spelling(stem, sounds):
    assert HUNGARIAN.pronounce(stem) == (sounds and sounds.split())


def test_cells_equal_a_brute_force_product(stems):
    stems.features_elision(extras="all")
    dataset = stems.dataset("elision")
    assert dataset.names.is_sorted()
    for row, stem in enumerate(dataset.instances["name"]):
        names = row_names(dataset, row)
        assert names == sorted(set(names))
        assert {name for name in names if name.startswith("pos")} == brute_force(stem, 10, 4)
        assert f"suffix: {stem[-2:]}" in names


def test_another_language(store, write):
    store.ingest_stems(write("s", "chat\ta\ntach\tb\nxyz\tb\n"))
    graphemes = write("g.csv", "grapheme,phonemes\nch,ʃ\na,a\nt,t\n")
    phonemes = write("p.csv", "phoneme,kind,voice,note\nʃ,hiss,-,x\na,vowel,+,y\nt,stop,-,z\n")
    built = store.features_elision(graphemes=graphemes, phonemes=phonemes, positions=2, span=1)
    assert list(built["lost"].values()) == [1]
    expected = ["pos 1: [-voice]", "pos 1: [stop]", "pos 2: [+voice]", "pos 2: [vowel]"]
    assert row_names(store.dataset("elision"), 0) == expected


def test_too_large_a_set_is_refused_before_it_is_built(stems):
    with pytest.raises(FselError, match="Lower --span"):
        stems.features_elision(span=9)


def test_both_kinds_of_folds_tuning_and_new_stems(stems, cli, tmp_path):
    stems.features_elision(short=True, span=2)
    run = stems.evaluate("elision-short", method="l1", C=4, folds=3)
    assert run["f1"] == run["grouped"]["f1"] == 100
    grouped = run.predictions.filter(protocol="grouped")
    folds = dict(grouped.select("name", "fold").iter_rows())
    assert all(fold == folds[name.removeprefix("virág")] for name, fold in folds.items())
    tuned = cli.json("tune", "elision-short", "--folds", 3)
    assert [row["method"] for row in tuned["methods"]] == ["all", "chi2", "bd", "l1"]
    assert tuned["methods"][-1]["grouped"]["f1"] == 100
    stems.train("elision-short", tmp_path / "m", method="l1", C=4)
    assert stems.predict(tmp_path / "m", ["Dadalom", "dadalám", "4"])["label"].to_list() == [
        "1",
        "0",
        None,
    ]


@pytest.mark.parametrize(
    "text",
    [
        "bokor\t1\nház\t0\n",
        "bokor 1\nház 0\nbokor 1\n",
        unicodedata.normalize("NFD", "\ufeffStems;\r\n\r\nLABEL;Stem\r\n1;bokor\r\n0;ház\r\n"),
    ],
)
def test_lists_as_people_save_them(store, write, text):
    store.ingest_stems(write("s", text))
    assert rows(store, "select stem, label from stems") == [("bokor", "1"), ("ház", "0")]


def test_a_stem_with_two_labels(store, write):
    with pytest.raises(FselError, match=r"line 3: .* line 1"):
        store.ingest_stems(write("s", "bokor\t1\nház\t0\nbokor\t0\n"))


def test_groups_by_compound_head():
    stems = ["bokor", "csipkebokor", "vadcsipkebokor", "iker", "siker", "ház", "kutya", "kutyaház"]
    expected = ["bokor", "bokor", "bokor", "iker", "siker", "ház", "kutya", "ház"]
    assert compounds.groups(stems) == expected


def test_hunspell(store, write):
    aliases = [
        "noun al:bokrok",
        "noun",
        "noun hy:3",
        "noun al:lovak",
        "noun al:terhek",
        "vrb",
        "noun st:ló",
    ]
    aff = f"AM {len(aliases)}\n" + "".join(f"AM po:{alias}\n" for alias in aliases)
    write("hu.aff", b"SET UTF-8\nAF V\xcb\xf3\n" + aff.encode())
    words = {
        "bokor": 1,
        "mákbokor": 2,
        "vadteher": 3,
        "ló": 4,
        "teher": 5,
        "fut": 6,
        "lovak": 7,
        "motor": 2,
    }
    report = store.ingest_stems(
        write("hu.dic", "8\n" + "".join(f"{w}/1\t{n}\n" for w, n in words.items()))
    )
    labels = {"bokor": "1", "mákbokor": "1", "vadteher": "1", "teher": "1", "ló": "0", "motor": "0"}
    assert dict(rows(store, "select stem, label from stems")) == labels
    assert (report["read"], report["kept"]) == (9, 6)


def test_the_real_stems(store, corpora):
    store.ingest_stems(corpora / "hungarian" / "stems.tsv")
    assert 800_000 < store.features_elision(short=True)["features"] < 1_200_000
    dataset = store.dataset("elision-short")
    for row in range(0, 46_249, 997):
        assert set(row_names(dataset, row)) == brute_force(dataset.instances["name"][row], 7, 4)


@pytest.mark.skipif(not HUNSPELL.exists(), reason="needs Debian's hunspell-hu")
def test_the_real_dictionary_agrees_with_the_real_stems(store, corpora):
    store.ingest_stems(corpora / "hungarian" / "stems.tsv")
    store.ingest_stems(HUNSPELL, name="hunspell")
    [(shared, agree, eliding)] = rows(
        store,
        """select count(*), avg((a.label = b.label)::int), avg(b.label::int) filter (a.label = '1')
        from stems a join stems b using (stem) where a.source = 'stems' and b.source = 'hunspell'""",
    )
    assert shared > 30_000
    assert agree >= 0.995
    assert eliding >= 0.98
