"""Where a recipe puts its figures, its verdicts, and what it could not do."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from fsel.api import Store
from fsel.report.document import Section
from fsel.report.plots import Chart, Curve
from fsel.report.tables import Table
from fsel.runtime.progress import log

Run = Mapping[str, Any]


@dataclass
class Notebook:
    store: Store
    sections: list[Section] = field(default_factory=list)
    claims: list[dict[str, str]] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    data: list[dict[str, str]] = field(default_factory=list)

    def source(self, table: str, usual: str, kind: str | None = None) -> str | None:
        """The source to use for `table`: a user's own before a sample, then the `usual` name."""
        entries = self.store.manifest().entries
        having = [n for n, e in entries.items() if e.parts(table) and kind in (None, e.kind)]
        return min(
            having, key=lambda n: (bool(entries[n].params.get("sample")), n != usual), default=None
        )

    def section(self, title: str, *blocks: str | Table | Chart) -> None:
        log.info("Done: %s", title)
        self.sections.append(Section(title, list(blocks)))

    def claim(self, claim: str, thesis: str, here: str, held: bool) -> None:
        """One of the thesis's conclusions, shown under the last section too."""
        verdict = "held" if held else "did not hold"
        self.claims.append({"verdict": verdict, "claim": claim, "thesis": thesis, "here": here})
        self.sections[-1].blocks.append(f"{claim} Thesis: {thesis}. Here: {here}. It {verdict}.")

    def differs(self, what: str, thesis: str, here: str) -> None:
        self.data.append({"data": what, "thesis": thesis, "here": here})


def points(run: Run, method: str | None = None) -> list[Run]:
    return [point for point in run["points"] if method in (None, point["method"])]


def mean(run: Run, method: str | None = None, most: float = float("inf")) -> float:
    """A method's mean score over its sizes up to `most`."""
    every = points(run, method)
    chosen = [point for point in every if point["features"] <= most] or every[:1]
    return sum(point[run["metric"]] for point in chosen) / len(chosen)


def chart(title: str, runs: Mapping[str, Run]) -> Chart:
    """One curve for each run; the line for all features is the first run's."""
    first = next(iter(runs.values()))
    curves = [Curve(label, run["points"]) for label, run in runs.items()]
    return Chart(title, first["metric"], curves, first["full"][first["metric"]])
