"""What a run found, from its result alone: for a report's page and for a notebook."""

from fsel.report import answer, kept, plots, rows
from fsel.report.tables import Table
from fsel.select.registry import ALL
from fsel.spec.results.runs import (
    Compared,
    Evaluated,
    Run,
    ScoredRun,
    Selected,
    Setting,
    Swept,
    Trained,
    Tuned,
)
from fsel.spec.results.scores import Estimate

SHOWN = 200  # kept features, where a reader cannot ask for more


def lead(run: Run) -> str:
    """The finding, in a sentence or two."""
    if isinstance(run, Selected):
        return kept.summary(run)
    if isinstance(run, Swept) and run.answer:
        return " ".join(answer.verdict(run, run.answer))
    if isinstance(run, Trained):
        return f"Trained {run.model} on {run.features:,} features, and wrote {run.out}."
    best = focus(run)
    assert isinstance(run, ScoredRun) and isinstance(best, Estimate)
    size = f"{best.count:,.0f} {best.unit}s"
    size = f"all {size}" if best.method == ALL else f"{size} by {best.method}"
    how = {Evaluated: "", Tuned: "Best in tuning: "}.get(type(run), "Best: ")
    return (
        f"{how}{best.model} on {size} scores {run.metric} {best[run.metric]:.2f} "
        f"(95% interval {best.low:.2f} to {best.high:.2f})."
    )


def blocks(run: Run, caption: str, with_plot: bool = True) -> list[str | Table | plots.Chart]:
    """What follows the lead."""
    chart = [plots.sweep_chart(run)] if with_plot and isinstance(run, Swept | Tuned) else []
    # A chart's caption is the heading.
    found: list[str | Table | plots.Chart] = [] if chart else [f"{rows.heading(run)}."]
    match run:
        case Selected():
            every = kept.table(run)
            found += [
                Table("What was kept, best first", every[:SHOWN], ".5g", more_rows=every[SHOWN:])
            ]
        case Evaluated():
            found += [Table(caption, rows.evaluated(run))]
        case Compared():
            found += [Table(caption, rows.compared(run))]
        case Tuned():
            found += [*chart, Table(caption, rows.tuned(run))]
        case Swept():
            found[:0] = answer.details(run, run.answer) if run.answer else []
            found += [
                *chart,
                Table(caption, rows.swept(run)),
                Table("Paired differences with p < 0.05", rows.clear_differences(run)),
            ]
    if isinstance(run, ScoredRun) and (baseline := rows.baseline(run)):
        found.append(baseline)
    return found


def focus(run: Run) -> Setting | None:
    """The one setting whose features and errors are shown: the answer, or else the best."""
    match run:
        case Swept():
            return run.answer or max([*run.curve, run.full], key=lambda point: point[run.metric])
        case Tuned():
            return max(run.methods, key=lambda each: each.development)
        case Compared():
            return max(run.models, key=lambda each: each[run.metric])
    return run if isinstance(run, Setting) else None
