import unicodedata

import pytest

from fsel.formats import phonology

HUNGARIAN = phonology.load(None, None, [])


@pytest.mark.parametrize(
    ("stem", "sounds"),
    [
        ("asszony", "a sz sz o ny"),
        ("bridzs", "b r i dzs"),
        ("Bagoly", "b a g o j"),
        (unicodedata.normalize("NFD", "TÜKÖR"), "t ü k ö r"),
        ("taxi", "t a k sz i"),
        ("façade", "f a c a d e"),
        ("víz-sugár", "v í z s u g á r"),
        ("b2", None),
    ],
)
def test_spelling(stem, sounds):
    assert HUNGARIAN.pronounce(stem) == (sounds and sounds.split())
