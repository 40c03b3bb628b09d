import io
import tarfile
import zipfile

import pytest
from xopen import xopen

from fsel.io.paths import expand
from fsel.runtime.errors import FselError
from tests.support.ngrams import counts
from tests.support.word_lists import lexicon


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


def test_accents_are_composed_in_every_reader():
    assert lexicon("cafe\u0301\tnoun\n") == {("café", "noun")}
    assert counts("cafe\u0301\t3\n") == [("café", 3)]
