import csv
import json
import os
import re
import shutil
import subprocess
import zipfile
from html import unescape

import numpy as np
import pytest

from fsel import FselError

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
    assert not re.search(r"<script|https?:|<S>", page)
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
    with pytest.raises(FselError, match="no such run"):
        pos.report(tmp_path / "r.html", runs=9)


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_in_a_browser(awkward, tmp_path):
    awkward.report(tmp_path / "r.html")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += ["--disable-background-networking", "--disable-component-update", "--dump-dom"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    flags += [f"--user-data-dir={tmp_path / 'profile'}", f"--log-net-log={tmp_path / 'net.json'}"]
    shown = subprocess.run(
        ["chromium", *flags, (tmp_path / "r.html").as_uri()],
        capture_output=True,
        text=True,
        timeout=90,
    )
    assert set(NAMES) <= cells(shown.stdout)
    events = json.loads((tmp_path / "net.json").read_text())["events"]
    initiators = {event.get("params", {}).get("initiator") for event in events}
    assert not initiators & {
        "null",
        "file://",
    }  # the browser's own requests have no page behind them
