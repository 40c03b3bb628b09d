"""`ingest ptb`: the Penn Treebank."""

from fsel.formats.ptb import read
from fsel.ingest.corpus import ingest_corpus
from fsel.ingest.sources import Target
from fsel.io.inputs import Input
from fsel.io.paths import choose, expand
from fsel.runtime.errors import InputError
from fsel.spec.options.corpora import PtbOptions
from fsel.spec.results.sources import IngestedCorpus
from fsel.store.catalog import Catalog


def ingest(store: Catalog, options: PtbOptions) -> IngestedCorpus:
    inputs = expand(options.paths, options.encoding)
    suffixes = {each.path.suffix.lower() for each in inputs}
    best = next((suffix for suffix in (".mrg", ".pos") if suffix in suffixes), None)
    inputs = choose(
        inputs,
        lambda each: each.name.endswith(best) if best else not each.name.endswith(".prd"),
        f"a release repeats its text, so its {best} files are read" if best else ".prd has no tags",
    )
    first_of: dict[str, Input] = {}
    for each in inputs:
        twin = first_of.setdefault(each.path.stem.lower(), each)
        if {twin.path.suffix.lower(), each.path.suffix.lower()} == {".mrg", ".pos"}:
            raise InputError(each, None, f"it repeats the text of {twin}. Give one of the two.")
    target = Target(options.name, "ptb", options.replace)
    return ingest_corpus(store, target, options.split, inputs, read)
