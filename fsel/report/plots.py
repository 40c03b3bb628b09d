"""Score against feature count, drawn from a run's summary."""

import io
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

lazy from matplotlib import font_manager, rc_context, ticker
lazy from matplotlib.axes import Axes
lazy from matplotlib.backends.backend_svg import FigureCanvasSVG
lazy from matplotlib.figure import Figure
lazy from matplotlib.layout_engine import ConstrainedLayoutEngine
lazy from matplotlib.lines import Line2D

from fsel.report import rows
from fsel.runtime.errors import FselError
from fsel.runtime.files import PathLike, check_writable, replacing
from fsel.select.registry import SELECTORS
from fsel.spec.options.showing import PLOT_FORMATS
from fsel.spec.results.runs import Swept, Tuned
from fsel.spec.results.scores import Estimate

# A method looks the same in every plot. The colours are Okabe and Ito's, which colour-blind
# readers can tell apart; the markers serve grey print.
METHOD_STYLES = {
    "l1": ("#0072B2", "o"),
    "bd": ("#D55E00", "s"),
    "chi2": ("#009E73", "^"),
    "stepwise": ("#CC79A7", "D"),
    "gain": ("#E69F00", "v"),
    "g2": ("#56B4E9", "<"),
    "chi2-sklearn": ("#00573F", ">"),
}
# For curves that differ in something else, such as a rule or a feature set.
OTHER_STYLES = (
    *(("#332288", "P"), ("#AA3377", "X"), ("#8C8C1F", "p"), ("#222222", "h")),
    *(("#8C564B", "*"), ("#44AA99", "d"), ("#9467BD", "8"), ("#EE6677", "H")),
)
# Matplotlib's own font has no Chinese, Japanese or Korean. These come with Linux, macOS or Windows.
EAST_ASIAN_FONTS = (
    *("Noto Sans CJK JP", "WenQuanYi Micro Hei", "Arial Unicode MS"),
    *("Microsoft YaHei", "Malgun Gothic"),
)
DODGE = 1.04  # the factor between the positions of two curves' marks, so that their bars both show
CAPTION_WIDTH, LEGEND_WIDTH, KEY_WIDTH = 105, 88, 7  # characters
_METRICS = {"f1": "F", "micro-f1": "micro F", "macro-f1": "macro F", "auc": "AUC"}


class Mark(NamedTuple):
    """A score with its interval, at a number of features, or of what else the chart counts."""

    features: float
    score: float
    low: float
    high: float
    hollow: bool = False  # the chart's caption says why

    @classmethod
    def of(cls, point: Estimate, metric: str) -> Mark:
        return cls(point.count, point[metric], point.low, point.high)


@dataclass(frozen=True)
class Curve:
    label: str
    marks: Sequence[Mark]
    style: str | int | None = None  # a method's name, or a place in OTHER_STYLES
    full: float | None = None  # its score with all features


@dataclass(frozen=True)
class Chart:
    title: str
    metric: str
    curves: Sequence[Curve]
    caption: str = ""
    ringed: Mark | None = None
    ring_label: str = "the answer"
    tolerance: tuple[float, float] | None = None  # from the lowest score within it to the best
    unit: str = "feature"  # what the horizontal axis counts


def sweep_chart(run: Swept | Tuned) -> Chart:
    curves = [
        Curve(
            title_of(method),
            [Mark.of(point, run.metric) for point in run.curve if point.method == method],
            method,
            run.full[run.metric],
        )
        for method in dict.fromkeys(point.method for point in run.curve)
    ]
    caption = f"{rows.heading(run)}."
    if isinstance(run, Tuned):
        caption += " The curves are the scores in tuning."
    title = f"{run.dataset}: score by number of {run.full.unit}s"
    chart = Chart(title, run.metric, curves, caption, unit=run.full.unit)
    if not (isinstance(run, Swept) and (answer := run.answer) and answer.best):
        return chart
    return replace(
        chart,
        ringed=Mark.of(answer, run.metric),
        ring_label="the answer" if answer.confirmed else "the answer (not confirmed)",
        tolerance=(answer.best.score - answer.tolerance, answer.best.score),
    )


def title_of(method: str) -> str:
    return SELECTORS[method].title if method in SELECTORS else method


def check_path(path: PathLike) -> None:
    if Path(path).suffix.lower()[1:] not in PLOT_FORMATS:
        raise FselError(f"{path}: a plot's name ends in .{', .'.join(PLOT_FORMATS)}.")
    check_writable(path)


def save(chart: Chart, path: PathLike) -> None:
    """A file travels alone, so it has the caption in it."""
    check_path(path)
    with drawn(chart) as figure, replacing(path) as scratch:
        if chart.caption:
            caption = textwrap.fill(chart.caption, CAPTION_WIDTH)
            figure.supxlabel(caption, x=0.01, ha="left", fontsize=8, color="#444444")
        figure.savefig(scratch, dpi=150)


def svg(chart: Chart) -> str:
    with drawn(chart) as figure:
        # `savefig` would draw everything twice, the first time only to run the layout.
        FigureCanvasSVG(figure)
        figure.set_dpi(72)
        ConstrainedLayoutEngine().execute(figure)
        figure.set_layout_engine(None)
        figure.savefig(
            text := io.StringIO(),
            format="svg",
            metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")),
        )
    return text.getvalue()


def styled() -> AbstractContextManager[None]:
    installed = font_manager.get_font_names()
    style = {
        "font.family": ["sans-serif", *(name for name in EAST_ASIAN_FONTS if name in installed)],
        "text.parse_math": False,  # a name such as $x$ is text
        "text.usetex": False,
        "pdf.fonttype": 42,
        "svg.fonttype": "none",  # a browser has fonts for every script
        "svg.hashsalt": "fsel",
        "axes.spines.top": False,
        "axes.spines.right": False,
    }
    return rc_context(style)  # type: ignore[arg-type]


@contextmanager
def drawn(chart: Chart, kind: type[Figure] | None = None) -> Iterator[Figure]:
    with styled():
        figure = (kind or Figure)((6.4, 4.4), layout="constrained")
        axes = figure.add_subplot(xscale="log", xlabel=f"{chart.unit}s kept (bars: 95% intervals)")
        axes.set(ylabel=f"{_METRICS.get(chart.metric, chart.metric)} (%)")
        figure.suptitle(chart.title, fontsize=11, wrap=True)
        handles = _draw_curves(axes, chart)
        if chart.tolerance:
            band = axes.axhspan(*chart.tolerance, color="grey", alpha=0.2, linewidth=0)
            handles.append((band, "within the tolerance of the best"))
        if chart.ringed:
            place = next((n for n, c in enumerate(chart.curves) if chart.ringed in c.marks), None)
            at = (_position(chart, place, chart.ringed), chart.ringed.score)
            [ring] = axes.plot(*at, "o", markersize=13, fillstyle="none", color="black")
            handles.append((ring, chart.ring_label))
        axes.xaxis.set_major_locator(
            ticker.LogLocator(subs=(1, 2, 5) if _decades(axes) < 3 else (1,))
        )
        axes.xaxis.set_major_formatter(lambda value, _: f"{value:,.0f}")
        axes.minorticks_off()
        axes.grid(alpha=0.25)
        axes.legend(  # above the axes, where it can hide no mark
            *zip(*handles, strict=True),
            loc="lower center",
            bbox_to_anchor=(0.5, 1),
            ncols=_legend_columns([label for _, label in handles]),
            columnspacing=1.2,
            frameon=False,
            fontsize=9,
        )
        yield figure


def styles_of(curves: Sequence[Curve]) -> list[tuple[str, str]]:
    """Each curve's colour and marker."""
    places = (c.style if isinstance(c.style, int) else n for n, c in enumerate(curves))
    return [
        METHOD_STYLES.get(str(curve.style), OTHER_STYLES[place % len(OTHER_STYLES)])
        for curve, place in zip(curves, places, strict=True)
    ]


def _draw_curves(axes: Axes, chart: Chart) -> list[tuple[Any, str]]:
    """Draw each with its bars and its line for all features, and return the legend's entries."""
    if places := [max(mark.features, 1) for curve in chart.curves for mark in curve.marks]:
        axes.set_xlim(min(places) / 1.3, max(places) * 1.3)
    handles: list[tuple[Any, str]] = []
    levels: dict[float, list[str]] = {}  # the colours of the curves that have each
    for place, (curve, (colour, marker)) in enumerate(
        zip(chart.curves, styles_of(chart.curves), strict=True)
    ):
        marks = sorted(curve.marks)
        x = [_position(chart, place, mark) for mark in marks]
        lows, highs = [mark.low for mark in marks], [mark.high for mark in marks]
        axes.vlines(x, lows, highs, color=colour, linewidth=1, alpha=0.7)
        look: dict[str, Any] = {"color": colour, "marker": marker, "markersize": 5}
        [line] = axes.plot(x, [mark.score for mark in marks], linewidth=1.4, **look)
        for at, mark in zip(x, marks, strict=True):
            if mark.hollow:
                axes.plot(at, mark.score, markerfacecolor="white", **look)
        handles.append((line, curve.label))
        if curve.full is not None:
            levels.setdefault(curve.full, []).append(colour)
    for level, colours in levels.items():
        colour = colours[0] if len(colours) == 1 and len(levels) > 1 else "grey"
        axes.axhline(level, color=colour, linestyle="--", linewidth=1)
    if levels:
        label = f"all {chart.unit}s" + (", by colour" if len(levels) > 1 else "")
        handles.append((Line2D([], [], color="grey", linestyle="--", linewidth=1), label))
    return handles


def _position(chart: Chart, place: int | None, mark: Mark) -> float:
    """Where on the x axis a mark of the curve at `place` goes."""
    steps = 0 if place is None else place - (len(chart.curves) - 1) / 2
    return max(mark.features, 1) * DODGE**steps


def _legend_columns(labels: Sequence[str]) -> int:
    """For the fewest rows that fit. The entries fill a column at a time."""
    for height in range(1, len(labels)):
        columns = [labels[start : start + height] for start in range(0, len(labels), height)]
        if sum(KEY_WIDTH + max(map(len, column)) for column in columns) <= LEGEND_WIDTH:
            return len(columns)
    return 1


def _decades(axes: Axes) -> int:
    low, high = axes.get_xlim()
    return len(str(int(high / low))) - 1
