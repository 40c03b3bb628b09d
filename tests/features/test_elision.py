from itertools import product

import pytest

from fsel import FselError
from fsel.formats import phonology
from tests.support.limits import capped

HUNGARIAN = phonology.load(None, None, [])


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
    with pytest.raises(FselError, match="Lower `span`"):
        stems.features_elision(span=9)


@pytest.mark.slow
def test_the_real_stems(store, corpora):
    store.ingest_stems(corpora / "hungarian" / "stems.tsv")
    assert 800_000 < store.features_elision(short=True)["features"] < 1_200_000
    dataset = store.dataset("elision-short")
    for row in range(0, 46_249, 997):
        assert set(row_names(dataset, row)) == brute_force(dataset.instances["name"][row], 7, 4)


CALLS = {
    "elision": (
        "store.ingest_stems(file) and store.features_elision(span=10)",
        "600,000,000 cells",
    ),
}


@pytest.mark.parametrize("limit", CALLS)
def test_a_dataset_past_a_limit(tmp_path, limit):
    call, message = CALLS[limit]
    assert message in capped(tmp_path, call, "stems", "csipkebokor\t1\nmotor\t0\n")
