"""Accounting for every line that a reader meets."""

from collections import Counter
from dataclasses import dataclass, field

from fsel.spec.results.ingested import LinesRead


@dataclass
class LineCounts:
    """Lines read: each is kept, or dropped for a reason."""

    kept: int = 0
    dropped: Counter[str] = field(default_factory=Counter)

    def drop(self, reason: str, lines: int = 1) -> None:
        if lines:
            self.dropped[reason] += int(lines)

    def add(self, other: LineCounts) -> None:
        self.kept += other.kept
        self.dropped.update(other.dropped)

    def report(self) -> LinesRead:
        read = self.kept + self.dropped.total()
        return LinesRead(read=read, kept=self.kept, dropped=dict(self.dropped))
