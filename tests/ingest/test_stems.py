import unicodedata
from pathlib import Path

import pytest

from fsel import FselError
from tests.support.stores import rows

HUNSPELL = Path("/usr/share/hunspell/hu_HU.dic")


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


def test_the_layout_flags(cli, store, write):
    file = write("s", "y:word\nn:ház\n")
    cli("ingest", "stems", file, "--separator", ":", "--no-header", "--columns", "label,stem")
    assert dict(rows(store, "select stem, label from stems")) == {"word": "y", "ház": "n"}
