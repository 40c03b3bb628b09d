import os
import shutil
from pathlib import Path

import numba

import fsel
from tests.support.commands import python


def test_the_compile_note_ignores_functions_of_other_libraries(caplog):
    def generated(a):
        return a + 1

    generated.__module__ = None
    with caplog.at_level("INFO", "fsel"):
        assert numba.njit(generated)(1) == 2
    assert not caplog.messages


def test_an_install_that_cannot_be_written_compiles_once_with_a_note(tmp_path):
    package = tmp_path / "fsel"
    shutil.copytree(Path(fsel.__file__).parent, package, ignore=shutil.ignore_patterns("__py*"))
    (package / "solver" / "__pycache__").touch()  # a file in the way stops root too
    env = os.environ | {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    env.pop("NUMBA_CACHE_DIR", None)
    code = (
        "import logging, numpy, scipy.sparse; from fsel.solver import matrix;"
        "logging.basicConfig(level='INFO');"
        "x = matrix.from_scipy(scipy.sparse.eye_array(3).tocsr());"
        "print(matrix.keep_columns(x, numpy.arange(3) > 0).indices)"
    )
    first, second = (python(code, cwd=tmp_path, env=env) for _ in range(2))
    assert first.stdout == second.stdout == "[0 1]\n"
    assert first.stderr.count("Compiling fsel's kernels") == 1
    assert "Compiling" not in second.stderr
