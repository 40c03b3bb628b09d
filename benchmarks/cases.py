"""Every benchmark. `python -m benchmarks.cases NAME` runs one, and prints only its rows."""

import sys
import tempfile
from pathlib import Path

from benchmarks import (  # noqa: F401  (each registers its cases)
    deploying,
    keyness,
    ngrams,
    selection,
    sequences,
    solver,
    sweeps,
    texts,
    thesis,
)
from benchmarks.commands import run  # noqa: F401
from benchmarks.harness import CASES, DATA
from benchmarks.quality import (  # noqa: F401
    claims,
    discoveries,
    elision,
    keywords,
    scores,
    sentences,
    stepwise,
    taggers,
    word_classes,
)

if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir=DATA) as scratch:
        CASES[sys.argv[1]].function(Path(scratch))
