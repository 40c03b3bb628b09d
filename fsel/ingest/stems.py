"""`ingest stems`: labelled stems, grouped by their compound heads."""

import polars as pl

from fsel.formats.stems import is_hunspell, read_stems
from fsel.ingest.sources import Target
from fsel.io.line_counts import LineCounts
from fsel.io.paths import choose, expand
from fsel.io.spelling import commonest_first
from fsel.linguistics import compounds
from fsel.spec.options.lists import StemsOptions
from fsel.spec.results.sources import IngestedStems, StemFacts
from fsel.store.catalog import Catalog


def ingest(store: Catalog, options: StemsOptions) -> IngestedStems:
    inputs = expand(options.paths, options.encoding)
    hunspell = any(map(is_hunspell, inputs))
    inputs = choose(inputs, lambda each: not hunspell or is_hunspell(each), "not Hunspell's")
    line_counts = LineCounts()
    table = read_stems(inputs, line_counts, options)
    derived = None
    if (ungrouped := table["group"] == "").any():
        named = dict(zip(map(str.lower, table["stem"]), table["group"], strict=True))
        heads = [named[head] or head for head in compounds.groups(table["stem"].to_list())]
        table = table.with_columns(group=pl.Series(heads).zip_with(ungrouped, table["group"]))
        derived = "labels and groups" if hunspell else "groups"
    facts = StemFacts(
        stems=len(table),
        groups=table["group"].n_unique(),
        labels=commonest_first(table["label"]),
        derived=derived,
    )
    target = Target(options.name, "stems", options.replace)
    files = [each.fingerprint for each in inputs]
    saved = target.save(store, "stems", {"stems": table}, files, facts, line_counts)
    return IngestedStems(**saved, **facts)
