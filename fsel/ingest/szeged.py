"""`ingest szeged`: the Szeged corpus and treebanks."""

from functools import partial

from fsel.formats.szeged import read
from fsel.ingest.corpus import ingest_corpus
from fsel.ingest.sources import Target
from fsel.io.paths import choose, expand
from fsel.spec.options.corpora import SzegedOptions
from fsel.spec.results.sources import IngestedCorpus
from fsel.store.catalog import Catalog

_NOT_TEXT = (".dtd", ".ent", ".xsl", ".xsd", ".css", ".pdf", ".doc", ".docx", ".html")


def ingest(store: Catalog, options: SzegedOptions) -> IngestedCorpus:
    inputs = choose(
        expand(options.paths, options.encoding),
        lambda x: not x.name.endswith(_NOT_TEXT),
        "not corpus text",
    )
    target = Target(options.name, "szeged", options.replace)
    return ingest_corpus(store, target, options.split, inputs, partial(read, options=options))
