import csv
import json
import re
import zipfile
from html import unescape

import numpy as np
import pytest

from fsel import FselError
from tests.support.documents import REVIEWS

NAMES = ["<S>", "</script>", "$x$", "=1+1", '"', "ő"]


@pytest.fixture
def awkward(store):
    y = np.arange(120) % 6
    store.features_matrix(np.eye(6)[y], np.array(NAMES)[y], name="$x$ <S>", feature_names=NAMES)
    store.sweep("$x$ <S>", k=[2, 6], folds=3)
    store.select("$x$ <S>")
    return store


def cells(page):
    return {unescape(cell) for cell in re.findall(r"<td[^>]*>(.*?)</td>", page)}


def test_names_show_as_typed(awkward, cli, tmp_path):
    def written(suffix):
        awkward.report(tmp_path / f"r.{suffix}")
        return (tmp_path / f"r.{suffix}").read_text("utf-8-sig")

    assert set(NAMES) <= set(cli("select", "$x$ <S>").split())
    page = written("html")
    assert set(NAMES) <= cells(page)
    assert not re.search(r"https?:|<S>", page)
    assert page.count("</script>") == page.count("<script")
    features = {row["feature"] for row in csv.DictReader(written("csv").splitlines())}
    assert {*NAMES, "'=1+1"} - {"=1+1"} <= features
    assert all(f"| {text} |" in written("md") for text in (r"\<S\>", r"\$x\$", "=1+1"))
    assert all(
        text in written("tex")
        for text in (r"\textless{}S\textgreater{}", r"\$x\$", r"\textquotedbl{}")
    )
    assert "$x$ &lt;S&gt;: 120 instances" in written(
        "svg"
    )  # a comment; parsed as maths it would go
    awkward.report(tmp_path / "r.xlsx")
    with zipfile.ZipFile(tmp_path / "r.xlsx") as book:
        assert set(NAMES) <= set(
            map(unescape, re.findall("<t>(.*?)</t>", book.read("xl/sharedStrings.xml").decode()))
        )
        assert not any(b"<f>" in book.read(name) for name in book.namelist())


def test_every_kind_of_run_and_separate_files(pos, tmp_path):
    pos.evaluate("pos", method="chi2", k=2, folds=2)
    pos.compare("pos", "tree,svm", folds=2)
    pos.tune("pos", folds=2)
    pos.train("pos", tmp_path / "m")
    files = pos.report(tmp_path / "r.html", formats="pdf,tex")["files"]
    assert {file.rpartition(".")[2] for file in files} == {"html", "pdf", "tex"}
    page = (tmp_path / "r.html").read_text("utf-8")
    assert (page.count("<h2"), page.count("Confusion matrix")) == (4, 3)
    assert page.count('class="lead"') == 4
    with pytest.raises(FselError, match="no such run"):
        pos.report(tmp_path / "r.html", runs=9)


def test_every_column_is_explained(stems, tmp_path):
    stems.features_elision(short=True, name="d")
    stems.select("d", k=3, resamples=2, stand_ins=1)
    stems.sweep("d", methods="chi2,bd", k=[1, 20], folds=2, refit_C=1)
    stems.evaluate("d", folds=2, refit_C=1, metric="auc")
    stems.compare("d", "tree,svm", folds=2, refit_C=1)
    stems.tune("d", methods="chi2", k=5, folds=2, refit_C=1)
    stems.report(tmp_path / "r.html")
    figures = re.findall(r"<figure>.*?</figure>", (tmp_path / "r.html").read_text("utf-8"), re.S)
    assert len(figures) >= 12
    for figure in figures:
        headings, explained = (
            set(re.findall(f"<{t}\\b[^>]*>(.*?)</", figure)) for t in ("th", "dt")
        )
        assert headings <= explained or "the others" in explained


def test_a_page_can_leave_the_texts_out(store, tmp_path):
    store.ingest_documents(REVIEWS)
    store.features_text(words=1)
    store.evaluate("text", folds=2)
    store.select("text", k=2)
    for examples, is_quoted in ((3, True), (0, False)):
        store.report(tmp_path / "r.html", examples=examples)
        page = (tmp_path / "r.html").read_text("utf-8")
        assert bool(re.search("dull.? (film|acting)", page)) == is_quoted


def test_examples_are_of_the_runs_own_classes_and_side_of_the_median(store, tmp_path):
    y = np.arange(150) % 3
    x = 5 + np.random.default_rng(0).normal(size=(150, 50)) + 3 * np.outer(y, np.arange(50) == 7)
    store.features_matrix(x, np.array(list("abc"))[y])
    [kept] = store.select("matrix", k=1, classes="a,b").features
    store.report(tmp_path / "r.html", examples=20)
    [data] = re.findall(r'json">(.*?)</script>', (tmp_path / "r.html").read_text("utf-8"))
    [examples] = json.loads(data)["examples"].values()
    assert len(examples) == 20
    for _, label, _, found, _ in examples:
        assert label != "c"
        assert float(found.removeprefix("8=")) > kept.above


def test_the_lead_names_all_features_where_they_are_best(awkward):
    run = awkward.sweep("$x$ <S>", methods="chi2", k=2, folds=3, tolerance=None)
    assert "Best: logistic on all 6 features" in run._repr_html_()
