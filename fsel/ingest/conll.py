"""`ingest conll`: a corpus of one token a line."""

from functools import partial

from fsel.formats.conll import read_conll
from fsel.ingest.corpus import ingest_corpus
from fsel.ingest.sources import Target
from fsel.io.paths import expand
from fsel.spec.options.corpora import ConllOptions
from fsel.spec.results.sources import IngestedCorpus
from fsel.store.catalog import Catalog


def ingest(store: Catalog, options: ConllOptions) -> IngestedCorpus:
    read = partial(read_conll, options=options)
    target = Target(options.name, "conll", options.replace)
    inputs = expand(options.paths, options.encoding)
    return ingest_corpus(store, target, options.split, inputs, read)
