import errno
import os
import stat

import numpy as np
import pytest

from fsel import FselError
from fsel.runtime.files import sync
from tests.support.commands import posix
from tests.support.tables import LEAKY_TABLE


def test_an_output_never_replaces_data(store, write):
    store.ingest_table(source := write("mine.csv", LEAKY_TABLE))
    (locked := write("locked.model", "mine")).chmod(0o400)
    for target in (source, locked, store.path / "manifest.json", store.path / "parts" / "m"):
        with pytest.raises(FselError, match="another name"):
            store.train("table", target)
        with pytest.raises(FselError, match="another name"):
            store.export("table", out=target, format="npz")
    store.features_matrix(np.eye(2), list("ab"))
    with pytest.raises(FselError, match="'table' was ingested from"):
        store.export("matrix", out=source, format="svmlight")
    assert (source.read_text(), locked.read_text()) == (LEAKY_TABLE, "mine")
    (private := write("private.model", "old")).chmod(0o600)
    store.train("table", private)
    assert private.stat().st_mode & 0o777 == 0o600


def refusing_folders(number):
    fsync = os.fsync

    def refuse(descriptor):
        if stat.S_ISDIR(os.fstat(descriptor).st_mode):
            raise OSError(number, os.strerror(number))
        fsync(descriptor)

    return refuse


def test_a_folder_that_cannot_be_synced(store, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", refusing_folders(errno.EINVAL))
    store.features_matrix(np.eye(2), list("ab"))
    assert store.select("matrix", k=2, out=tmp_path / "kept.txt").run == 1
    assert (tmp_path / "kept.txt").read_text() == "1\n2\n"


@posix
def test_a_failing_disk_is_not_passed_over(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", refusing_folders(errno.EIO))
    with pytest.raises(OSError, match="Input/output"):
        sync(tmp_path)
