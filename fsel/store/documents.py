"""What the manifest says of a source of documents."""

from fsel.formats.labelled.labels import Stored
from fsel.spec.options.shared import SPLITS
from fsel.spec.reading import PLAIN
from fsel.spec.results.sources import DocumentFacts
from fsel.store.manifest import Piece


def stored_in(pieces: dict[str, Piece]) -> Stored:
    """The labels of these splits, and how the first of train, dev and test was read."""
    facts = {key: DocumentFacts.from_json(pieces[key].facts) for key in SPLITS if key in pieces}
    reading = next((each.reading for each in facts.values()), None)
    return Stored({split: each.labels for split, each in facts.items()}, reading or PLAIN)
