from fsel.features.attributes import kr_pieces


def test_kr_pieces():
    pieces = kr_pieces("NOUN<PLUR><POSS<1><PLUR>><CAS<ACC>>")
    assert pieces == ["NOUN", "NOUN_PLUR", "POSS", "POSS_1", "POSS_PLUR", "CAS_ACC"]
    assert kr_pieces("ADJ[COMPAR]/ADJ<PLUR>") == ["ADJ", "COMPAR", "ADJ_PLUR"]
