import pytest

from fsel.formats import phonology
from fsel.runtime.errors import FselError


def test_phonology_columns_go_by_name(write):
    phonemes = write("p.csv", "class,Phoneme\nstop,k\nStop,t\nstop,p\n")
    found = phonology.load(write("g.csv", "phonemes,grapheme\nk t,x\n"), phonemes, [])
    assert found.graphemes == {"x": ["k", "t"]}
    assert found.phonemes == {"k": ["stop"], "t": ["stop"], "p": ["stop"]}
    with pytest.raises(FselError, match=r"line 3: .* another row"):
        phonology.load(write("twice.csv", "grapheme,phonemes\nx,k\nx,t\n"), phonemes, [])
