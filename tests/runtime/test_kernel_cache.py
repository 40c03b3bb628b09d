import os
import shutil
from pathlib import Path

import pytest

import fsel
from tests.support.commands import python

MODULES = {
    "constant": "STEP = 1\n",
    "helper": (
        "from fsel.constant import STEP\nfrom fsel.runtime.jit import inline\n"
        "@inline\ndef step(n):\n    return n + STEP\n"
    ),
    "outer": (
        "from fsel import (\n    helper,\n)\nfrom fsel.runtime.jit import kernel\n"
        "@kernel\ndef twice(n):\n    return 2 * helper.step(n)\n"
    ),
}


@pytest.fixture
def package(tmp_path):
    """A copy of fsel with a kernel, its helper and that one's constant in three files."""
    folder = tmp_path / "fsel"
    shutil.copytree(Path(fsel.__file__).parent, folder, ignore=shutil.ignore_patterns("__py*"))
    for name, code in MODULES.items():
        (folder / f"{name}.py").write_text(code)
    return folder


def answer(package):
    """What the kernel gives in a new process, and whether that had to compile it."""
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    env.pop("NUMBA_CACHE_DIR", None)
    code = "from fsel.outer import twice; print(twice(10), len(twice.stats.cache_misses))"
    value, misses = python(code, cwd=package.parent, env=env).stdout.split()
    return int(value), misses != "0"


@pytest.mark.slow
def test_a_change_in_another_file_compiles_again(package):
    assert answer(package) == (22, True)
    assert answer(package) == (22, False)
    (package / "helper.py").write_text(MODULES["helper"].replace("+", "-"))
    assert answer(package) == (18, True)
    (package / "constant.py").write_text("STEP = 2\n")
    assert answer(package) == (16, True)


@pytest.mark.slow
def test_a_damaged_cache_is_made_again(package):
    answer(package)
    [index], [code] = (list(package.glob(f"__pycache__/*.{kind}")) for kind in ("nbi", "nbc"))
    spoilt = bytearray(code.read_bytes())
    spoilt[spoilt.index(b"twice")] ^= 1
    for file, content in [(index, b""), (index, index.read_bytes()[:40]), (code, spoilt)]:
        file.write_bytes(content)
        assert answer(package) == (22, True)
    assert answer(package) == (22, False)
