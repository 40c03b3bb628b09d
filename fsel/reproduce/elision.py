"""Chapter 3: elision in Hungarian nouns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from fsel.commands.experiment import Experiment
from fsel.evaluate import folds
from fsel.evaluate.points import Point
from fsel.evaluate.pooled import Pooled
from fsel.evaluate.units import Units
from fsel.report.plots import title_of
from fsel.report.tables import Table
from fsel.reproduce.notebook import Notebook
from fsel.reproduce.scores import Score, Series, chart
from fsel.reproduce.settings import CHI2, FOLDS, all_features, selecting
from fsel.reproduce.verdicts import MARGIN, condition, mean
from fsel.select.registry import ALL
from fsel.spec.options.learning import Size

DATASET = "thesis-elision"
QUARTERS = 4
SIZES = (500, 1500, 5000, 20_000)
# The thesis chose p = 0.008, which it read off the chi-square distribution.
THESIS_SIZES = {CHI2: Size(critical=7.033), "bd": Size(k=20_000), "l1": Size(C=4)}
GRIDS = {
    ALL: [all_features()],
    CHI2: selecting(CHI2, [*SIZES, THESIS_SIZES[CHI2]]),
    "bd": selecting("bd", SIZES),
    "l1": selecting("l1", [Size(C=C) for C in (1, 4, 16)]),
}
THESIS_COLUMNS = ("thesis: F dev", "thesis: features", "thesis: F held out")
THESIS = {  # table 3.1
    ALL: (97.43, 960_000, 97.70),
    CHI2: (97.30, 46_000, 97.41),
    "bd": (97.08, 20_000, 97.41),
    "l1": (97.67, 1_500, 97.70),
}
AS_IN_THESIS = {ALL: all_features()} | {m: selecting(m, [s])[0] for m, s in THESIS_SIZES.items()}

_ByPoint = Mapping[Point, Pooled]


@dataclass(frozen=True)
class _Runs:
    development: Sequence[_ByPoint]  # by seed: ten folds of three quarters
    held_out: Sequence[_ByPoint]  # by seed: the fourth quarter
    grouped: _ByPoint  # four folds that hold out whole heads

    def series(self, method: str) -> Series:
        def score(point: Point) -> Score:
            return Score.of([run[point] for run in self.development])

        return Series({point: score(point) for point in GRIDS[method]}, score(all_features()))

    def at_best_size(self, method: str, runs: Sequence[_ByPoint]) -> Score:
        """Each seed chooses the size by its own development folds."""
        chosen = [
            max(GRIDS[method], key=lambda point: (run[point].score, -run[point].features))
            for run in self.development
        ]
        return Score.of([run[point] for run, point in zip(runs, chosen, strict=True)])


def run(book: Notebook) -> None:
    if not (stems := book.source("stems", "stems")):
        book.missing.append(
            "labelled stems, for chapter 3. Install Debian's hunspell-hu, or LibreOffice's Hungarian "
            "dictionary, then `fsel ingest stems hu_HU.dic`."
        )
        return
    built = book.store.features_elision(name=DATASET, stems=stems.name, positions=7, span=4)
    sizes = f"{built.instances:,} stems, {min(built.labels.values()):,} eliding"
    book.differs(
        "stems",
        "1,075 eliding and 48,392 other stems; 1,043,945 features",
        f"{sizes}; {built.features:,} features",
        stems,
    )
    runs = _measure(book.experiment(DATASET, metric="f1"), book.seeds)
    caption = f"{FOLDS}-fold cross-validation on three quarters of {sizes}; {book.over_seeds}."
    curves = {method: runs.series(method) for method in (CHI2, "bd", "l1")}
    best = {method: runs.at_best_size(method, runs.development) for method in GRIDS}
    book.section(
        "Figures 3.1 to 3.4 and table 3.1: elision",
        chart("Figures 3.1 to 3.4: elision", "f1", curves, caption),
        "Chi-square's sizes end with the thesis's p of 0.008. L1's are C = 1, 4 and 16.",
        *_tables(runs, best),
        "Compounds share their heads, so random folds flatter. Grouped folds hold out whole heads. "
        "A list of stems that was made from a dictionary has labels derived by rule, even where "
        "fsel was given only the list.",
    )
    _claims(book, curves, best)


def _measure(experiment: Experiment, seeds: range) -> _Runs:
    """All seeds' folds are fitted together, as they then share the passes over the matrix."""
    examples, engine = experiment.examples, experiment.engine
    points = [point for grid in GRIDS.values() for point in grid]
    wanted = []
    for seed in seeds:
        whole = replace(folds.whole(examples), seed=seed)
        quarter = whole.split(examples.data, QUARTERS, examples.held_out)[0]
        wanted += [(points, quarter.split(examples.data, FOLDS)), (points, [quarter])]
    by_head = replace(whole, units=Units.of(examples, grouped=True), seed=seeds[0])
    wanted.append(([*AS_IN_THESIS.values()], by_head.split(examples.data, QUARTERS, folds.GROUPED)))
    scored = engine.scored_together([(own, engine.trials(some, own)) for own, some in wanted])
    *by_seed, grouped = ({each.point: each for each in pooled} for pooled in scored)
    return _Runs(by_seed[::2], by_seed[1::2], grouped)


def _tables(runs: _Runs, best: Mapping[str, Score]) -> list[Table]:
    tuned, untuned = [], []
    for method, point in AS_IN_THESIS.items():
        held_out = runs.at_best_size(method, runs.held_out)
        tuned.append(
            {
                "method": title_of(method),
                "F dev": best[method].value,
                "features": round(held_out.features),
                "F held out": held_out.value,
                **dict(zip(THESIS_COLUMNS, THESIS[method], strict=True)),
            }
        )
        random = Score.of([run[point] for run in runs.held_out])
        untuned.append(
            {
                "method": title_of(method),
                "size": str(point.size),
                "features": round(random.features),
                "F held out": random.value,
                "F on four grouped folds": runs.grouped[point].score,
            }
        )
    return [
        Table("Table 3.1: each method at its best size in tuning", tuned),
        Table("Table 3.1 at the sizes that the thesis chose", untuned),
    ]


def _claims(book: Notebook, curves: Mapping[str, Series], best: Mapping[str, Score]) -> None:
    l1, others = best["l1"], {"bd": "brain damage", CHI2: "chi-square"}
    book.claim(
        "Elision: L1 matches the full set with a small part of the features.",
        "97.67 with 1,500 against 97.43 (table 3.1)",
        condition(f"its loss with {l1.features:,.0f}", best[ALL] - l1, below=MARGIN),
    )
    book.claim(
        "Elision: with each method at its best size, L1 scores highest.",
        "97.67 against 97.08 and 97.30 (table 3.1)",
        *(condition(f"its lead over {name}", l1 - best[m], above=0) for m, name in others.items()),
    )
    rivals = {name: curves[method].nearest(l1.features) for method, name in others.items()}
    book.claim(
        "Elision: the other methods need more features than L1.",
        "20,000 and 46,000 against 1,500 (table 3.1)",
        *(
            condition(f"L1's lead over {rival.features:,.0f} by {name}", l1 - rival, above=0)
            for name, rival in rivals.items()
        ),
    )
    lead = mean(curves["bd"].at(k) - curves[CHI2].at(k) for k in SIZES)
    book.claim(
        "Elision: chi-square needs more features than brain damage.",
        "twice as many for the same score (section 3.5)",
        condition("brain damage's mean lead up to 20,000 features", lead, above=0),
    )
