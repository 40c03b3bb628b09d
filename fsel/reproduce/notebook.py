"""Where a recipe finds its data, and puts its figures, its verdicts and what it could not do."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from fsel.api import Store
from fsel.commands.experiment import Experiment
from fsel.commands.options import EvaluateOptions
from fsel.report.document import Section
from fsel.report.plots import Chart
from fsel.report.tables import Table
from fsel.reproduce import verdicts
from fsel.runtime.progress import log
from fsel.spec.results.showing import Claim, DataDifference
from fsel.spec.results.store import EntryStatus
from fsel.sql import literal
from fsel.store.catalog import Catalog


@dataclass
class Notebook:
    store: Store
    seeds: range = range(1)  # of the chapter at hand
    sections: list[Section] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    data: list[DataDifference] = field(default_factory=list)

    @cached_property
    def catalog(self) -> Catalog:
        return Catalog(self.store.path)

    @property
    def over_seeds(self) -> str:
        """For a caption."""
        first, last = self.seeds[0], self.seeds[-1]
        return f"seed {first}" if first == last else f"mean of seeds {first} to {last}"

    def experiment(self, dataset: str, **options: Any) -> Experiment:
        return Experiment(self.catalog, EvaluateOptions(dataset=dataset, **options))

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

    def claim(self, claim: str, thesis: str, *conditions: verdicts.Condition) -> None:
        """One of the thesis's conclusions, shown under the last section too.

        `thesis` says where it stands, and gives no figure or words but the thesis's own.
        """
        verdict, here = verdicts.verdict(conditions), "; ".join(map(str, conditions))
        self.claims.append(Claim(verdict=verdict, claim=claim, thesis=thesis, here=here))
        self.sections[-1].blocks.append(
            f"{verdict.capitalize()}: {claim} Thesis: {thesis}. Here: {here}."
        )

    def differs(self, what: str, thesis: str, here: str, source: EntryStatus | None = None) -> None:
        """How the data differs. What fsel worked out by rule from the `source` is said too."""
        if source and (derived := source.params.get("derived")):
            here = f"{here}. Derived by rule: {derived}"
        self.data.append(DataDifference(data=what, thesis=thesis, here=here))
