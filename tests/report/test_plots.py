import re
from pathlib import Path

import pytest

from fsel.report import document, plots


def test_a_plot_takes_no_name_for_mathematics(tmp_path):
    curve = plots.Curve(r"_$\nonsense$", [plots.Mark(features=1, score=1, low=0, high=2)])
    assert r"_$\nonsense$" in plots.svg(plots.Chart(r"$\nonsense$", "f1", [curve]))


def curve(style, full=None):
    return plots.Curve(
        str(style), [plots.Mark(features=10, score=90, low=89, high=91)], style, full
    )


def test_a_method_has_one_colour_in_any_company():
    methods = list(plots.METHOD_STYLES)
    forwards = plots.styles_of([curve(method) for method in methods])
    assert forwards == plots.styles_of([curve(method) for method in methods[::-1]])[::-1]
    others = plots.styles_of([curve("a user's own"), *map(curve, range(1, 8))])
    assert len({colour for colour, _ in forwards + others}) == len(methods) + 8
    assert {"l1", "bd", "chi2", "stepwise"} <= set(methods)


@pytest.mark.parametrize(
    ("fulls", "colours"), [((92, 93), {"#0072b2", "#d55e00"}), ((92, 92), set())]
)
def test_a_curves_line_for_all_features_has_its_colour_unless_it_is_shared(fulls, colours):
    drawn = plots.svg(plots.Chart("", "f1", [curve("l1", fulls[0]), curve("bd", fulls[1])]))
    dashed = re.findall(r"stroke-dasharray:[^\"]*stroke: (#\w+)", drawn)
    assert set(dashed) == colours | {"#808080"}  # the legend's is grey


def test_a_file_is_named_for_its_panel_and_has_its_caption(tmp_path):
    charts = [
        plots.Chart(title, "f1", [curve("l1")], "Ten folds.")
        for title in ("Figure 2.1a: adverb against rest", "../Scores")
    ]
    files = document.write("", [document.Section("Run 1", charts)], tmp_path / "r.html", ["svg"])
    names = [Path(file).name for file in files[1:]]
    assert names == ["001-figure-2-1a-adverb-against-rest.svg", "002-run-1-scores.svg"]
    assert all("Ten folds." in Path(file).read_text("utf-8") for file in files)
