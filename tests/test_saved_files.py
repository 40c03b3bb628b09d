"""Files as people save them: the same result, or a refusal that names the cause."""

import io
import tarfile
import zipfile

import polars as pl
import pytest
from parsers import PARSERS, counts, lexicon, nouns, source, stem_labels, tokens
from xopen import xopen

import fsel
from fsel.formats import conll, phonology, szeged
from fsel.formats.columns import read_columns
from fsel.io.items import read_items
from fsel.io.line_counts import LineCounts
from fsel.io.paths import expand
from fsel.io.records import read_records
from fsel.io.spelling import one_spelling
from fsel.runtime.errors import FselError


def packed(path, data):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("a.txt", data)
    elif path.suffix == ".tgz":
        with tarfile.open(path, "w:gz") as archive:
            member = tarfile.TarInfo("a.txt")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    else:
        with xopen(path, "wb", threads=0) as stream:
            stream.write(data)
    return path.read_bytes()


@pytest.mark.parametrize("suffix", ["bz2", "xz", "zst", "zip", "tgz"])
def test_a_damaged_file_is_named(tmp_path, suffix):
    whole = packed(tmp_path / f"good.{suffix}", b"run\tverb\n" * 99)
    overwritten = whole[:7] + b"\xff" * 30 + whole[37:]
    for n, data in enumerate([whole[:-9], overwritten]):
        (path := tmp_path / f"bad{n}.{suffix}").write_bytes(data)
        with pytest.raises(FselError, match=rf"bad{n}\.{suffix}.*damaged"):
            expand(path)[0].text()


@pytest.mark.parametrize(
    ("parser", "text", "message"),
    [
        ("counts", "a,1990,12,3\nb,1991,5,4\n", "line 1: this looks like Google Books"),
        ("counts", "a 1990,12,3\nb 1991,5,4\n", "line 1: this looks like Google Books"),
        ("counts", "word,count\na,5\nb,7\nTotal,12\n\n", "line 4: this row is the total"),
        ("stems", "a,1\nb,0\nc,1\nTotal,2\n", "line 4: this row is the total"),
        ("records", "x;n;y\na;1,5;p\nb;2;q\nSum;3,5;r\n", "line 4: this row is the total"),
        ("stems", "bokor,1,seen\nház,0,seen\n", "line 1: the third column seems to hold notes"),
        ("columns", "Tf A a\nNn-sn ház ház\n", "line 1: the first column holds tags"),
        ("columns", "a b " * 600, "line 1: over the limit of 1000 columns"),
        ("szeged", "<TEI><s>\n<c/></s></TEI>", "line 2: a <c> needs its text"),
        ("records", "[{}]", "no rows"),
        ("records", "a," * 20_000 + "b" + "\n1,2" * 6000, "over the limit"),
        ("records", "text,label\n1,a,x\n2,b,y\n", "line 1: the header has too few names"),
        ("templates", "2:-2", "runs backwards"),
    ],
    ids=lambda value: value[:12],
)
def test_refusals_name_the_cause(parser, text, message):
    with pytest.raises(FselError, match=message):
        PARSERS[parser](text)


def test_total_is_also_a_word():
    assert counts("a,5\nb,7\ntotal,11\n") == [("a", 5), ("b", 7), ("total", 11)]


def test_a_total_is_found_at_the_end_of_a_long_list():
    text = "".join(f"word{n}\t2\n" for n in range(200_000))
    with pytest.raises(FselError, match="line 200001: this row is the total"):
        counts(text + "Total\t400000\n")


def test_a_code_fence_is_not_data(write):
    assert read_items(write("l", "```text\nrun\n```\n"), "utf-8", "word") == ["run"]
    assert lexicon('```json\n{"run": "verb"}\n```') == {("run", "verb")}
    with pytest.raises(FselError, match="line 3: there is a label but no word"):
        lexicon("```\nword,pos\n,v\n```")


def test_accents_are_composed_in_every_reader():
    assert lexicon("cafe\u0301\tnoun\n") == {("café", "noun")}
    assert counts("cafe\u0301\t3\n") == [("café", 3)]


def test_a_stem_list_may_have_its_labels_first():
    assert stem_labels("1,bokor\n0,ház\n0,kert\n") == {"bokor": "1", "ház": "0", "kert": "0"}


def test_known_tags_are_found_among_other_columns():
    text = "A\ta\tTf\tok\nház\tház\tNn-sn\tok\n"
    assert tokens(szeged.read, text, "tag", "kr") == [("Tf", "ART"), ("Nn-sn", "NOUN")]


def test_only_known_tags_are_respelt():
    text = "a\tVERB\nb\tverb\nc\tVp\nd\tVP\n"
    assert tokens(conll.read_conll, text, "tag") == [("VERB",), ("VERB",), ("Vp",), ("VP",)]


def test_a_hunspell_word_has_a_limit():
    with pytest.raises(FselError, match="line 2: this word is over the limit"):
        nouns(f"1\n{'a' * 201}\t1\n")


@pytest.mark.parametrize(
    "text",
    [
        '"We"\t"PRP"\n"run"\t"VB"\n',
        " We\tPRP\nrun \t VB\n",
        "My corpus\n# Source: me\nTag;Form\nPRP;We\nVB;run\n",
    ],
)
def test_columns_as_spreadsheets_save_them(text):
    assert tokens(conll.read_conll, text, "form", "tag") == [("We", "PRP"), ("run", "VB")]


def test_a_token_is_not_taken_for_a_header():
    assert read_columns(source("a a DT\nword word NN\n"), LineCounts()).column(0).to_list() == [
        "a",
        "word",
    ]


def test_a_column_of_placeholders_is_not_the_tag():
    text = "".join(f"w{n} {tag} _\n" for n, tag in enumerate("XYXYX"))
    assert tokens(conll.read_conll, text, "tag") == [(tag,) for tag in "XYXYX"]


def test_a_quoted_cell_may_hold_a_tab():
    found = read_records(source('text\tlabel\n"a\tb"\tx\nc\ty\n'), LineCounts())
    assert found.text(0).to_list() == ["a\tb", "c"]


def test_a_row_above_the_header_is_not_a_stem():
    assert stem_labels("Details,Values\nstem,label\nbokor,1\n") == {"bokor": "1"}


def test_spellings_of_one_label():
    written = ["café", "café", "Cafe\u0301", "café.", ".", "..", "1", "1."]
    assert set(one_spelling(pl.Series(written))) == {"café", ".", "..", "1", "1."}


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("AA Aa aa " * 3, "AA Aa aa"),
        ("y Y n N " * 3, "n y"),
        ("US " * 50 + "us us", "US"),
        ("1 1 1.0", "1"),
    ],
)
def test_short_codes_keep_their_case(written, expected):
    assert sorted(set(one_spelling(pl.Series(written.split())))) == expected.split()


def test_json_may_spell_half_a_character():
    assert lexicon(r'{"a\ud83d": "noun"}') == {("a?", "noun")}


@pytest.mark.parametrize(
    "text",
    [
        "n n\nv n\nv v\nv v\n",
        "gold,predicted\nn,n\nv,n\nv,v\nv,V\n",
        "Results\nPredicted;Gold;Note\nn;n;x\nn;v;x\nv;v;x\nv;v;x\n",
    ],
)
def test_score_reads_a_header(write, text):
    found = fsel.score(write("scored.csv", text))
    assert (found["tokens"], found["accuracy"]) == (4, 75)
    assert [(c["class"], c["support"]) for c in found["per_class"]] == [("n", 1), ("v", 3)]


def test_score_takes_one_file(write):
    write("both/a", "n n\n")
    with pytest.raises(FselError, match="one file"):
        fsel.score(write("both/b", "n v\n").parent)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.txt", 'word\n,\n"\n', ["word", ",", '"']),
        ("a.csv", "Word\nrun\n", ["run"]),
        ("a.csv", 'My list;\nnote;Word\nx;run\ny;"a;b"\n', ["run", "a;b"]),
        ("a.tsv", "run\tverb\nword\tnoun\n", ["run", "word"]),
    ],
)
def test_words_to_predict(write, name, text, expected):
    assert read_items(write(name, text), "utf-8", "word") == expected


def test_phonology_columns_go_by_name(write):
    phonemes = write("p.csv", "class,Phoneme\nstop,k\nStop,t\nstop,p\n")
    found = phonology.load(write("g.csv", "phonemes,grapheme\nk t,x\n"), phonemes, [])
    assert found.graphemes == {"x": ["k", "t"]}
    assert found.phonemes == {"k": ["stop"], "t": ["stop"], "p": ["stop"]}
    with pytest.raises(FselError, match=r"line 3: .* another row"):
        phonology.load(write("twice.csv", "grapheme,phonemes\nx,k\nx,t\n"), phonemes, [])


def test_points_beside_decimal_commas_are_refused(store, write):
    with pytest.raises(FselError, match="line 3: 'pay' seems to have thousands separators"):
        store.ingest_table(write("t.csv", "age;pay;label\n1,5;900;a\n2,5;1.200;b\n"))


@pytest.mark.parametrize(
    ("text", "message"), [("Data\n1 1:1\n", "line 1: .* title"), ("1,2,3\n4,5,6\n", "a table")]
)
def test_svmlight_refuses_what_is_no_row(store, write, text, message):
    with pytest.raises(FselError, match=message):
        store.ingest_svmlight(write("a.svm", text))
