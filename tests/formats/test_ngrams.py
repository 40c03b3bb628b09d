from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fsel import FselError
from fsel.formats.ngrams.parse import Parser
from fsel.io.inputs import Input
from tests.support.inputs import assert_read_or_refused
from tests.support.ngrams import counts
from tests.support.strategies import line_ends, noise, seeded, words


def parsed(data, name="list"):
    parser, counts = Parser(Input(name, data=data)), Counter()
    for batch in parser.batches():
        for row, count in enumerate(batch.counts):
            counts[" ".join(batch.key(row))] += count
    return counts


def test_text_that_starts_like_zlib():
    assert parsed(b"x^2\t4\ny\t1\n") == {"x^2": 4, "y": 1}


@pytest.mark.parametrize(
    "text",
    [
        "of the\t90\nin a\t70\n, so\t5\n",
        "of the 90\nin a 70\n, so 5",
        "of the,90\nin a,70\n, so,5\n",
        'of the,90\nin a,70\n", so",5\n',
        '"of the";"90"\n"in a";"70"\n", so";"5"\n',
        "\ufeffof the\t90\r\n\r\nin a\t70\t\r\n, so\t 5 \r\n\t\r\n",
        "of the\t90\rin a\t70\r, so\t5\r",
        "Counts for 2019\n\nBigram\tFREQ\nof the\t90\nin a\t70\n, so\t5\n",
        'w1,w2,count\nof,the,90\nin,a,70\n",",so,5\n,,\n',
        "of\tthe\t90\nin\ta\t70\n,\tso\t5\n",
        "of the\t50\nin a\t70\n, so\t5\nof  the\t40\n",
        "     90 of the\n     70 in a\n      5 , so\n",
        "count ngram\n90 of the\n70 in a\n5 , so\n",
        "tag\tcount\nof the\t90\nin a\t70\n, so\t5\n",
        "90\tof\tthe\n70\tin\ta\n5\t,\tso\n",
        'Freq,Bigram\n90,of the\n70,in a\n5,", so"\n',
        ',bigram,count\n0,of the,90.0\n1,in a,70.0\n2,", so",5.0\n',
        "rank;w1;w2;n;Remarks\n1;of;the;9e+01;ok\n2;in;a;7.00E+01\n3;,;so;5;\n",
    ],
)
def test_count_lists_as_people_save_them(text):
    assert parsed(text.encode()) == {"of the": 90, "in a": 70, ", so": 5}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("the 1,234\nof 2,000\nin 12,345\n", "thousands"),
        ("1\tthe\t9\n2\tof\t8\n3\tin\t7\n", "numbers the rows"),
        ("word,next,count\nof,the,9\n", "the columns are"),
        ("count,word\n9,the\n8,a,b\n", "line 3: 3 cells"),
        ("1 the\n2 of\n3 in\n", "numbers the rows"),
        ("9,000 the\n8,000 of\n7,500 in\n", "line 1"),
        ("the\t9.000\nof\t800\n", "line 1: the count must be a whole number"),
        ("the\t1.25e1\nof\t800\n", "line 1: the count must be a whole number"),
        ("of\xa0the\t9\nin\xa0a\t8\nto\xa0be\t7\n", "no-break spaces"),
        ("a\t1990\t5\t1\nb\t1990\t7\t1\nTotal\t3980\t12\t2\n", "line 3: this row is the total"),
        ("Bigrams\t2019\nof the\t9\nin a\t7\n", "line 1: a 1-gram"),
        ("of the\t9\nof\t8\nin a\t7\n", "line 2: a 1-gram"),
        ("the\t9\n".encode("utf-16"), "not UTF-8"),
        (b"the\t9\nh\xe1z\t8\n", "line 2: this is not UTF-8"),
    ],
)
def test_an_ambiguous_list_is_refused_with_its_cause(text, cause):
    with pytest.raises(FselError, match=cause):
        parsed(text if isinstance(text, bytes) else text.encode())


WORDS = st.text("ab\"'#\\,;é0", min_size=1, max_size=4)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.tuples(WORDS, WORDS, st.integers(1, 10**12)), min_size=1),
    st.sampled_from(["\n", "\r\n"]),
)
def test_any_web1t_lines_equal_a_counter(lines, end):
    expected = Counter()
    for a, b, n in lines:
        expected[f"{a} {b}"] += n
    text = "".join(f"{a} {b}\t{n}{end}" for a, b, n in lines)
    assert parsed(text.encode(), "2gm-0000") == expected


PARSERS = {
    "counts": counts,
    "books": lambda text: counts(f"a\t1990,1,1\nb\t1990,1,1\nc\t{text}"),
}


@pytest.mark.parametrize("parser", PARSERS)
@seeded
@given(text=noise)
def test_any_text_gives_a_result_or_a_clear_error(parser, text):
    assert_read_or_refused(PARSERS[parser], text)


years = st.dictionaries(st.integers(1500, 2019), st.integers(1, 10**15), min_size=1, max_size=4)


@seeded
@given(st.dictionaries(words, years, min_size=1, max_size=4), line_ends)
def test_books_lines_sum_their_years(entries, end):
    v2 = (f"{w}\t{y}\t{n}\t1" for w, by_year in entries.items() for y, n in by_year.items())
    v3 = (w + "".join(f"\t{y},{n},1" for y, n in by.items()) for w, by in entries.items())
    expected = [(word, sum(by_year.values())) for word, by_year in entries.items()]
    assert counts(end.join(v2)) == counts(end.join(v3)) == expected


@pytest.mark.parametrize(
    ("parser", "text", "message"),
    [
        ("counts", "a,1990,12,3\nb,1991,5,4\n", "line 1: this looks like Google Books"),
        ("counts", "a 1990,12,3\nb 1991,5,4\n", "line 1: this looks like Google Books"),
        ("counts", "word,count\na,5\nb,7\nTotal,12\n\n", "line 4: this row is the total"),
    ],
    ids=lambda value: value[:12],
)
def test_refusals_name_the_cause(parser, text, message):
    with pytest.raises(FselError, match=message):
        PARSERS[parser](text)


def test_total_is_also_a_word():
    assert counts("a,5\nb,7\ntotal,11\n") == [("a", 5), ("b", 7), ("total", 11)]


def test_a_total_is_found_at_the_end_of_a_long_list():
    text = "".join(f"word{n}\t2\n" for n in range(200_000))
    with pytest.raises(FselError, match="line 200001: this row is the total"):
        counts(text + "Total\t400000\n")
