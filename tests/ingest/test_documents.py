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
