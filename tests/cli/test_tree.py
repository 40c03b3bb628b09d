import pytest

from tests.support.commands import process


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("evaluate pos --classes noun,prep", "no class 'prep'. The classes are: adjective, noun"),
        ("evaluate pos --classes noun", "only the class 'noun'"),
        ("evaluate nothing", "no dataset 'nothing'. It has: pos"),
        ("evaluate pos --method all --k 5", "--k is not for --method all"),
        ("evaluate pos --method bd --p 0.1", "one of --k or --top"),
        ("evaluate pos --folds 1", "--folds must be at least 2"),
        ("select pos --method l1 -C 0", "-C must be a positive"),
        ("select pos --method l1 -C 1,2", "`sweep` takes lists"),
        ("select pos --method best", "Choose from: chi2"),
        ("sweep pos --k 5,many", "--k takes whole numbers"),
        ("sweep pos --plot x.bmp", ".png, .svg, .pdf"),
    ],
)
def test_mistakes_get_a_plain_message(pos, cli, arguments, message):
    assert message in cli.error(*arguments.split())


def test_help_imports_nothing_heavy():
    import os

    loaded = process("--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr.split()
    assert "click" in loaded
    assert not {"numpy", "polars", "duckdb", "pyarrow", "rich"} & set(loaded)


def test_a_list_shows_whether_it_takes_numbers(cli):
    cli("sweep", "--help")
    assert all(shown in cli.out for shown in ("--k N,N", "-C N,N", "--classes A,B"))
