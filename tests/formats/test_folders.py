import os
import shlex

import pytest

from fsel import FselError
from tests.support.stores import rows


@pytest.fixture
def ingest(store, write, tmp_path):
    """Ingest a folder of these files, each with its own path for a text."""

    def ingest(files, **options):
        for name in files.split():
            write(f"set/{name}", name)
        return store.ingest_documents(tmp_path / "set", **options)

    return ingest


def found(store, columns="label"):
    return {text: rest for text, *rest in rows(store, f"select text, {columns} from documents")}


def test_a_file_in_a_class_folder_is_a_document_whatever_its_name(store, ingest):
    result = ingest("README x/LICENSE x/legal/driver-license.txt x/legal/.keep x/news/copying.txt")
    assert found(store) == {"x/legal/driver-license.txt": ["legal"], "x/news/copying.txt": ["news"]}
    assert (result.read, result.dropped) == (
        5,
        {"README or licence": 2, "hidden or backup file": 1},
    )


def test_a_readme_among_the_files_of_a_flat_folder(store, ingest):
    assert ingest("README.md a.txt driver-license.txt").dropped == {"README or licence": 1}
    assert set(found(store)) == {"a.txt", "driver-license.txt"}


@pytest.mark.parametrize(
    ("train", "other", "split"),
    [
        ("train/{}", "dev/{}", "dev"),
        ("Training/{}", "Testing/{}", "test"),
        ("20news-bydate-train/{}", "20news-bydate-test/{}", "test"),
        ("train_set/x/{}", "valid_set/x/{}", "dev"),
        ("{}/train", "{}/test", "test"),
    ],
)
def test_folders_that_are_splits(store, ingest, train, other, split):
    expected = {
        f"{train.format('pos')}/1": ["train", "pos"],
        f"{train.format('neg')}/1": ["train", "neg"],
        f"{other.format('Pos' if train[0] != '{' else 'pos')}/1": [split, "pos"],
    }
    ingest(" ".join(expected))
    assert found(store, "split, label") == expected


@pytest.mark.parametrize("classes", ["train bus", "valid invalid", "web-dev unit-test", "NA EU"])
def test_classes_that_are_no_splits(ingest, classes):
    result = ingest(" ".join(f"{name}/1" for name in classes.split()))
    assert (result.split, set(result.labels)) == ("train", set(classes.split()))


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ("train/1 test/1", "splits, with no folders for the classes"),
        ("train/a/1 test/a/1 extra/a/1", "Only some of the folders"),
        ("train/a/1 test/b/1 train/2", "2: it is in no class's folder"),
        ("train/a/1 test/b/1 vocabulary", "vocabulary: it is in no split's folder"),
        ("a/1 b/1 notes.csv", "a table lies among text files"),
    ],
)
def test_an_unclear_folder(ingest, files, message):
    with pytest.raises(FselError, match=message):
        ingest(files)


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_a_class_folder_may_be_a_link(ingest, write, tmp_path):
    write("elsewhere/1", "text")
    write("set/a/1", "text")
    (tmp_path / "set" / "b").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "set" / "a" / "loop").symlink_to(tmp_path / "set")
    assert ingest("").labels == {"a": 1, "b": 1}


def test_columns_from_file_names(store, ingest):
    files = "1901-Ada.txt 1902-Ada-2.txt 1903-Bo.txt"
    with pytest.raises(FselError, match=r"1902-Ada-2\.txt: its name does not fit"):
        ingest(files, pattern="{year}-{author}.txt")
    ingest(files, pattern="{year}-{author}*", label="author")
    assert list(found(store, "year, label").values()) == [
        [1901, "Ada"],
        [1902, "Ada"],
        [1903, "Bo"],
    ]


def test_a_list_of_files_with_their_labels(store, ingest, write):
    write("set/cats.txt", "test/1 oil\ntraining/1 oil gas\ntraining/2 corn\n")
    result = ingest("README stopwords training/1 training/2 test/1", labels="cats.txt")
    assert found(store, "split, labels") == {
        "test/1": ["test", ["oil"]],
        "training/1": ["train", ["gas", "oil"]],
        "training/2": ["train", ["corn"]],
    }
    assert result.dropped == {"README or licence": 1, "no label": 1}


def test_a_table_of_files_with_further_columns(store, ingest, write):
    table = write("about.csv", "Our letters\n\nyear;genre;file\n1902;poem;b\n1901;tale;a.txt\n")
    ingest("a.txt b.txt", labels=table, label="genre")
    assert found(store, "label, year") == {"a.txt": ["tale", 1901], "b.txt": ["poem", 1902]}


@pytest.mark.parametrize(
    ("listed", "message"),
    [
        ("x/1 a\ny/1 b\n", "2: `labels` does not list it"),
        ("1 a\n2 b\n", "line 1: '1' names 2 files"),
        ("x/1 a\nx/1 b\n", "line 2: 'x/1' is listed twice"),
        ("p a\nq b\n", "are not those of the files"),
        ("a\nb\na\n", "needs the name of a file"),
    ],
)
def test_mistakes_in_a_list_of_files(ingest, write, listed, message):
    with pytest.raises(FselError, match=message):
        ingest("x/1 x/2 y/1", labels=write("listed", listed))


def test_the_advice_on_stray_files_can_be_followed(cli, write, tmp_path):
    names = "vocab train/urls.txt train/pos/1 train/not_pos/1 test/pos/1 test/not_pos/1"
    for name in names.split():
        write(f"my set/{name}", name)
    folders = cli.error("ingest", "documents", tmp_path / "my set").partition("want of: ")[2]
    assert "Labels: 2 not_pos, 2 pos." in cli("ingest", "documents", *shlex.split(folders))
    assert "2 train, 2 test" in cli.err


def test_a_folder_of_one_class_says_so(cli, write):
    assert cli.json("ingest", "documents", write("talks/1.txt", "a").parent)["labels"] == {
        "talks": 1
    }
    assert "their folder's label, 'talks'" in cli.err


def test_a_test_folder_beside_one_of_no_split_is_not_a_class(cli, write, tmp_path):
    for top in ("news", "test"):
        for label in ("pos", "neg"):
            write(f"set/{top}/{label}/1.txt", f"{label} words of {top}")
    assert "test is named for a split" in cli.error("ingest", "documents", tmp_path / "set")
    assert cli.json("ingest", "documents", tmp_path / "set", "--split", "train")["documents"] == 4
