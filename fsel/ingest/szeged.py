"""`ingest szeged`: the Szeged corpus and treebanks."""

from typing import Any

from fsel.formats.szeged import read
from fsel.ingest.corpus import ingest_corpus
from fsel.ingest.sources import Target
from fsel.io.paths import Paths, choose, expand
from fsel.store.catalog import Catalog

_NOT_TEXT = (".dtd", ".ent", ".xsl", ".xsd", ".css", ".pdf", ".doc", ".docx", ".html")


def ingest_szeged(
    store: Catalog,
    paths: Paths,
    *,
    name: str = "szeged",
    split: str = "train",
    replace: bool = False,
    encoding: str = "utf-8",
) -> dict[str, Any]:
    """Read Treebank XML, Corpus 2.5, CoNLL-2009, brackets or CoNLL-U. XML names its own encoding."""
    inputs = choose(
        expand(paths, encoding), lambda x: not x.name.endswith(_NOT_TEXT), "not corpus text"
    )
    return ingest_corpus(store, Target(name, "szeged", replace), split, inputs, read)
