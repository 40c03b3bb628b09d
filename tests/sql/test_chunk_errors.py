from tests.support.stores import rows

TRAIN = "a B-X\nb I-X\n. O\nc B-Y\n. O\n\n"
TEST = """\
a B-X\nb B-X\n. O\nc B-X\n. B-Y\n
. O\n. O\n. O\n. O\n. O\n. O\nc O\n. O\na B-X\nb I-X\n. O\n
"""


def test_each_kind_of_error_in_its_context(store, write):
    store.ingest_conll(write("train", 30 * TRAIN), columns="form,chunk")
    store.ingest_conll(write("test", TEST), columns="form,chunk", split="test")
    store.features_chunk(template="form[0]")
    store.evaluate("chunk", model="maxent", lambda_=0)
    query = """
        select position, error, before, truth, predicted, after from chunk_errors
        order by sentence, position"""
    assert rows(store, query) == [
        (0, "boundary", "", "[X a] [X b]", "[X a b]", ". c ."),
        (3, "type", "a b .", "[X c]", "[Y c]", "."),
        (4, "missed", "a b . c", "[Y .]", ".", ""),
        (6, "spurious", ". . . . .", "c", "[Y c]", ". a b ."),
    ]
    store.features_chunk(template="lower[0]")
    assert rows(store, query) == []
