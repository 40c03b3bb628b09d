import polars as pl
import pytest
from hypothesis import given

from fsel import FselError
from fsel.io.layout import LayoutOptions
from fsel.io.line_counts import LineCounts
from fsel.io.paths import single
from fsel.io.records import read_records
from tests.support.inputs import assert_read_or_refused, source
from tests.support.strategies import noise, seeded

ARFF = """% Invented
@RELATION\t'two words'
@attribute\t'leaf size'\tinteger
@attribute seen date "yyyy-MM-dd"
@attribute class{1, 'b, c'}
@data
"""


def columns(file):
    records = read_records(file, LineCounts())
    return {
        name: x.to_list() for name, x in zip(records.header.names, records.columns, strict=True)
    }


def test_dense_arff():
    file = source(ARFF + "1.5,2020-01-31,1\n% a note\n?, ?, 'b, c'\n")
    expected = {"leaf size": ["1.5", ""], "seen": ["2020-01-31", ""], "class": ["1", "b, c"]}
    assert columns(file) == expected
    records = read_records(file, LineCounts())
    assert (records.lines.to_list(), records.categorical) == ([7, 9], {"class"})


def test_sparse_arff_leaves_out_zeros_and_first_values():
    found = columns(source(ARFF + "{0 3}\n{}\n{0 ?, 2 'b, c'}\n"))
    assert (found["leaf size"], found["class"]) == (["3", "0", ""], ["1", "1", "b, c"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ARFF + "1,?,z\n", "line 7: a value is not among"),
        (ARFF + "1,?\n", "line 7: this row does not have one value"),
        (ARFF + "{7 1}\n", "line 7: this row does not have one value"),
        (ARFF, "no rows"),
        ("@relation r\n@attribute a {" + "x," * 60 + "y z}\n@data\n", "line 2: an @attribute"),
        ("__label__a one\ntwo\n", "line 2: this line has no __label__"),
    ],
    ids=range(6),
)
def test_mistakes(text, message):
    with pytest.raises(FselError, match=message):
        columns(source(text))


@pytest.mark.parametrize("start", [ARFF, "@relation r\n@attribute ", "__label__a "], ids=range(3))
@seeded
@given(text=noise)
def test_any_text_gives_a_result_or_a_clear_error(start, text):
    assert_read_or_refused(lambda text: columns(source(start + text)), text)


def test_fasttext():
    found = columns(source('__label__pos so, "good"\n\n__label__neg\tdull\n'))
    assert found == {"label": ["pos", "neg"], "text": ['so, "good"', "dull"]}
    found = columns(source("__label__oil __label__gas up\n__label__oil down __label__x\n"))
    assert found == {"labels": [["oil", "gas"], ["oil", "x"]], "text": ["up", "down"]}


def test_a_frame_gives_texts_without_nuls():
    frame = pl.DataFrame(
        {"text": ["a\0b", "cafe\u0301"], "*": [["x\0y"], None], "meta": [{"n": 1}, {"n": 2}]}
    )
    expected = {"text": ["a b", "cafe\u0301"], "*": [["x y"], []], "meta": ['{"n":1}', '{"n":2}']}
    assert columns(single(frame)) == expected


def test_a_nul_leaves_every_row_its_own_features(store):
    store.ingest_documents(pl.DataFrame({"label": ["a", "b"], "text": ["one\0two", "three"]}))
    store.features_text(words="1")
    dataset = store.dataset("text")
    assert dataset.names.to_list() == ["one", "three", "two"]
    assert dataset.x.toarray().tolist() == [[1, 0, 1], [0, 1, 0]]


def test_layout_options_are_not_passed_over():
    with pytest.raises(FselError, match="names its own columns"):
        read_records(source('{"a": 1}'), LineCounts(), options=LayoutOptions(no_header=True))


@pytest.mark.parametrize(
    "text",
    [
        '{"text": {"0": "fine", "1": "dull"}, "label": {"0": "a", "1": "b"}}',
        '{"0": {"text": "fine", "label": "a"}, "1": {"text": "dull", "label": "b"}}',
        '{"text": ["fine", "dull"], "label": ["a", "b"]}',
    ],
)
def test_an_object_of_columns_is_not_one_row(cli, write, text):
    assert 'orient="records"' in cli.error("ingest", "documents", write("frame.json", text))
