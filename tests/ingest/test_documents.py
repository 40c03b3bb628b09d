import gzip
import tarfile

import polars as pl
import pytest

from fsel import FselError
from tests.support.documents import json_lines
from tests.support.limits import capped, repeated
from tests.support.stores import rows

DOCUMENTS = [("bad", 'Dull, "very" dull;\nno'), ("good", "Fine ő film")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("d.csv", 'label,text\nbad,"Dull, ""very"" dull;\nno"\ngood,Fine ő film\n'),
        (
            "d.csv",
            '\ufeffReviews;\r\n;\r\nTEXT;Class\r\n"Dull, ""very"" dull;\r\nno";bad\r\n\r\nFine ő film;good\r\n',
        ),
        ("d.tsv", 'label\ttext\nbad\t"Dull, ""very"" dull;\nno"\ngood\tFine ő film\n'),
        ("d.jsonl.gz", json_lines({"label": c, "text": t} for c, t in DOCUMENTS)),
        ("d.parquet", None),
        ("folder", None),
    ],
)
def test_documents_in_every_form(store, write, tmp_path, name, content):
    if name == "folder":
        write("folder/README.txt", "About")
        for label, words in DOCUMENTS:
            write(f"folder/{label}/1.txt", words)
    elif content is None:
        pl.DataFrame(DOCUMENTS, ["label", "text"], orient="row").write_parquet(tmp_path / name)
    else:
        write(name, content)
    store.ingest_documents(tmp_path / name)
    assert rows(store, "select label, text from documents") == DOCUMENTS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("label,text\na,x\n,y\n", "line 3: the 'label' cell is empty"),
        ("label,text\na,x\nb,y,z\nc,w\n", "line 3: 3 cells where the table has 2"),
        ('label,text\na,"x\nb,y\n', "line 2: broken quoting"),
        ("kind,text\na,x\n", "no column is called 'label'.* `label`"),
    ],
)
def test_mistakes_in_a_table_of_documents(store, write, content, message):
    with pytest.raises(FselError, match=message):
        store.ingest_documents(write("d.csv", content))


def test_a_headerless_table_loses_no_row(store, write):
    file = write(
        "sms", "ham\tsee you at six\nspam\twin a prize\nham\ton my way\nspam\tclaim it now\n"
    )
    assert store.ingest_documents(file).labels == {"ham": 2, "spam": 2}


def test_the_layout_flags(store, write):
    file = write("d", "a~7~Rain~It fell\nb~8~~It shone\n")
    store.ingest_documents(file, separator="~", columns="label,_,text,text")
    assert rows(store, "select label, text from documents") == [
        ("a", "Rain\n\nIt fell"),
        ("b", "It shone"),
    ]


def test_a_folder_of_fasttext_files(store, write, tmp_path):
    write("set/train.txt", "__label__pos so fine\n__label__neg so dull\n")
    write("set/test.txt", "__label__pos fine\n")
    store.ingest_documents(tmp_path / "set")
    assert rows(store, "select split, label, text from documents order by text") == [
        ("test", "pos", "fine"),
        ("train", "neg", "so dull"),
        ("train", "pos", "so fine"),
    ]


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("text,category,sentiment", "label could be the column 'category' or 'sentiment'"),
        ("label,body,comment", "text could be the column 'body' or 'comment'"),
    ],
)
def test_it_asks_which_column_is_meant(store, write, header, message):
    with pytest.raises(FselError, match=message):
        store.ingest_documents(write("d.csv", f"{header}\na,b,c\n"))


def test_several_text_columns(cli, store, write):
    file = write("d.csv", "title,body,label\nRain,It fell,a\n")
    cli("ingest", "documents", file, "--text", "title", "--text", "body")
    store.ingest_documents(write("e.csv", "body,title,label\nIt shone,Sun,a\n"), split="test")
    texts = rows(store, "select text from documents order by text")
    assert texts == [("Rain\n\nIt fell",), ("Sun\n\nIt shone",)]


SPLIT_TABLE = "text,label,Split\nx,Pos,Train\ny,pos,test\nz,pos,test\nw,neg,validation\n"


def test_a_split_column(store, write):
    result = store.ingest_documents(file := write("d.csv", SPLIT_TABLE))
    assert (result.split, result.labels) == ("train,dev,test", {"Pos": 3, "neg": 1})
    query = "select string_agg(split, ' ' order by text) from documents"
    assert rows(store, query) == [("dev train test test",)]
    with pytest.raises(FselError, match="already has dev, test"):
        store.ingest_documents(file, split="train")
    store.ingest_documents(file, split="train", replace=True)
    assert rows(store, query) == [("train train train train",)]


def test_a_row_of_no_split(store, write):
    with pytest.raises(FselError, match="line 6: 'extra' in 'Split' is not train, dev or test"):
        store.ingest_documents(write("d.csv", SPLIT_TABLE + "v,pos,extra\n"))


def test_a_later_split_takes_the_training_rows_spelling(store, write):
    store.ingest_documents(write("a.csv", "text,label\nx,Pos\n"))
    later = store.ingest_documents(write("b.csv", "text,label\ny,pos\nz,pos\n"), split="test")
    assert later.labels == {"Pos": 2}


def test_labels_can_be_kept_apart(store, write):
    file = write("a.csv", "text,label\nx,Polish\ny,polish\n")
    assert store.ingest_documents(file, merge_spellings=False).labels == {"Polish": 1, "polish": 1}


@pytest.mark.parametrize("label", ["?", "NA", "n/a", "NaN", "#N/A"])
def test_a_label_that_may_mean_missing(store, write, label):
    file = write("d.csv", f"text,label\nx,a\ny,{label}\nz,b\n")
    with pytest.raises(FselError, match=r"line 3: the label .* may mean that there is none"):
        store.ingest_documents(file)
    dropped = store.ingest_documents(file, missing_labels="drop")
    assert (dropped.kept, dropped.dropped["no label"]) == (2, 1)
    assert rows(store, "select text, label from documents") == [("x", "a"), ("z", "b")]
    assert store.ingest_documents(file, missing_labels="keep").labels[label] == 1


def test_further_columns_keep_their_names(store):
    odd = ['a "b"; drop table documents', "*", "^t.*$", "source", "name", "Group", "filename"]
    columns = {name: [f"{number}a", ""] for number, name in enumerate(odd)}
    known = {"text": ["x", "y"], "label": ["a", "b"], "year": [1999, 2001], "zip": ["007", "12"]}
    store.ingest_documents(pl.DataFrame(known | columns | {"tags": [["p", "q"], []]}))
    assert rows(store, "select text, zip, tags from documents where year < 2000") == [
        ("x", "007", '["p", "q"]')
    ]
    stored = store.sql("select * from documents")
    names = [odd[0], "*_1", "^t.*$_1", "source_1", "name_1", "Group_1", "filename"]
    assert [stored[name].to_list() for name in names] == [[f"{n}a", None] for n in range(7)]
    assert stored["source"].to_list() == ["documents"] * 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "options", "splits", "labels"),
    [
        ("20news-bydate.tar.xz", {"encoding": "latin-1"}, {"train": 11_314, "test": 7_532}, 20),
        (
            "reuters.tar.xz",
            {"encoding": "latin-1", "labels": "cats.txt"},
            {"train": 7_769, "test": 3_019},
            90,
        ),
        (
            "emobank.csv.xz",
            {"label": "V", "bins": 3},
            {"train": 8062, "dev": 1000, "test": 1000},
            3,
        ),
        ("chinese-*.csv.xz", {}, {"train": 12_000, "test": 4_000}, 2),
        (
            "state-union.tar.xz",
            {"pattern": "{year}-{label}*.txt", "encoding": "latin-1"},
            {"train": 65},
            11,
        ),
    ],
)
def test_real_data_as_it_is_shipped(store, corpora, files, options, splits, labels):
    result = store.ingest_documents(sorted((corpora / "texts").glob(files)), **options)
    assert dict(rows(store, "select split, count(*) from documents group by all")) == splits
    assert len(result.labels) == labels


def huge_tar():
    member = tarfile.TarInfo("a.txt")
    member.size = 1100 << 20
    return gzip.compress(member.tobuf()) + repeated("a", 1101)


FILES = {
    "tar": ("documents", "f.tgz", huge_tar, "over 1 GiB"),
}


@pytest.mark.parametrize("limit", FILES)
def test_a_file_at_a_limit(tmp_path, limit):
    reader, name, make, message = FILES[limit]
    assert message in capped(tmp_path, f"store.ingest_{reader}(file)", name, make())


def test_a_record_with_no_text_is_pointed_out(cli, write):
    file = write("a.jsonl", '{"text": "fine", "label": "a"}\n{"txt": "dull", "label": "b"}\n')
    assert cli.json("ingest", "documents", file)["documents"] == 2
    assert "such as a.jsonl:2 (1 in all)" in cli.err


def test_one_text_a_line_with_its_labels_in_another_file(cli, write):
    lines = ['"so, it begins', "plain, too", 'wide, at 12"']
    command = ("ingest", "documents", "--labels", write("labels", "a\nb\na\n"), "--columns", "text")
    assert "give --separator tab" in cli.error(
        *command, write("plain", "so, it\nplain, too\nx, y\n")
    )
    cli(*command, write("texts", "\n".join(lines)), "--separator", "tab")
    assert rows(cli.store, "select text, label from documents") == list(
        zip(lines, "aba", strict=True)
    )
