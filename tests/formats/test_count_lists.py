import pytest

from fsel import FselError
from fsel.formats.ngrams.count_lists import find_count_list
from fsel.io.layout import LayoutOptions
from tests.support.inputs import source
from tests.support.ngrams import counts


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("szó\tdarab\nthe\t5\nof\t7\n", [("the", 5), ("of", 7)]),
        ('"word" "n"\n"1" "the" 5\n"2" "of" 7\n', [("the", 5), ("of", 7)]),
        ("# made by me\nthe\t5\n", [("the", 5)]),
        ("# a 5\n# b 7\n", [("#", "a", 5), ("#", "b", 7)]),
        ("a , 5\nb , 7\n", [("a", ",", 5), ("b", ",", 7)]),
        ("1,000 a 5\n1,000 b 7\n", [("1,000", "a", 5), ("1,000", "b", 7)]),
        ('" a "\t5\n', [('"', "a", '"', 5)]),
        ('" a ",5\n', [('"', "a", '"', 5)]),
        ('" the,5\nsaid ",3\n', [('"', "the", 5), ("said", '"', 3)]),
        ('5 "a"\n7 b\n', [('"a"', 5), ("b", 7)]),
    ],
)
def test_marks_that_are_words(text, expected):
    assert counts(text) == expected


@pytest.mark.parametrize("first", ["cat", "cat\t", "cat\tNaN", "cat\t12 000", "cat\t#DIV/0!"])
def test_a_bad_first_line_is_no_header(first):
    with pytest.raises(FselError, match="line 1: the count"):
        counts(f"{first}\nthe\t5\nof\t3\n")


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("1\tthe\t9\n2\tof\t8\n3\tin\t7\n", LayoutOptions(columns=("rank", "word", "count"))),
        ("x:9:the\ny:8:of\nz:7:in\n", LayoutOptions(separator=":", columns=("_", "count", "word"))),
    ],
)
def test_options_overrule_the_guess(text, options):
    found = find_count_list(source(text), text.splitlines(), options)
    assert found.plain(source(text), 1, text.encode()) == (b"the\t9\nof\t8\nin\t7\n", "\t")


@pytest.mark.parametrize("header", ["count,w2,w1", "n,second,first", "freq,Right word,Left word"])
def test_word_columns_go_by_their_names(header):
    assert counts(f"{header}\n5,the,of\n7,a,in\n") == [("of", "the", 5), ("in", "a", 7)]


def test_a_column_of_years_is_no_word():
    text = "of the\t1990\t5\nof the\t1991\t7\n"
    with pytest.raises(FselError, match=r"line 1: .* either years or .* word,_,count"):
        counts(text)
    found = find_count_list(source(text), text.splitlines(), LayoutOptions(columns="word,_,count"))
    assert found.plain(source(text), 1, text.encode()) == (b"of the\t5\nof the\t7\n", "\t")
