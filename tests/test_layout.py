"""The rules that keep the test files apart."""

import re
import sys
from pathlib import Path

TESTS = Path(__file__).parent


def test_no_module_imports_a_test_or_conftest():
    importing = re.compile(r"^\s*(from|import) .*\b(conftest|test_\w+)\b", re.M)
    sources = {file: file.read_text("utf-8") for file in TESTS.rglob("*.py")}
    assert TESTS / "conftest.py" in sources
    assert [file for file, text in sources.items() if importing.search(text)] == []


def test_no_folder_can_shadow_a_standard_module():
    """Running tests/manual.py puts this folder on the path, where a package would come first."""
    importable = {file.parent.name for file in TESTS.glob("*/__init__.py")}
    importable |= {file.stem for file in TESTS.glob("*.py")}
    assert "support" in importable
    assert not importable & sys.stdlib_module_names
