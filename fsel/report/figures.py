"""What `.plot()` gives: Matplotlib figures that a notebook shows, with or without pyplot."""

import io
from collections.abc import Sequence

from matplotlib.figure import Figure

from fsel.report import plots
from fsel.report.terminal import safe
from fsel.runtime.errors import FselError
from fsel.spec.results.runs import Compared, Run, Selected, Swept, Tuned

MOST_DOTS = 20
Dot = tuple[str, float, float | None, float | None]  # a name, a value, and its interval's ends


class Plot(Figure):
    def _repr_png_(self) -> bytes:
        self.savefig(data := io.BytesIO(), format="png")
        return data.getvalue()


def figure(run: Run) -> Figure:
    match run:
        case Swept() | Tuned():
            with plots.drawn(plots.sweep_chart(run), Plot) as drawn:
                return drawn
        case Compared():
            models = [(m.model, m[run.metric], m.low, m.high) for m in run.models]
            return _dots(run, models, f"{run.metric} (%)")
        case Selected() if run.kept_attributes:
            losses = [(a.name, a.loss or 0.0, a.low, a.high) for a in run.kept_attributes]
            return _dots(run, losses, f"points of {run.metric} lost without it", zero=True)
        case Selected() if run.features:
            effects = [
                (f"{f.name} ({f.label})", f.effect or 0.0, f.low, f.high) for f in run.features
            ]
            return _dots(run, effects, "log odds ratio with the class", zero=True)
        case Selected():
            raise FselError("There is nothing to plot, since no feature was kept.")
    raise FselError(
        "There is nothing to plot. Plot a sweep, a tuning, a comparison or a selection."
    )


def _dots(run: Run, dots: Sequence[Dot], measure: str, zero: bool = False) -> Figure:
    """The first ones, from the top down. An interval without an end runs to the edge."""
    names, values, lows, highs = zip(*dots[:MOST_DOTS], strict=True)
    with plots.styled():
        drawn = Plot((6.4, 1.2 + 0.25 * len(names)), layout="constrained")
        axes = drawn.add_subplot(xlabel=f"{measure} (bars: 95% intervals)", title=run.dataset)
        known = [each for each in (*values, *lows, *highs, *[0.0] * zero) if each is not None]
        margin = 0.05 * (max(known) - min(known)) or 1
        left, right = min(known) - margin, max(known) + margin
        lows = tuple(left if each is None else each for each in lows)
        highs = tuple(right if each is None else each for each in highs)
        axes.hlines(range(len(names)), lows, highs, color="#0072B2", linewidth=1)
        axes.plot(values, range(len(names)), "o", color="#0072B2", markersize=5)
        axes.set_yticks(range(len(names)), [safe(name)[:40] for name in names])
        axes.set(xlim=(left, right), ylim=(len(names) - 0.5, -0.5))
        axes.grid(alpha=0.25)
        if zero:
            axes.axvline(0, color="grey", linewidth=1)
    return drawn
