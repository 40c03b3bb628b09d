"""`ingest ldv`: word lists with parts of speech, such as the Longman Defining Vocabulary."""

import re
from collections import Counter
from typing import Any

from fsel.formats.wordlists import (
    read_lexicon,
)
from fsel.ingest import sample
from fsel.ingest.sources import Target
from fsel.io.inputs import Input
from fsel.io.line_counts import LineCounts
from fsel.io.paths import Paths, choose, expand
from fsel.runtime.progress import log
from fsel.store.catalog import Catalog

_WORDNET_FILE = re.compile(r"index\.(noun|verb|adj|adv)")


def ingest_ldv(
    store: Catalog,
    paths: Paths = (),
    *,
    name: str = "ldv",
    replace: bool = False,
    encoding: str = "utf-8",
) -> dict[str, Any]:
    """Read word lists into the `lexicon` view; with no path, the built-in sample."""
    if not paths:
        log.info(sample.LEXICON_NOTE)
    inputs, line_counts = expand(paths or sample.lexicon_file(), encoding), LineCounts()
    inputs = _without_wordnet_data(inputs)
    lexicon = read_lexicon(inputs, line_counts)
    facts = {
        "words": lexicon["word"].n_unique(),
        "with_one_label": int(lexicon["word"].is_unique().sum()),
        "labels": dict(Counter(lexicon["label"]).most_common()),
    }
    files = [each.fingerprint for each in inputs]
    target = Target(name, "ldv", replace, sample=not paths)
    return target.save(store, "words", {"lexicon": lexicon}, files, facts, line_counts)


def _without_wordnet_data(inputs: list[Input]) -> list[Input]:
    indexes = [each for each in inputs if _WORDNET_FILE.fullmatch(each.name)] or inputs
    return choose(inputs, set(indexes).__contains__, "of WordNet, the four index files are read")
