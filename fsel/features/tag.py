"""Tagging with Ratnaparkhi's history: two words on each side, two earlier tags, and affixes."""

from typing import Any

from fsel.features import sequences, templates
from fsel.runtime.errors import FselError
from fsel.runtime.files import PathLike
from fsel.store.catalog import Catalog

DEFAULTS = {"radius": 2, "min_count": 1, "history": True, "templates": []}
WORD = (
    "lower[0]",
    "shape[0]",
    *(f"{end}{n}[0]" for end in ("prefix", "suffix") for n in range(1, 5)),
)


def features_tag(
    store: Catalog,
    *,
    name: str = "tag",
    corpus: str | None = None,
    config: PathLike | None = None,
    radius: int | None = None,
    min_count: int | None = None,
    history: bool | None = None,
    template: list[str] | None = None,
) -> dict[str, Any]:
    """Build a dataset whose labels are a corpus's tags."""
    given = {
        "radius": radius,
        "min_count": min_count,
        "history": history,
        "templates": template or None,
    }
    chosen = templates.settings(DEFAULTS, config, given)
    usual = [f"form[{-chosen['radius']}:{chosen['radius']}]", *WORD]
    texts = [*(chosen["templates"] or usual), *templates.HISTORY * chosen["history"]]
    if {a for each in templates.parse(texts) for a in each.attributes} & {"tag", "pos", "piece"}:
        raise FselError("A tagger's templates cannot use tag, pos or piece: those are its answer.")
    corpus, entry, tokens = sequences.read_corpus(store, name, corpus)
    sequences.require(tokens, "tag", corpus, "a tag")
    recipe = {
        "task": "tag",
        "sequence": "tag",
        "templates": texts,
        "min_count": chosen["min_count"],
    }
    return sequences.save(store, name, (corpus, entry), tokens.with_columns(label="tag"), recipe)
