import pytest
from hypothesis import given

from fsel.io.layout import Expected
from fsel.io.line_counts import LineCounts
from fsel.io.records import is_table, read_records
from fsel.runtime.errors import FselError
from tests.support.inputs import assert_read_or_refused, source
from tests.support.strategies import noise, seeded

PARSERS = {
    "records": lambda text: read_records(source(text), LineCounts()),
}


@pytest.mark.parametrize("parser", PARSERS)
@seeded
@given(text=noise)
def test_any_text_gives_a_result_or_a_clear_error(parser, text):
    assert_read_or_refused(PARSERS[parser], text)


@pytest.mark.parametrize(
    ("parser", "text", "message"),
    [
        ("records", "x;n;y\na;1,5;p\nb;2;q\nSum;3,5;r\n", "line 4: this row is the total"),
        ("records", "[{}]", "no rows"),
        ("records", "a," * 20_000 + "b" + "\n1,2" * 6000, "over the limit"),
        ("records", "text,label\nwell,a,x\nso,b,y\n", "line 1: the header has too few names"),
    ],
    ids=lambda value: value[:12],
)
def test_refusals_name_the_cause(parser, text, message):
    with pytest.raises(FselError, match=message):
        PARSERS[parser](text)


def test_a_quoted_cell_may_hold_a_tab():
    found = read_records(source('text\tlabel\n"a\tb"\tx\nc\ty\n'), LineCounts())
    assert found.text(0).to_list() == ["a\tb", "c"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id,Text\n1,a film\n", True),
        ('"review"\t"stars"\nfine\t3\n', True),
        ("My reviews\n\nid;text\n1;a film\n2;dull\n", True),
        ('{"text": "a film"}\n', True),
        ("__label__pos a film\n", True),
        ("a fine film, I think\ndull, too long\n", False),
        ("text\nreview\n", False),
        ("I read the book twice, review, and all.\n", False),
        ("fine\nok, text\nso dull\n", False),
        ("", False),
    ],
)
def test_piped_text_is_a_table_or_one_text_a_line(text, expected):
    assert is_table(source(text), Expected({"text": ["text", "review"]})) == expected


def test_documents_without_a_header(store, write):
    text = "ham\tsee you at six\nspam\twin a prize\nham\ton my way\nspam\tclaim it now"
    store.ingest_documents(write("sms.tsv", text))
    found = store.sql("select label, text from documents").rows()
    assert found == [tuple(line.split("\t")) for line in text.split("\n")]
