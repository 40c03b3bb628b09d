"""What is asked of one file of an ingest, and what comes of it."""

from dataclasses import dataclass, field

from fsel.formats.ngrams.layouts import ALL_YEARS
from fsel.spec.options.layout import NO_OPTIONS, LayoutOptions
from fsel.store.manifest import Part


@dataclass(frozen=True)
class Filters:
    years: tuple[int, int] = ALL_YEARS
    lowercase: bool = False
    min_count: int = 1
    max_order: int = 5
    layout: LayoutOptions = NO_OPTIONS
    # With these two, only n-grams that pair a diagnostic word with a vocabulary word are kept.
    diagnostics: tuple[str, ...] = ()
    vocabulary: tuple[str, ...] = ()

    def flags(self) -> list[str]:
        """The options that leave data out or merge it."""
        flags = {
            "--years {}:{}".format(*self.years): self.years != ALL_YEARS,
            "--lowercase": self.lowercase,
            f"--min-count {self.min_count}": self.min_count > 1,
            "--only-pos": self.diagnostics,
        }
        return [flag for flag, applies in flags.items() if applies]


@dataclass
class Output:
    """What one file gave for one order."""

    order: int
    cutoff: int | None  # the format's own
    settled: bool  # its keys strictly rise, and no filtering is owed
    part: Part | None = None
    rows: int = 0
    sum: int = 0
    smallest: int = 1 << 62
    first: list[str] = field(default_factory=list)
    last: list[str] = field(default_factory=list)
    expects_no_repeats: bool = False  # Google's files have each n-gram in one place
