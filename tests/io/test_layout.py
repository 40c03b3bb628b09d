"""The rules of docs/layouts.md."""

import logging
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fsel import FselError
from fsel.io.layout import Expected, LayoutOptions
from fsel.io.line_counts import LineCounts
from fsel.io.records import read_records
from tests.support.inputs import delimited, source
from tests.support.strategies import cells, seeded, words

LABELLED = Expected({"label": ["label", "class", "y"], "text": ["text"]})
LONE_QUOTES = 'label\ttext\npos\t"so it begins\nneg\tplain one\npos\ta screen of 12"\n'


def read(text, separator=None, no_header=False, columns=None):
    options = LayoutOptions(separator=separator, no_header=no_header, columns=columns)
    records = read_records(source(text), LineCounts(), LABELLED, options)
    rows = records.rows(*range(len(records.columns)))
    return [records.header.names, *(row for _, row in rows)]


@seeded
@given(st.lists(st.tuples(words, cells, words), min_size=3, max_size=6), st.sampled_from("\t,;|"))
def test_tables_round_trip(rows, separator):
    rows = [["one", "text", "three"], *map(list, rows)]
    assert read(delimited([["Title"], [], *rows], separator, "\r\n")) == rows


@pytest.mark.parametrize(
    "text",
    [
        "sep=:\nsize:kind\n1:a\n2:b\n",
        "size  kind\n1     a \n2     b\n",
        "size, kind,\n1, a,\n,,\n2, b,\n",
        "Sizes\nsize;kind\n1;a\nsize;kind\n2;b\n",
        "# Exported: today\n# By: me\nsize,kind\n1,a\n2,b\n",
        "Measured,\nsize,kind\n1,a\n2,b\n",
    ],
)
def test_one_table_saved_in_many_ways(text):
    assert read(text) == [["size", "kind"], ["1", "a"], ["2", "b"]]


@pytest.mark.parametrize(
    "above", ["Exported,2020\nBy,me\n", "Exported,2020\n\n", "Sizes,,Kinds\n", "a,b,c\n\n"]
)
def test_details_above_the_header(above):
    assert read(f"{above}x,z,class\n1,2,a\n3,4,b\n")[:2] == [["x", "z", "class"], ["1", "2", "a"]]


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("a;1,5\nb;2,5\na;3,5\n", ["a", "3,5"]),
        ("a\tso, then\nb\twell, now\na\toh, no\n", ["a", "oh, no"]),
        ("text,label\nso,a|b\nwell,b|c\n", ["well", "b|c"]),
        ("text\ngood film\nbad film\n", ["bad film"]),
        ('text,label\n"a;b;c",x\n"d;e;f",z\n', ["d;e;f", "z"]),
    ],
)
def test_a_mark_inside_the_cells_is_no_separator(text, last):
    assert read(text)[-1] == last


def test_two_separators_that_fit_are_both_shown():
    with pytest.raises(FselError, match=r"\['d', 'e,f'\] or \['d;e', 'f'\].*separator"):
        read("a;b,c\nd;e,f\n")
    assert read("a;b,c\nd;e,f\n", separator="comma", no_header=True)[1:] == [
        ["a;b", "c"],
        ["d;e", "f"],
    ]


@pytest.mark.parametrize("rows_above", [0, 2000])
def test_lone_quotes_that_would_swallow_rows(rows_above):
    text = LONE_QUOTES.replace("text\n", "text\n" + "neg\tdull\n" * rows_above)
    both = rf"line {rows_above + 2}: .*'\"so it begins'.*'so it begins\\nneg.*separator.? tab"
    with pytest.raises(FselError, match=both):
        read(text)
    texts = [row[1] for row in read(text, separator="tab")[-3:]]
    assert texts == ['"so it begins', "plain one", 'a screen of 12"']


def test_lone_quotes_that_would_join_two_cells():
    with pytest.raises(FselError, match="line 2: a quote opens"):
        read('label\ttext\tnote\npos\t"so\tthen"\nneg\ta\tb\n')


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ('"so it begins', '"so it begins'),
        ('"Well," he said', '"Well," he said'),
        ('a screen of 12"', 'a screen of 12"'),
        ('"two\nlines"', "two\nlines"),
        ('"a\ttab"', "a\ttab"),
        ('"say ""no"""', 'say "no"'),
    ],
)
def test_quotes_beside_tabs(written, text):
    assert read(f"label\ttext\npos\t{written}\nneg\tplain\n")[1:] == [
        ["pos", text],
        ["neg", "plain"],
    ]


def test_a_bare_quote_shows_that_a_file_is_written_raw():
    found = read('label\ttext\npos\t"Well."\nneg\ta screen of 12"\n')
    assert [text for _, text in found[1:]] == ['"Well."', 'a screen of 12"']


@pytest.mark.parametrize(
    "text",
    [
        "a,pos\na,pos\nb,neg\n",
        "ham\tsee you at six\nspam\twin a prize\nham\ton my way\n",
        "5.1,3.5,a\n4.9,3.0,b\n6,2,c\n",
        "left,n,y\nright,y,n\nleft,y,y\n",
        "?,2,a\n1,3,b\n4,5,c\n",
        "0,1,a\n1,0,b\n1,1,c\n",
        "1,2,3,a\n0.5,0.1,0.2,a\n0.3,0.4,0.9,b\n",
        "2019,2020,a\n2003,2004,b\n2011,2012,c\n",
    ],
)
def test_a_first_row_like_the_others_is_data(text, caplog):
    with caplog.at_level(logging.INFO, "fsel"):
        names, *rows = read(text)
    assert (names[0], len(rows)) == ("column1", 3)
    assert "no header" in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "size,smoker\n1,smoker\n2,no\n",
        "0,1,class\n0,1,a\n1,0,b\n",
        "0,1,2\n3,4,a\n5,6,b\n",
        "outlook,play\nsunny,no\nrainy,yes\n",
    ],
)
def test_a_header_is_read_without_a_note(text, caplog):
    with caplog.at_level(logging.INFO, "fsel"):
        assert read(text) == [line.split(",") for line in text.split()]
    assert not caplog.text


def test_a_first_row_that_could_be_either():
    text = "2019,2020,region\n" + "1,2,north\n3,4,south\n" * 5
    with pytest.raises(FselError, match=r"line 1: .* either the header or a row of data"):
        read(text)
    assert len(read(text, no_header=True)) == 12
    assert len(read(text, columns="2019,2020,region")) == 11


@pytest.mark.parametrize("times", [1, 20])
@pytest.mark.parametrize(
    "header", ["0,1,2,3", ",0,1,2", "1,2,3,4", "0.0,1.0,2.0,3.0", "2018,2019,2020,outcome"]
)
def test_numbers_that_count_up_above_other_numbers_are_a_header(header, times):
    names, *rows = read(f"{header}\n" + "0.5,0.1,2.5,0\n0.7,0.2,1.5,1\n0.1,0.9,3.5,1\n" * times)
    assert (names, len(rows)) == (header.split(","), 3 * times)


@pytest.mark.parametrize(
    "text",
    [
        "2019,2020,outcome\n1,5,yes\n3,7,no\n5,2,yes\n",
        "2019,2020,outcome\n1,5,a\n3,7,b\n",
        "10,20,outcome\n1,5,yes\n3,7,no\n5,2,yes\n",
        "kind,10,20\nyes,1,5\nno,3,7\nyes,5,2\n",
        "400,410,420\n0.5,0.1,0\n0.7,0.2,1\n0.1,0.9,1\n",
        "1,2,3\n5,1,7\n2,2,4\n",
        "0,1\ngood film,pos\nbad film,neg\n",
    ],
)
def test_a_first_row_with_numbers_that_stands_out_is_not_taken_for_data(text):
    header, *rows = text.splitlines()
    with pytest.raises(FselError, match="either the header or a row of data"):
        read(text)
    assert len(read(text, columns=header)[1:]) == len(rows)
    assert len(read(text, no_header=True)[1:]) == len(rows) + 1


def test_columns_name_and_skip():
    found = read('1,x,"a, b",c\n2,y,d,e\n', columns="label,_,text,text")
    assert found == [["label", "text", "text"], ["1", "a, b", "c"], ["2", "d", "e"]]
    assert read("a,b\nc,d\n", columns="label,text")[1:] == [["a", "b"], ["c", "d"]]
    assert read("label,text\nc,d\n", columns="text,label") == [["text", "label"], ["c", "d"]]
    assert len(read("label,text\nc,d\n", no_header=True)) == 3
    with pytest.raises(FselError, match="names 3 columns, and the file has 2"):
        read("a,b\nc,d\n", columns="label,text,text")


@pytest.mark.parametrize(
    "text",
    [
        '"size" "text"\n"7" 1.5 "a b"\n"9" 2 "say \\"no\\""\n',
        'size\ttext\n7\t1.5\ta b\n9\t2\tsay "no"\n',
        '"size","text"\n"7",1.5,"a b"\n"9",2,"say \\"no\\""\n',
        '"","size","text"\n"7",1.5,"a b"\n"9",2,"say ""no"""\n',
    ],
)
def test_row_names_as_r_writes_them(text):
    assert read(text) == [["", "size", "text"], ["7", "1.5", "a b"], ["9", "2", 'say "no"']]


@pytest.mark.parametrize("separator", ["", "ab", '"', "\n", "§"])
def test_a_separator_is_one_plain_character(separator):
    with pytest.raises(FselError, match="`separator` takes one"):
        LayoutOptions(separator=separator)


def test_the_layout_needs_no_polars():
    code = "import sys, fsel.io.layout; print({'polars', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def _rows(cell, count=40):
    return [cell(number) for number in range(count)]


def _text(number):
    return f"the film that we saw on {'very ' * number}cold days was long"


def _person(number):
    return f"Ann {chr(65 + number % 26)}o{'l' * number}"


HEADERLESS = {
    "texts": (["Plot"], _rows(lambda n: [_text(n)])),
    "a label seen once": (["plot", "mood"], _rows(lambda n: [_text(n), "ab"[n % 2] if n else "c"])),
    "addresses": (["Who", "Where"], _rows(lambda n: [_person(n), f"{n + 1} Mill Lane"])),
    "e-mail": (["who", "contact"], _rows(lambda n: [_person(n), f"a{'n' * n}@example.org"])),
    "Chinese": (
        ["评论", "好坏"],
        _rows(lambda n: [f"很好，{'真' * n}不错。", "好差"[n % 2] if n else "中"]),
    ),
    "Chinese with no marks": (
        ["评论", "好坏"],
        _rows(lambda n: [f"这本书我们全家都{'很' * n}喜欢", "好差"[n % 2] if n else "中"]),
    ),
    "a survey": (
        ["What did you think of the film that you saw today?", "Would you go again?"],
        _rows(lambda n: [_text(n), ["yes", "no"][n % 2]]),
    ),
}


@pytest.mark.parametrize(("header", "rows"), HEADERLESS.values(), ids=HEADERLESS)
def test_a_row_of_new_words_is_judged_by_its_looks(header, rows):
    assert read(delimited(rows, "\t"), separator="tab")[1:] == rows
    assert read(delimited([header, *rows], "\t"), separator="tab") == [header, *rows]


@pytest.mark.parametrize(
    "rows",
    [
        _rows(lambda n: [_person(n), _person(n + 1)]),
        _rows(lambda n: [_person(n), "ab"[n % 2] if n else "c"]),
        _rows(lambda n: [_text(n), str(n) if n else "unknown"]),
    ],
)
def test_a_row_of_new_words_that_shows_nothing_is_refused(rows):
    with pytest.raises(FselError, match="either the header or a row of data"):
        read(delimited(rows, ","))
    assert read(delimited(rows, ","), no_header=True)[1:] == rows


def test_named_columns_do_not_cost_a_row_with_a_rare_label():
    rest = "".join(f"{'ab'[n % 2]},o{'k' * n}\n" for n in range(1, 20))
    with pytest.raises(FselError, match="either the header or a row of data"):
        read(f"c,fine\n{rest}", columns="label,text")
    assert len(read(f"c,{_text(0)}\n{rest}a,{_text(1)}\n", columns="label,text")[1:]) == 21


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("1940,1945,1950", "2.5,4.5,5.5\n1.5,0.5,7.5\n"),
        ("sex,married,union,sector", "m,married,in,shop\nf,single,out,farm\n" * 5),
    ],
)
def test_a_header_may_have_years_with_gaps_or_one_of_its_values(header, rows):
    assert read(f"{header}\n{rows}")[0] == header.split(",")


def test_rows_of_numbers_above_an_empty_row_are_no_titles():
    assert len(read("1,2,,\n,,,\n3,4,5,6\n7,8,9,1\n2,2,3,4\n")[1:]) == 4
