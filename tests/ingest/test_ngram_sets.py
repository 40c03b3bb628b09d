"""Which files make up a source, and whether any is missing."""

from itertools import product
from string import ascii_lowercase

import pytest

from fsel import FselError
from tests.support.stores import rows, snapshot

V1 = "googlebooks-{}-1gram-20090715-{}.csv"
V2 = "googlebooks-eng-all-{}gram-20120701-{}.gz"
V2_WORDS = [*"0123456789", *ascii_lowercase, "other", "pos", "punctuation"]
SETS = {
    "v3": [f"2-{n:05}-of-00010.gz" for n in range(10)],
    "from one": [f"counts.part{n}of3.tsv" for n in (1, 2, 3)],
    "web 1t": [f"2gm-{n:04}.gz" for n in range(3)],
    "v1": [V1.format("eng-all", n) for n in range(10)],
    "v1, of unknown size": [V1.format("fre-all", n) for n in range(3)],
    "v2": [V2.format(1, part) for part in V2_WORDS],
}


def written(write, names):
    return [write(f"in/{name}", f"w{place} x\t50\n") for place, name in enumerate(names)]


def source(store):
    return rows(store, "select whole, cutoff from sources")[0]


@pytest.mark.parametrize("kind", SETS)
def test_a_missing_file_is_refused_unless_partial(store, write, kind):
    first, gone, *rest = written(write, SETS[kind])
    with pytest.raises(FselError, match=rf"lacks {gone.stem}\. .*`partial`"):
        store.ingest_ngrams([first, *rest])
    assert not store.status()["sources"]
    store.ingest_ngrams([first, *rest], partial=True, cutoff=40)
    assert source(store) == (False, None)
    store.ingest_ngrams(first.parent)
    assert source(store) == (True, 40)


@pytest.mark.parametrize("kind", ["v3", "from one", "v1", "v2"])
@pytest.mark.parametrize("end", [0, -1])
def test_the_first_and_last_file_are_missed_too(store, write, kind, end):
    files = written(write, SETS[kind])
    gone = files.pop(end)
    with pytest.raises(FselError, match=f"lacks {gone.stem}"):
        store.ingest_ngrams(files)


def test_books_v2_has_724_files_of_bigrams(store, write):
    names = [V2.format(2, "".join(pair)) for pair in product("ab", repeat=2)]
    with pytest.raises(FselError, match=f"and {724 - 4 - 5} more"):
        store.ingest_ngrams(written(write, names))


@pytest.mark.parametrize("as_folder", [True, False])
def test_an_index_names_the_last_file(store, write, as_folder):
    files = written(write, SETS["web 1t"][:2])
    write("in/2gm.idx", "".join(f"{name}\ta b\n" for name in SETS["web 1t"]))
    with pytest.raises(FselError, match=r"lacks 2gm-0002\. "):
        store.ingest_ngrams(files[0].parent if as_folder else files)


def test_orders_that_are_not_read_need_not_be_whole(store, write):
    files = written(write, ["2gm-0000.gz", "3gm-0007.gz"])
    write("in/3gm.idx", "3gm-0000.gz\ta b c\n")
    assert store.ingest_ngrams(files[0].parent, max_order=2)["read"] == 1


@pytest.mark.parametrize("name", ["top-100-of-5000.tsv", "3gram-counts.txt"])
def test_other_names_promise_nothing(store, write, name):
    store.ingest_ngrams(write(name, "a b\t5\n"), max_order=2)
    assert source(store) == (True, 5)


@pytest.mark.parametrize("empty", ["", "\n\n", "ngram\tcount\n"])
@pytest.mark.parametrize("name", ["2-00001-of-00002.gz", "more.tsv"])
def test_an_empty_file_is_refused_unless_partial(store, write, empty, name):
    first = "2-00000-of-00002.gz" if "of" in name else "a.tsv"
    files = [write(first, "a b\t50\n"), write(name, empty)]
    with pytest.raises(FselError, match=rf"{name}: it has no n-grams.*`partial`"):
        store.ingest_ngrams(files)
    assert store.ingest_ngrams(files, partial=True)["bigrams"] == 1
    assert source(store) == (False, None)


def test_a_file_that_the_filters_empty_is_not_empty(store, write):
    lines = ["a b\t2000,50,1\n", "c d\t1900,50,1\n", "_ADJ_ e\t2000,50,1\n"]
    files = [write(f"in/2-{n:05}-of-00003.gz", line) for n, line in enumerate(lines)]
    write("in/_SUCCESS", "")
    store.ingest_ngrams(files[0].parent, years="2000")
    assert source(store) == (True, 40)


def test_a_source_stays_partial_while_any_order_is(store, write):
    store.ingest_ngrams(write("u", "a\t50\n"), partial=True)
    store.ingest_ngrams(write("b", "a a\t40\n"))
    assert source(store) == (False, None)


def test_status_marks_a_partial_source(cli, write):
    cli("ingest", "ngrams", write("u", "a\t50\n"))
    assert "partial" not in cli("status").partition("Sources")[2]
    cli("ingest", "ngrams", write("b", "a a\t40\n"), "--partial")
    assert "partial" in cli("status").partition("Sources")[2]


def test_a_second_copy_of_a_file_is_not_added(store, write):
    files = written(write, [*SETS["v3"], "2-00003-of-00010 (1).gz"])
    with pytest.raises(FselError, match="the same file of a set"):
        store.ingest_ngrams(files[0].parent)


def test_the_total_is_that_of_the_words(cli, store, write):
    ones, twos = write("totalcounts-1", " \t2000,200,9,8\t"), write("totalcounts-2", "2000,190,9,8")
    assert store.ingest_ngrams([twos, ones, write("u", "a\t2000,150,1\n")])["total"] == 200
    assert cli.json("ingest", "ngrams", write("b", "a a\t2000,50,1\n"), twos)["total"] == 200
    assert "Skipped" in cli.err
    with pytest.raises(FselError, match="is in totalcounts-1"):
        store.ingest_ngrams(twos)
    dated = write("googlebooks-eng-all-totalcounts-20120701.txt", "2000,300,9,8")
    assert store.ingest_ngrams(dated)["total"] == 300


def test_dependency_pairs_are_not_words(store, write):
    pairs = "run=>to\t2000\t50\t1\nrun_VERB=>_NOUN_\t2000\t50\t1\n"
    words, zero = write("w", "=>\t2000\t70\t1\nrun\t2000\t60\t1\n"), write(V2.format(0, "r"), pairs)
    store.ingest_ngrams([zero, words])
    assert rows(store, "select word from unigrams order by 1") == [("=>",), ("run",)]
    before = snapshot(store)
    for file in (zero, write("renamed", pairs)):
        with pytest.raises(FselError, match="dependency pairs"):
            store.ingest_ngrams(file, name="other")
    assert snapshot(store) == before
