"""The parameters of `features elision`."""

from fsel.runtime.files import PathLike
from fsel.spec.options.base import Listed, Options, option
from fsel.spec.options.shared import source_of, stored_as

EXTRAS = ("suffix", "shape", "size")
FULL, SHORT = 10, 7  # phonemes from the end of the stem


class ElisionOptions(Options):
    name: str | None = stored_as(None, "By default elision or elision-short.")
    stems: str | None = source_of("stem list")
    short: bool = option(f"Use only a stem's last {SHORT} phonemes, not {FULL}.", default=False)
    positions: int | None = option(
        "Use this many phonemes from the end of a stem.", default=None, least=1, most=200
    )
    span: int = option("The most phonemes that one feature describes.", default=4, least=1)
    extras: Listed[str] = option(
        "Further features: a stem's last letters, its pattern of vowels and consonants, its length.",
        default=(),
        choices=(*EXTRAS, "all"),
    )
    graphemes: PathLike | None = option(
        "A table from spelling to phonemes, instead of Hungarian's.", default=None, metavar="FILE"
    )
    phonemes: PathLike | None = option(
        "A table from phonemes to their features, instead of Hungarian's.",
        default=None,
        metavar="FILE",
    )
    use: Listed[str] = option("Use only these columns of the phoneme table.", default=())
