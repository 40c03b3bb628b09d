"""`ingest ldv`: word lists with parts of speech, such as the Longman Defining Vocabulary."""

import re

from fsel.formats.wordlists import read_lexicon
from fsel.ingest import sample
from fsel.ingest.sources import Target
from fsel.io.inputs import Input
from fsel.io.line_counts import LineCounts
from fsel.io.paths import choose, expand
from fsel.io.spelling import commonest_first
from fsel.runtime.progress import log
from fsel.spec.options.lists import LdvOptions
from fsel.spec.results.sources import IngestedWords, WordFacts
from fsel.store.catalog import Catalog

_WORDNET_FILE = re.compile(r"index\.(noun|verb|adj|adv)")


def ingest(store: Catalog, options: LdvOptions) -> IngestedWords:
    if not options.paths:
        log.info(sample.LEXICON_NOTE)
    inputs = _without_wordnet_data(expand(options.paths or sample.lexicon_file(), options.encoding))
    line_counts = LineCounts()
    lexicon = read_lexicon(inputs, line_counts, options)
    labels_of_words = lexicon["word"].rle().struct.field("len")  # the words are sorted
    facts = WordFacts(
        words=len(labels_of_words),
        with_one_label=int((labels_of_words == 1).sum()),
        labels=commonest_first(lexicon["label"]),
    )
    files = [each.fingerprint for each in inputs]
    target = Target(options.name, "ldv", options.replace, sample=not options.paths)
    saved = target.save(store, "words", {"lexicon": lexicon}, files, facts, line_counts)
    return IngestedWords(**saved, **facts)


def _without_wordnet_data(inputs: list[Input]) -> list[Input]:
    indexes = [each for each in inputs if _WORDNET_FILE.fullmatch(each.name)] or inputs
    return choose(inputs, set(indexes).__contains__, "of WordNet, the four index files are read")
