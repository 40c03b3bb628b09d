"""`ingest conll`: a corpus of one token a line."""

from functools import partial
from typing import Any

from fsel.formats.conll import read_conll
from fsel.ingest.corpus import ingest_corpus
from fsel.ingest.sources import Target
from fsel.io.paths import Paths, expand
from fsel.spec.options import listed
from fsel.store.catalog import Catalog


def ingest_conll(
    store: Catalog,
    paths: Paths,
    *,
    name: str = "conll",
    split: str = "train",
    columns: object = None,
    replace: bool = False,
    encoding: str = "utf-8",
) -> dict[str, Any]:
    """Read CoNLL-2000, CoNLL-U or HunTag files. `columns` names the columns, as form,tag,chunk."""
    read = partial(read_conll, roles=listed(columns, "--columns", str, unique=False))
    return ingest_corpus(
        store, Target(name, "conll", replace), split, expand(paths, encoding), read
    )
