from contextlib import closing
from itertools import groupby

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fsel.ingest.ngrams.sink import Sink


def test_unsorted_rows_are_grouped_by_their_first_word(tmp_path):
    words = ["a", "an", "then", "there", "they", "Z", "ő", "語"]
    first = np.random.default_rng(0).choice(words, 200).tolist()
    table = pa.table({"w1": first, "w2": list(map(str, range(200))), "count": range(200)})
    with closing(Sink(tmp_path / "part", table.schema)) as sink:
        sink.add(table[1:], needs_sorting=True)  # a slice does not start where its buffers do
        sink.flush()
    written = pq.read_table(tmp_path / "part")
    assert written.sort_by("count") == table[1:]
    groups = [word for word, _ in groupby(written["w1"].to_pylist())]
    assert sorted(groups) == sorted(words)
    assert [word[:3] for word in groups] == sorted(word[:3] for word in words)
