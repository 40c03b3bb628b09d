import pytest
from hypothesis import given
from hypothesis import strategies as st

from fsel.runtime.errors import FselError
from tests.support.inputs import assert_read_or_refused
from tests.support.strategies import noise, seeded, words
from tests.support.word_lists import nouns


@seeded
@given(text=noise)
def test_any_text_gives_a_result_or_a_clear_error(text):
    assert_read_or_refused(lambda text: nouns(text, f"SET {text}"), text)


@seeded
@given(st.dictionaries(words, st.booleans(), min_size=1))
def test_hunspell_plurals_tell_elision(entries):
    lines = (f"{w}okor/A\tpo:noun al:{w}{'okrok' if e else 'okorok'}" for w, e in entries.items())
    assert nouns("\n".join(["9", *lines])) == {f"{w}okor": e for w, e in entries.items()}


def test_a_hunspell_word_has_a_limit():
    with pytest.raises(FselError, match="line 2: this word is over the limit"):
        nouns(f"1\n{'a' * 201}\t1\n")


@pytest.mark.parametrize(
    ("settings", "forbidden", "allowed"),
    [
        ("FORBIDDENWORD w", "Aw", "AW"),
        ("FORBIDDENWORD w\nAF 2\nAF AB # 1\nAF Aw # 2", "2", "1"),
        ("FLAG long\nFORBIDDENWORD ab", "xyab", "xaby"),
        ("FLAG num\nFORBIDDENWORD 12", "7,12", "7,120"),
        ("FLAG UTF-8\nFORBIDDENWORD é", "Aé", "Aá"),
    ],
)
def test_forbidden_words_are_left_out(settings, forbidden, allowed):
    dic = f"2\nbokkor/{forbidden}\tpo:noun\nbokor/{allowed}\tpo:noun al:bokrok\n"
    assert nouns(dic, f"SET UTF-8\n{settings}\n") == {"bokor": True}


def test_fields_may_follow_a_space():
    dic = "3\nbokor/A po:noun al:bokrok\nház po:noun\nde facto po:noun\n"
    assert nouns(dic) == {"bokor": True, "ház": False}
