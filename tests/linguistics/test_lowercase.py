"""Each form of the lower-case rule gives the same answer."""

import random
import subprocess
import sys
import unicodedata

import duckdb
import polars as pl
import pyarrow as pa
import pytest

from fsel.linguistics.lowercase import lower, lower_arrow, lower_polars, lower_sql


def by_sql(texts):
    table = pa.table({"text": pa.array(texts, pa.string())})
    with duckdb.connect() as db:
        return db.from_arrow(table).select(lower_sql("text")).pl().to_series().to_list()


FORMS = {
    "series": lambda texts: lower_polars(pl.Series(texts, dtype=str)).to_list(),
    "expression": lambda texts: (
        pl.DataFrame({"t": texts}, {"t": str}).select(lower_polars(pl.col.t))["t"].to_list()
    ),
    "arrow": lambda texts: lower_arrow(pa.array(texts, pa.string())).to_pylist(),
    "arrow, in chunks and sliced": lambda texts: lower_arrow(
        pa.chunked_array([["Σ", *texts[:2]], texts[2:]], pa.large_string())[1:]
    ).to_pylist(),
    "sql": by_sql,
}
every_form = pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)

KNOWN = {
    "İyi": "iyi",
    "I\u0307YI\u0307 i\u0307yi": "iyi iyi",
    "Z\u0307": "z\u0307",
    "ΟΔΟΣ": "οδος",
    "ΣΟΦΟΣ ΣΟΦΟΣ.": "σοφος σοφος.",
    "Σ": "σ",
    "ΩΣ'ΤΟΥ": "ωσ'του",
    "STRAẞE": "straße",
    "ǅep": "ǆep",
    "ЁЖ": "ёж",
    "it's A\0B": "it's a\0b",
    "": "",
}


def test_known_answers_for_a_string():
    assert {text: lower(text) for text in KNOWN} == KNOWN


@every_form
def test_known_answers(form):
    assert form([*KNOWN, None]) == [*KNOWN.values(), None]
    assert form(["ONLY", "Ascii", None]) == ["only", "ascii", None]
    assert form([]) == []


@pytest.fixture(scope="module")
def characters():
    """Those of Unicode 14, which all the libraries know, but for two that it has since redefined."""
    chars = [chr(code) for code in range(0x20000) if unicodedata.category(chr(code)) != "Cs"]
    old = pl.Series(chars).filter(
        pl.Series(chars).str.contains(r"[\p{Age=14.0}--[\p{Co}\x{295}\x{1171e}]]")
    )
    return old.to_list()


@every_form
@pytest.mark.parametrize("pattern", ["{0}Σ", "ΑΣ{0}", "Α{0}Σ"])
def test_every_character_beside_a_sigma(form, pattern, characters):
    texts = [pattern.format(char) for char in characters]
    assert [t for t, found in zip(texts, form(texts), strict=True) if found != lower(t)] == []


@every_form
def test_every_letter_that_python_knows(form):
    letters = [char for char in map(chr, range(0x20000)) if char.isalpha()]
    assert form(letters) == list(map(lower, letters))


@every_form
def test_runs_of_special_letters(form):
    rng = random.Random(0)
    texts = [
        "".join(rng.choices("ΣΣΣΑσİI.' -\u0301\u0307iʰ1\n", k=rng.randrange(9)))
        for _ in range(5000)
    ]
    assert form(texts) == [lower(text) for text in texts]


def test_the_module_loads_no_heavy_library():
    code = "import sys, fsel.linguistics.lowercase; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"polars", "pyarrow", "duckdb", "numpy"} & set(done.stdout.split())
