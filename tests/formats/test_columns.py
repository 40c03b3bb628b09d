from fsel.formats.columns import read_columns
from fsel.io.line_counts import LineCounts
from tests.support.inputs import source


def test_a_token_is_not_taken_for_a_header():
    assert read_columns(source("a a DT\nword word NN\n"), LineCounts()).column(0).to_list() == [
        "a",
        "word",
    ]
