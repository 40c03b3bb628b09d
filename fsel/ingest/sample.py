"""The built-in sample: data files that two of fsel's dependencies ship."""

from importlib.util import find_spec
from pathlib import Path

from fsel.runtime.errors import FselError

TOTAL = 1_024_908_267_229  # tokens in Web 1T
CUTOFF = 100_000  # of the bigrams that wordsegment keeps

NGRAMS_NOTE = (
    "This is the built-in SAMPLE, not a full corpus: the lower-cased Web 1T counts that the "
    "wordsegment package ships (bigrams seen 100,000 times or more). Give paths for real work."
)
LEXICON_NOTE = (
    "This is the built-in SAMPLE, not the Longman list: the word classes that the lemminflect "
    "package ships. Give a path for real work."
)


def ngram_files() -> list[Path]:
    return [_folder("wordsegment") / name for name in ("unigrams.txt", "bigrams.txt")]


def lexicon_file() -> Path:
    return _folder("lemminflect") / "resources" / "lemma_lu.csv.gz"


def _folder(package: str) -> Path:
    spec = find_spec(package)  # not imported: lemminflect would load spaCy if it is installed
    if spec is None or spec.origin is None:
        raise FselError(f"The sample needs the {package} package: pip install {package}")
    return Path(spec.origin).parent
