"""The parameters of the commands that read corpora, and build features of their tokens."""

from typing import Any

from fsel.runtime.files import PathLike
from fsel.spec.options.base import Listed, Options, option
from fsel.spec.options.layout import LayoutOptions
from fsel.spec.options.shared import Encoded, SplitFiles, source_of, stored_as

MAX_RADIUS = 10
LARGE_CORPUS = 100_000  # training tokens; with so many, a feature that is seen once adds nothing
THESIS, LECTURE = "thesis", "lecture"


class PtbOptions(SplitFiles, Encoded):
    name: str = stored_as("ptb")


class SzegedOptions(SplitFiles, LayoutOptions, Encoded):
    name: str = stored_as("szeged")


class ConllOptions(SplitFiles, LayoutOptions, Encoded):
    name: str = stored_as("conll")


def _radius(help: str) -> Any:
    return option(help, default=None, least=0, most=MAX_RADIUS)


def _history(default: bool) -> Any:
    text = "Use the labels of the two tokens before as features. A crf leaves them aside."
    return option(text, default=default, negatable=True)


class WindowOptions(Options):
    name: str = stored_as("tokens")
    corpus: str | None = source_of("corpus")
    label: str | None = option(
        "The corpus column to learn, such as a second layer of entities. By default chunk for a "
        "chunker, and tag for a tagger.",
        default=None,
        metavar="COLUMN",
    )
    min_count: int | None = option(
        "Use only the features that at least this many training tokens have. By default 1; but 2 "
        f"for the presets chunks, phrases and entities, from {LARGE_CORPUS:,} tokens.",
        default=None,
        least=0,
    )
    template: Listed[str] = option(
        "A feature template, such as 'tag[-1]|form[0]', which may name any column of the corpus. "
        "Templates replace the default ones, or add to a --preset that is given.",
        default=(),
        many=True,
    )
    config: PathLike | None = option(
        "A TOML file of these options. An option that is given directly overrules it.",
        default=None,
        metavar="FILE",
    )


class ChunkOptions(WindowOptions):
    name: str = stored_as("chunk")
    preset: str | None = option(
        "The built-in templates: for flat chunks, for maximal NPs (phrases), for named entities, or "
        f"the thesis's. By default those that suit the corpus; or {THESIS}, with --radius, "
        "--pattern-radius or --conjunctions.",
        default=None,
        choices=("chunks", "phrases", "entities", THESIS),
    )
    types: Listed[str] = option(
        "The chunk types to learn, or all. By default NP, if the corpus has it.", default=()
    )
    scheme: int = option(
        "How many labels mark the NPs. 5 tells a chunk's first, inner and last token, a chunk of one "
        "token, and a token outside (B, I, E, 1, O). 8 is HunTag's set, which also tells whether "
        "an NP has another inside it.",
        default=5,
        choices=(5, 8),
    )
    radius: int | None = _radius(
        f"For {THESIS}: how many tokens on each side give their forms, trigrams and tags. By default "
        "5 for maximal NPs, and 2 for flat chunks."
    )
    pattern_radius: int | None = _radius(
        f"For {THESIS}: how many tokens on each side a pattern of tags can reach. By default 3."
    )
    conjunctions: bool | None = option(
        "Add features that combine nearby words and tags.", default=None, negatable=True
    )
    history: bool = _history(False)


class TagOptions(WindowOptions):
    name: str = stored_as("tag")
    preset: str | None = option(
        f"The built-in templates. By default tags; or the {LECTURE}'s fewer, with --radius.",
        default=None,
        choices=("tags", LECTURE),
    )
    radius: int | None = _radius(
        f"For {LECTURE}: how many words on each side are features. By default 2."
    )
    history: bool = _history(True)
