"""The view `keyness`: the macro `keyness_of`, applied to each source of documents."""

from fsel.sql import literal
from fsel.store.manifest import Manifest
from fsel.store.schema import LONG, REAL, TEXT, Table

NAME = "keyness"
USES = {"keyness_of", "documents", "_held_out"}
VIEW = Table(
    "source",
    "one row per word and label of a source of documents, counted outside the held-out split",
    {
        "word": (TEXT, "the word, in lower case"),
        "label": (TEXT, "the class, set against all other documents"),
        "count": (LONG, "occurrences under the label"),
        "g2": (REAL, "the likelihood-ratio statistic of the counts, which ignores bursts"),
        "log_ratio": (REAL, "log2 of per_million / other_per_million; above 0 if the label favours it"),
        "q": (REAL, "p, corrected for the number of words and labels: a false-discovery rate"),
        "p": (REAL, "the p-value for this word and label alone, with the text as the unit"),
        "other_count": (LONG, "occurrences in the other documents"),
        "per_million": (REAL, "occurrences per million words under the label"),
        "other_per_million": (REAL, "the same in the other documents"),
        "texts": (LONG, "texts of the label that have it; a group, or a text with its copies, is one"),
        "other_texts": (LONG, "other texts that have it"),
        "dp": (REAL, "dispersion over the label's texts: 0 if even, near 1 if all in one; null if absent"),
        "burstiness": (REAL, "the variance of the counts over that of independent tokens; at least 1"),
    },
)  # fmt: skip


def selects(manifest: Manifest) -> list[str]:
    """A query for each source, so that a condition on `source` spares the others' work."""
    return [
        f"select {name} as source, * from (\n"
        "    with training as (\n"
        '        select label, labels, "group", text from documents\n'
        f"        where source = {name}\n"
        "        qualify split != _held_out(bool_or(split = 'test') over (), bool_and(split = 'dev') over ())\n"
        "    )\n"
        "    from keyness_of('training')\n"
        ")"
        for name in (
            literal(n) for n, entry in manifest.entries.items() if entry.parts("documents")
        )
    ]
