"""Score against feature count, drawn from a run's summary."""

import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fsel.runtime.errors import FselError
from fsel.runtime.files import PathLike, check_writable, replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = ("png", "svg", "pdf")
METHOD_NAMES = {
    "chi2": "chi-square",
    "g2": "G²",
    "gain": "information gain",
    "bd": "brain damage",
    "l1": "L1",
}
# Okabe and Ito's colours, which colour-blind readers can tell apart; markers serve grey print.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#444444")
_MARKERS = "os^Dv<>"


@dataclass(frozen=True)
class Curve:
    label: str
    points: Sequence[Mapping[str, Any]]  # each with features, low, high and the metric


@dataclass(frozen=True)
class Chart:
    title: str
    metric: str
    curves: Sequence[Curve]
    full: float | None = None  # the score with all features
    chosen: Mapping[str, Any] | None = None  # the point to ring


def sweep_chart(run: Mapping[str, Any], title: str | None = None) -> Chart:
    points, answer = run["points"], run.get("answer") or {}
    curves = [
        Curve(METHOD_NAMES.get(method, method), [p for p in points if p["method"] == method])
        for method in dict.fromkeys(point["method"] for point in points)
    ]
    chosen = next(
        (p for p in points if all(p[k] == answer.get(k) for k in ("method", "size"))), None
    )
    title = (
        title or f"{run['dataset']}: {run['instances']:,} instances, {run['columns']:,} features"
    )
    return Chart(title, run["metric"], curves, run["full"][run["metric"]], chosen)


def check_path(path: PathLike) -> None:
    if Path(path).suffix.lower()[1:] not in FORMATS:
        raise FselError(f"{path}: a plot's name ends in .{', .'.join(FORMATS)}.")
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
        axes.set(ylabel=f"{chart.metric.replace('f1', 'F')} (%)")
        axes.set_title(chart.title, fontsize=11, wrap=True)
        handles = []
        for n, curve in enumerate(chart.curves):
            points = sorted(curve.points, key=lambda point: point["features"])
            x = [max(point["features"], 1) for point in points]
            y, low, high = (
                [point[key] for point in points] for key in (chart.metric, "low", "high")
            )
            colour = _COLOURS[n % len(_COLOURS)]
            line = axes.plot(x, y, color=colour, marker=_MARKERS[n % len(_MARKERS)], markersize=4)
            axes.fill_between(x, low, high, color=colour, alpha=0.12, linewidth=0)
            handles.append((line[0], curve.label))
        if chart.full is not None:
            level = axes.axhline(chart.full, color="grey", linestyle="--", linewidth=1)
            handles.append((level, "all features"))
        if chart.chosen:
            at = (max(chart.chosen["features"], 1), chart.chosen[chart.metric])
            [ring] = axes.plot(*at, "o", markersize=13, fillstyle="none", color="black")
            handles.append((ring, "the answer"))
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
