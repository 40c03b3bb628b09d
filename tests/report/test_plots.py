from fsel.report import plots


def test_a_plot_takes_no_name_for_mathematics(tmp_path):
    curve = plots.Curve(r"_$\nonsense$", [plots.Mark(features=1, score=1, low=0, high=2)])
    assert r"_$\nonsense$" in plots.svg(plots.Chart(r"$\nonsense$", "f1", [curve]))
