import re

from tests.support.chunks import invent
from tests.support.reproduction import outcome, outcomes


def test_no_method_wins_where_the_tags_tell_every_chunk(store, write, tmp_path):
    text = invent(40, 0)
    store.ingest_conll(write("c", text))
    found = store.reproduce("chunk", out=tmp_path / "r.html")
    assert found["missing"] == []
    assert found["data"][0]["here"].startswith(f"conll: {len(text.split()) // 3} tokens, 5 labels")
    verdicts, figures = zip(*outcomes(found), strict=True)
    assert verdicts == ("held", "did not hold", "did not hold", "did not hold")
    assert re.fullmatch(r"100.00 with [0-4]\.\d% of them, against 100.00", figures[0])
    assert figures[1] == "100.00 against 100.00"
    assert re.fullmatch(r"100.00 with \d+ features, against L1's 100.00 with \d+", figures[2])
    assert figures[3].startswith("+0.00,")
    assert (tmp_path / "r.html").read_text("utf-8").count("<img") == 4


def test_transitions_win_where_only_they_tell_the_chunks(store, write, tmp_path):
    """All tokens look alike and every other one is a chunk, in sentences wider than the window."""
    store.ingest_conll(write("c", ("la X B-NP\nla X O\n" * 20 + "\n") * 12))
    found = store.reproduce("chunk", out=tmp_path / "r.html")
    verdict, gain = outcome(found, "The transition model")
    assert verdict == "held"
    assert float(gain.partition(",")[0]) > 15
