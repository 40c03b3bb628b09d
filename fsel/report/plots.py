"""Score against feature count, drawn from a run's summary."""

import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from fsel.runtime.errors import FselError
from fsel.runtime.files import PathLike, check_writable, replacing
from fsel.select.registry import SELECTORS
from fsel.spec.options.showing import PLOT_FORMATS
from fsel.spec.results.runs import Swept, Tuned
from fsel.spec.results.scores import Estimate

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart; markers serve grey print.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#444444")
_MARKERS = "os^Dv<>"


class Mark(NamedTuple):
    """A score with its interval, at a number of features."""

    features: float
    score: float
    low: float
    high: float

    @classmethod
    def of(cls, point: Estimate, metric: str) -> "Mark":
        return cls(point.features, point[metric], point.low, point.high)


@dataclass(frozen=True)
class Curve:
    label: str
    marks: Sequence[Mark]

    @classmethod
    def of(cls, label: str, points: Iterable[Estimate], metric: str) -> "Curve":
        return cls(label, [Mark.of(point, metric) for point in points])


@dataclass(frozen=True)
class Chart:
    title: str
    metric: str
    curves: Sequence[Curve]
    full: float | None = None  # the score with all features
    ringed: Mark | None = None
    ring_label: str = "the answer"
    tolerance: tuple[float, float] | None = None  # from the lowest score within it to the best


def sweep_chart(run: Swept | Tuned, title: str | None = None) -> Chart:
    curves = [
        Curve.of(_title(method), (p for p in run.curve if p.method == method), run.metric)
        for method in dict.fromkeys(point.method for point in run.curve)
    ]
    title = title or f"{run.dataset}: {run.instances:,} instances, {run.columns:,} features"
    chart = Chart(title, run.metric, curves, run.full[run.metric])
    if not (isinstance(run, Swept) and (answer := run.answer) and answer.best):
        return chart
    return replace(
        chart,
        ringed=Mark.of(answer, run.metric),
        ring_label="the answer" if answer.confirmed else "the answer (not confirmed)",
        tolerance=(answer.best.score - answer.tolerance, answer.best.score),
    )


def _title(method: str) -> str:
    return SELECTORS[method].title if method in SELECTORS else method


def check_path(path: PathLike) -> None:
    if Path(path).suffix.lower()[1:] not in PLOT_FORMATS:
        raise FselError(f"{path}: a plot's name ends in .{', .'.join(PLOT_FORMATS)}.")
    check_writable(path)


def save(chart: Chart, path: PathLike) -> None:
    check_path(path)
    with _drawn(chart) as figure, replacing(path) as scratch:
        figure.savefig(scratch, dpi=150)


def svg(chart: Chart) -> str:
    with _drawn(chart) as figure:
        figure.savefig(
            text := io.StringIO(),
            format="svg",
            metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")),
        )
    return text.getvalue()


@contextmanager
def _drawn(chart: Chart) -> Iterator["Figure"]:
    from matplotlib import rc_context, ticker
    from matplotlib.figure import Figure

    style = {
        "text.parse_math": False,  # a name such as $x$ is text
        "text.usetex": False,
        "pdf.fonttype": 42,
        "svg.hashsalt": "fsel",
        "axes.spines.top": False,
        "axes.spines.right": False,
    }
    with rc_context(style):  # type: ignore[arg-type]
        figure = Figure((6.4, 4), layout="constrained")
        axes = figure.add_subplot(xscale="log", xlabel="features kept (bands: 95% intervals)")
        axes.set(ylabel=f"{chart.metric} (%)")
        axes.set_title(chart.title, fontsize=11, wrap=True)
        handles: list[tuple[Any, str]] = []
        for n, curve in enumerate(chart.curves):
            marks = sorted(curve.marks, key=lambda mark: mark.features)
            x = [max(mark.features, 1) for mark in marks]
            y = [mark.score for mark in marks]
            low, high = [mark.low for mark in marks], [mark.high for mark in marks]
            colour = _COLOURS[n % len(_COLOURS)]
            line = axes.plot(x, y, color=colour, marker=_MARKERS[n % len(_MARKERS)], markersize=4)
            axes.fill_between(x, low, high, color=colour, alpha=0.12, linewidth=0)
            handles.append((line[0], curve.label))
        if chart.full is not None:
            level = axes.axhline(chart.full, color="grey", linestyle="--", linewidth=1)
            handles.append((level, "all features"))
        if chart.tolerance:
            band = axes.axhspan(*chart.tolerance, color="grey", alpha=0.2, linewidth=0)
            handles.append((band, "within the tolerance of the best"))
        if chart.ringed:
            at = (max(chart.ringed.features, 1), chart.ringed.score)
            [ring] = axes.plot(*at, "o", markersize=13, fillstyle="none", color="black")
            handles.append((ring, chart.ring_label))
        axes.xaxis.set_major_locator(
            ticker.LogLocator(subs=(1, 2, 5) if _decades(axes) < 3 else (1,))
        )
        axes.xaxis.set_major_formatter(lambda value, _: f"{value:,.0f}")
        axes.xaxis.set_minor_formatter(ticker.NullFormatter())
        axes.grid(alpha=0.25)
        axes.legend(*zip(*handles, strict=True), frameon=False, fontsize=9)
        yield figure


def _decades(axes: Any) -> int:
    low, high = axes.get_xlim()
    return len(str(int(high / low))) - 1
