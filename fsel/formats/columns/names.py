"""What a column is called in the `tokens` table: by its role, or else by its own name."""

import re
from collections.abc import Collection, Sequence
from itertools import chain

from fsel.io.names import header_key, numbered_names, unnamed
from fsel.spec.options.layout import SKIPPED

# The columns that fsel has a use for, and what headers call them.
ROLES = {
    "sentence": ("sentence", "sentence #", "sentence id", "sent id"),
    "id": ("id",),
    "form": ("form", "word", "words", "token", "tokens", "string"),
    "lemma": ("lemma", "stem"),
    "tag": ("tag", "pos", "upos", "postag", "upostag", "kr", "msd"),
    "xpos": ("xpos", "xpostag"),
    "feats": ("feats", "feat"),
    "head": ("head",),
    "relation": ("relation", "deprel"),
    "misc": ("misc",),
    "chunk": ("chunk", "label", "gold", "np", "npbio"),
}
_ROLE_OF = {header_key(name): role for role, names in ROLES.items() for name in names}

# Names that mean something else: in the table, while it is read, or in a template.
RESERVED = {
    *ROLES, "source", "split", "position", "kr", "line", "label",
    "lower", "pos", "shape", "trigram", "piece",
    *(f"{end}{letters}" for end in ("prefix", "suffix") for letters in range(1, 7)),
}  # fmt: skip
_SYNTAX = re.compile(r"[\[\]|=,*^$\x00-\x1f]")  # of templates, lists and Polars' patterns


def role_of(name: str) -> str | None:
    """CoNLL-U Plus puts a project's name and a colon before the column's."""
    return _ROLE_OF.get(header_key(name.rpartition(":")[2]))


def own_name(name: str, taken: Collection[str] = ()) -> str:
    """A name for a column with no role. It is in lower case, since SQL ignores case."""
    name = _SYNTAX.sub("_", " ".join(name.lower().split()))
    choices = chain([name], numbered_names(name))
    return next(each for each in choices if each not in RESERVED and each not in taken)


def stored_name(name: str, columns: Collection[str]) -> str | None:
    """Which of the stored `columns` a user means by `name`."""
    return next((x for x in (name.lower(), role_of(name), own_name(name)) if x in columns), None)


def stored_names(written: Sequence[str], has_labels: Sequence[bool]) -> list[str]:
    """For the names in a header or in --columns. Of two with one role, the first has it."""
    roles = [role_of(name) for name in written]
    for place, name in enumerate(written):
        if roles[place] == "chunk" and not has_labels[place] and name.lower() != "chunk":
            roles[place] = None if "tag" in roles else "tag"  # `label` may be a tagger's
    while roles.count("chunk") > 1:  # as without a header, the last labels are the ones to learn
        roles[roles.index("chunk")] = None
    names: list[str] = []
    for place, (name, role) in enumerate(zip(written, roles, strict=True)):
        if name == SKIPPED:
            names.append(SKIPPED)
        elif role and role not in names:
            names.append(role)
        else:
            names.append(own_name(name.strip("* ") or unnamed(place), {*names, SKIPPED}))
    return names
