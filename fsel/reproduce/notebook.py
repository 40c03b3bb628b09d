"""Where a recipe puts its figures, its verdicts, and what it could not do."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from fsel.api import Store
from fsel.report.document import Section
from fsel.report.plots import Chart, Curve
from fsel.report.tables import Table
from fsel.runtime.progress import log
from fsel.spec.results.runs import SweepPoint, Swept
from fsel.spec.results.showing import Claim, DataDifference
from fsel.spec.results.store import EntryStatus
from fsel.sql import literal

# The thesis's classifier. fsel's own default tunes C.
CLASSIFIER: Mapping[str, Any] = {"model": "logistic", "scheme": "ovr", "refit_C": 1}


@dataclass
class Notebook:
    store: Store
    sections: list[Section] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    data: list[DataDifference] = field(default_factory=list)

    def source(self, table: str, usual: str, kind: str | None = None) -> EntryStatus | None:
        """The source to use for `table`: a user's own before a sample, then the `usual` name."""
        having = [
            source
            for source in self.store.status().sources
            if kind in (None, source.kind) and self.has_rows(source.name, table)
        ]
        return min(having, key=lambda s: (s.params["sample"], s.name != usual), default=None)

    def has_rows(self, source: str, table: str) -> bool:
        return bool(
            self.store.rows(f"select 1 from {table} where source = {literal(source)} limit 1")
        )

    def section(self, title: str, *blocks: str | Table | Chart) -> None:
        log.info("Done: %s", title)
        self.sections.append(Section(title, list(blocks)))

    def claim(self, claim: str, thesis: str, here: str, held: bool) -> None:
        """One of the thesis's conclusions, shown under the last section too."""
        verdict = "held" if held else "did not hold"
        self.claims.append(Claim(verdict=verdict, claim=claim, thesis=thesis, here=here))
        self.sections[-1].blocks.append(f"{claim} Thesis: {thesis}. Here: {here}. It {verdict}.")

    def differs(self, what: str, thesis: str, here: str) -> None:
        self.data.append(DataDifference(data=what, thesis=thesis, here=here))


def points(run: Swept, method: str | None = None) -> list[SweepPoint]:
    return [point for point in run.curve if method in (None, point.method)]


def only(run: Swept, method: str) -> Swept:
    return replace(run, curve=points(run, method))


def mean(run: Swept, method: str | None = None, most: float = float("inf")) -> float:
    """A method's mean score over its sizes up to `most`."""
    every = points(run, method)
    chosen = [point for point in every if point.features <= most] or every[:1]
    return sum(point[run.metric] for point in chosen) / len(chosen)


def chart(title: str, runs: Mapping[str, Swept]) -> Chart:
    """One curve for each run; the line for all features is the first run's."""
    first = next(iter(runs.values()))
    curves = [Curve.of(label, run.curve, first.metric) for label, run in runs.items()]
    return Chart(title, first.metric, curves, first.full[first.metric])
