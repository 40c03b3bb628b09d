import bz2
import gzip
import lzma
import signal
import threading
import zipfile

import numpy as np
import pytest

from fsel import FselError
from fsel.ingest.ngrams import job, sink
from fsel.io import inputs
from tests.support.commands import Cli
from tests.support.faults import WRITES
from tests.support.limits import capped, repeated
from tests.support.stores import manifest, rows, snapshot


def unigrams(store):
    return dict(rows(store, "select word, count from unigrams"))


def bigrams(store):
    return {f"{a} {b}": n for a, b, n in rows(store, "select w1, w2, count from bigrams")}


def total_and_cutoff(store):
    return rows(store, "select total, cutoff from sources")[0]


def test_quotes_are_words(store, write):
    store.ingest_ngrams(write("b.tsv", '" the\t50\nof the\t90\nsaid "\t40\nin a\t70\n'))
    assert bigrams(store) == {'" the': 50, "of the": 90, 'said "': 40, "in a": 70}


def test_words_that_look_like_nulls_or_numbers(store, write):
    words = ["null", "NA", "nan", "#", "\\", "1.0", "1.00"]
    store.ingest_ngrams(write("u.tsv", "".join(f"{w}\t5\n" for w in words)))
    assert unigrams(store) == dict.fromkeys(words, 5)


@pytest.mark.parametrize(
    "line", ["cat", "cat\t", "cat\t1.5", "cat\t-3", "cat\t1,234", "\t7", "cat\t" + "9" * 19]
)
def test_a_bad_line_is_named_and_changes_nothing(store, write, line):
    store.ingest_ngrams(write("good.tsv", "a b\t1\n"))
    before = snapshot(store)
    with pytest.raises(FselError, match=r"bad\.tsv, line 3: "):
        store.ingest_ngrams(write("bad.tsv", f"the\t9\r\nof\t8\r\n{line}\r\nin\t4\r\n"))
    assert snapshot(store) == before


def test_a_damaged_gzip_is_refused(store, write, tmp_path):
    rng = np.random.default_rng(0)
    data = gzip.compress("".join(f"w{n:05}\t{n + 1}\n" for n in range(5000)).encode())
    store.ingest_ngrams(write("good.tsv", "a b\t1\n"))
    before = snapshot(store)
    flips = [
        data[:at] + bytes([data[at] ^ 4]) + data[at + 1 :] for at in rng.integers(20, len(data), 15)
    ]
    for damaged in [data[:-3], data[: len(data) // 2], *flips]:
        (tmp_path / "u.gz").write_bytes(damaged)
        with pytest.raises(FselError, match=r"u\.gz"):
            store.ingest_ngrams(tmp_path / "u.gz")
    assert snapshot(store) == before


def test_a_file_name_is_not_a_pattern(store, write):
    write("c1.gz", "wrong\t1\n")
    store.ingest_ngrams(write("c[1].gz", "right\t2\n"))
    assert unigrams(store) == {"right": 2}


def test_tagged_rows_are_labels_not_counts(store, write):
    lines = "run\t10\nrun_VERB\t7\nrun_NOUN\t3\nsnake_case\t2\n_NOUN_\t50\n:_.\t4\n_START_\t1\n"
    report = store.ingest_ngrams(write("u.tsv", lines))
    assert unigrams(store) == {"run": 10, "snake_case": 2, "_START_": 1}
    assert (report["read"], report["kept"], report["dropped"]) == (7, 3, {"tagged repeat": 4})
    labels = rows(store, "select word, label from lexicon order by all")
    assert labels == [(":", "punctuation"), ("run", "noun"), ("run", "verb")]


@pytest.mark.parametrize(("suffix", "pack"), [("xz", lzma.compress), ("bz2", bz2.compress)])
def test_other_compression(store, write, suffix, pack):
    store.ingest_ngrams(write(f"u.{suffix}", pack(b"the\t9\n")))
    assert unigrams(store) == {"the": 9}


def test_srilm_mixes_orders(store, write):
    store.ingest_ngrams(write("all", "a\t3\na b\t2\na b c\t1\nb\t2\n"))
    assert (unigrams(store), bigrams(store)) == ({"a": 3, "b": 2}, {"a b": 2})
    assert rows(store, "select w1, w2, w3, count from trigrams") == [("a", "b", "c", 1)]


def test_web1t_as_shipped(store, write, tmp_path):
    write("web/data/1gms/vocab.gz", "<S>\t900\nrun_VERB\t300\nthe\t500\n")
    write("web/data/1gms/vocab_cs.gz", "<S>\t900\nthe\t500\nrun_VERB\t300\n")
    write("web/data/1gms/total", "5000\n")
    write("web/data/2gms/2gm-0000.gz", "<S> the\t90\n")
    write("web/data/2gms/2gm-0001.gz", "the </S>\t60\n")
    write("web/data/2gms/2gm.idx", "2gm-0000.gz\t<S> the\n")
    write("web/docs/notes.txt", "prose")
    store.ingest_ngrams(tmp_path / "web")
    assert unigrams(store) == {"<S>": 900, "run_VERB": 300, "the": 500}
    assert bigrams(store) == {"<S> the": 90, "the </S>": 60}
    assert total_and_cutoff(store) == (5000, 40)


def test_keys_that_repeat_across_files_are_summed(store, write):
    store.ingest_ngrams([write("1", "a\t1\nm\t2\n"), write("2", "m\t3\nz\t4\n")])
    assert rows(store, "select word, count from unigrams") == [("a", 1), ("m", 5), ("z", 4)]


def test_orders_add_up_and_clashes_need_replace(store, write):
    first = write("u1", "a\t7\nb\t3\n")
    store.ingest_ngrams(first, total=100)
    store.ingest_ngrams(write("b1", "a b\t2\n"))
    store.ingest_ngrams(first)  # the same file again loses nothing
    assert total_and_cutoff(store) == (100, 2)
    with pytest.raises(FselError, match="`replace`"):
        store.ingest_ngrams(write("u2", "c\t5\n"))
    store.ingest_ngrams(write("u2", "c\t5\n"), replace=True)
    assert (unigrams(store), bigrams(store), total_and_cutoff(store)) == (
        {"c": 5},
        {"a b": 2},
        (5, 2),
    )


def test_the_sample_says_so_and_gives_way(cli, store, write):
    assert cli.json("ingest", "ngrams")["bigrams"] == 258_437
    assert "SAMPLE" in cli.err
    store.ingest_ngrams(write("u", "a\t7\n"))
    assert (unigrams(store), bigrams(store)) == ({"a": 7}, {})
    assert "--replace" in cli.error("ingest", "ngrams")


BOOKS = {
    "v1": "a b\t1990\t5\t4\t3\na b\t2000\t7\t6\t5\nc d\t1990\t2\t1\t1\n",
    "v2": "a b\t1990\t5\t3\na b\t2000\t7\t5\na_DET b\t2000\t7\t5\nc d\t1990\t2\t1\n",
    "v3": "a b\t1990,5,3\t2000,7,5\na _NOUN_\t2000,7,5\nc d\t1990,2,1\n",
}
TOTALS = {
    "v1": "year\tmatch_count\tpage_count\tvolume_count\n1990\t100\t9\t8\n2000\t200\t9\t8\n",
    "v2": " \t1990,100,9,8\t2000,200,9,8\t",
}


@pytest.mark.parametrize("version", BOOKS)
def test_books_with_totals_and_years(store, write, tmp_path, version):
    file = tmp_path / "2gram.csv.zip"
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("2gram.csv", BOOKS[version])
    files = [file, write("totalcounts-1", TOTALS.get(version, TOTALS["v2"]))]
    store.ingest_ngrams(files)
    assert (bigrams(store), total_and_cutoff(store)) == ({"a b": 12, "c d": 2}, (300, 40))
    report = store.ingest_ngrams(files, years="1995:2005")
    assert (bigrams(store), total_and_cutoff(store)) == ({"a b": 7}, (200, 40))
    assert report["read"] == BOOKS[version].count("\n")


def test_totals_go_by_their_header(store, write):
    totals = write("totals.csv", '"match_count";"year";"note"\n"100";"1990";"x"\n"200";"2000";\n')
    store.ingest_ngrams([write("v2", BOOKS["v2"]), totals])
    assert total_and_cutoff(store) == (300, 40)


def test_years_that_straddle_chunks_are_summed_before_the_minimum(store, write, monkeypatch):
    monkeypatch.setattr(inputs, "CHUNK", 64)
    lines = [
        f"{w}\t{1900 + y}\t{n}\t1\n" for w, n in (("a", 2), ("b", 1), ("c", 3)) for y in range(30)
    ]
    report = store.ingest_ngrams(write("v2", "".join(lines)), min_count=60)
    assert unigrams(store) == {"a": 60, "c": 90}
    assert (report["kept"], report["dropped"]) == (60, {"below --min-count": 30})
    assert total_and_cutoff(store) == (180, 60)


@pytest.mark.parametrize("repeats", [0, 1, 500])
@pytest.mark.parametrize("line", ["{}\t1990,{},1\n", "{}\t1990\t{}\t1\n"])
def test_books_in_any_order(store, write, monkeypatch, repeats, line):
    monkeypatch.setattr(inputs, "CHUNK", 500)
    monkeypatch.setattr(sink, "RUN", 200)
    rng = np.random.default_rng(0)
    expected = {f"é{a} {b}": int(rng.integers(40, 999)) for a in range(50) for b in range(30)}
    lines = [line.format(*each) for each in expected.items()]
    for key in list(expected)[:repeats]:
        lines.append(line.format(key, 7))
        expected[key] += 7
    rng.shuffle(lines)
    report = store.ingest_ngrams([write(f"{n}.gz", "".join(lines[n::2])) for n in range(2)])
    assert (report["bigrams"], bigrams(store)) == (1500, expected)
    assert rows(store, "select count(*) from bigrams where w1 = 'é7'") == [(30,)]


def test_the_minimum_is_not_applied_to_parts_of_a_count(store, write):
    lines = "a\t1990\t70\t1\nb\t1990\t70\t1\na\t1991\t60\t1\nb\t1991\t5\t1\n"
    with pytest.raises(FselError, match="several places"):
        store.ingest_ngrams(write("v2", lines), min_count=50)


def test_the_layout_options(cli, store, write):
    file = write("n.txt", "1:of:the:90\n2:in:a:70\n3:a:b:5\n")
    cli("ingest", "ngrams", file, "--separator", ":", "--columns", "_,w1,w2,count")
    assert bigrams(store) == {"of the": 90, "in a": 70, "a b": 5}
    with pytest.raises(FselError, match="line 1: the count"):
        store.ingest_ngrams(write("h", "word\tcount\na\t5\n"), no_header=True)


@pytest.mark.parametrize("damaged", [None, "*.parquet", "done-*.json"])
def test_finished_files_are_kept_out_of_sight(cli, store, write, monkeypatch, damaged):
    monkeypatch.setattr("fsel.runtime.parallel.cores", lambda: 1)
    files = [write("1", "a\t12345\n"), write("2", "b\t2\nc\t3\nd\n")]
    assert "line 3" in cli.error("ingest", "ngrams", *files)
    assert (unigrams(store), store.status()["unfinished"]) == ({}, 1)
    if damaged:
        [file] = store.path.glob(f"parts/*/{damaged}")
        file.write_bytes(file.read_bytes().replace(b"1", b"3"))
    write("2", "b\t2\n")
    cli("ingest", "ngrams", *files)
    assert ("Resuming: 1 of 2" in cli.err) == (not damaged)
    assert (unigrams(store), total_and_cutoff(store)[0]) == ({"a": 12345, "b": 2}, 12347)


def test_a_file_under_way_is_finished_when_another_fails(cli, store, write, monkeypatch):
    files, ended, run = [write("slow", "a\t1\n"), write("bad", "")], threading.Event(), job.run

    def after_the_failure(source, *arguments):
        assert source.name == "bad" or ended.wait(30)
        return run(source, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr("fsel.runtime.parallel.cores", lambda: 2)
        patch.setattr(job, "run", after_the_failure)
        patch.setattr("concurrent.futures.Future.cancel", lambda _: ended.set())
        assert "bad: it has no n-grams" in cli.error("ingest", "ngrams", *files)
    cli("ingest", "ngrams", *files, "--partial")
    assert "Resuming: 1 of 2" in cli.err


@pytest.mark.parametrize("files", [1, 2])
@pytest.mark.parametrize("line", ["{}\t{}\n", "{},{}\n", "   {1} {0}\n"])
def test_a_list_is_summed_before_the_minimum(store, write, line, files):
    lines = [line.format(*each) for each in [("a", 50), ("b", 70), ("c", 59), ("a", 50)]]
    paths = [write(f"list{n}", "".join(lines[n::files])) for n in range(files)]
    store.ingest_ngrams(paths, min_count=60)
    assert unigrams(store) == {"a": 100, "b": 70}


@pytest.mark.parametrize(("name", "line"), [("vocab", "{}\t{}\n"), ("v2", "{}\t1990\t{}\t1\n")])
def test_googles_files_are_filtered_as_they_are_read(store, write, name, line):
    lines = [line.format(*each) for each in [("a", 50), ("b", 70), ("a", 50)]]
    report = store.ingest_ngrams(write(name, "".join(lines)), min_count=60)
    assert (unigrams(store), report["dropped"]) == ({"b": 70}, {"below --min-count": 2})


def test_lowercase_merges_and_forgets_the_cutoff(store, write):
    store.ingest_ngrams(write("b", "The Ház\t5\nthe ház\t7\n"), lowercase=True, cutoff=5)
    assert (bigrams(store), total_and_cutoff(store)[1]) == ({"the ház": 12}, None)
    with pytest.raises(FselError, match="`lowercase`"):
        store.ingest_ngrams(write("u", "The\t5\n"))


def test_only_pos_gives_the_same_features_and_refuses_more(pos, world):
    options = {"total": world.total, "cutoff": world.cutoff, "diagnostics": 4, "vocabulary": 90}
    report = pos.ingest_ngrams(world.files[::-1], name="few", only_pos=True, **options)
    assert 0 < report["bigrams"] < len(world.bigrams)
    for name in ("ngrams", "few"):
        pos.features_pos(name=f"of-{name}", ngrams=name, diagnostics=4, vocabulary=90)
    assert (pos.dataset("of-few").x != pos.dataset("of-ngrams").x).nnz == 0
    with pytest.raises(FselError, match="`only_pos`"):
        pos.features_pos(ngrams="few", diagnostics=5)
    with pytest.raises(FselError, match="`only_pos`"):
        pos.sql("from collocates('the', ngrams := 'few')")


def test_real_books_files(corpora, store):
    folder = corpora / "books-raw"
    store.ingest_ngrams([folder / "v2-2gram.tsv", folder / "v3-totalcounts.txt"])
    assert (bigrams(store), total_and_cutoff(store)) == (
        {"kill switch": 199},
        (1_997_515_570_677, 40),
    )


def test_an_interrupted_ingest_resumes(bench, forked, capsys):
    cli = Cli(bench.reset(), capsys)
    former, steps, new = manifest(cli.store), forked(WRITES[0])["steps"], bench.state()
    for fault, status in ((signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)):
        bench.reset()
        stopped = forked(WRITES[0], step=steps // 2, signal=fault)
        assert (stopped["status"], stopped["said"].strip()) == (status, "")
        assert manifest(cli.store) == former
        assert cli.json("clean")["spared"] == 1
        cli(*bench.arguments(WRITES[0]))
        assert "Resuming" in cli.err
        assert bench.state() == new


FILES = {
    "line": ("ngrams", "f", lambda: repeated("a", 5000), "limit of 64 MiB"),
    "count": ("ngrams", "f", lambda: "a\t" + "9" * 18, "17 digits"),
}


@pytest.mark.parametrize("limit", FILES)
def test_a_file_at_a_limit(tmp_path, limit):
    reader, name, make, message = FILES[limit]
    assert message in capped(tmp_path, f"store.ingest_{reader}(file)", name, make())
