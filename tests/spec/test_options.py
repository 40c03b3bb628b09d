import numpy as np
import pytest

from fsel import FselError
from fsel.spec.options.base import Listed, Options, option


class Base(Options):
    share: float = option("A share.", default=0.5, above=0, most=1)
    sizes: Listed[int] = option("Sizes.", default=(), least=1)


class Example(Base):
    count: int | None = option("A count.", default=None, least=2)
    names: Listed[str] = option("Names.", default=())
    colour: str = option("A colour.", default="red", choices=("red", "blue"))


@pytest.mark.parametrize("given", [[10, 5], (10, 5, 10), "10,5", " 10 , 5,", np.array([10, 5])])
def test_a_list_in_any_form(given):
    assert Example(sizes=given).sizes == (10, 5)


def test_one_value_and_none_are_lists_too():
    assert (Example(sizes=3).sizes, Example(sizes=None).sizes) == ((3,), ())


def test_only_text_is_cut_at_its_commas():
    assert Example(names=["a,b", "c"]).names == Example(names='"a,b",c').names == ("a,b", "c")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"count": 1}, "`count` must be at least 2, not 1."),
        ({"count": 2.5}, "`count` takes a whole number, not 2.5."),
        ({"count": "3"}, "`count` takes a whole number, not '3'."),
        ({"share": 0}, "`share` must be above 0, not 0."),
        ({"share": 1.5}, "`share` must be at most 1, not 1.5."),
        ({"share": float("nan")}, "`share` takes a finite number, not nan."),
        ({"sizes": [3, 0]}, "`sizes` must be at least 1, not 0."),
        ({"sizes": "3,x"}, "`sizes` takes whole numbers, separated by commas, not '3,x'."),
        ({"colour": "pink"}, "Unknown `colour` 'pink'. Choose from: red, blue."),
    ],
)
def test_a_bad_value_is_refused_by_its_keyword(given, message):
    with pytest.raises(FselError) as refusal:
        Example(**given)
    assert str(refusal.value) == message


def test_a_group_can_be_taken_out_and_used_as_a_key():
    group = Example(count=4, sizes="1,2").only(Base)
    assert {Base(sizes=[1, 2]): "found"}[group] == "found"
    assert group != Base()
