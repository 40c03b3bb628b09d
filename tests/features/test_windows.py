from itertools import pairwise

import numpy as np
import polars as pl

from fsel.features import templates, windows


def test_windows_equal_brute_force():
    rng = np.random.default_rng(0)
    sentences = [
        [
            (str(rng.choice(["a", "aaaa", "ő=", "b|c"])), str(rng.choice(["X", "Y"])))
            for _ in range(n)
        ]
        for n in (1, 5, 2, 9)
    ]
    table = pl.DataFrame(
        [(s, *token) for s, some in enumerate(sentences) for token in some],
        ["sentence", "form", "tag"],
        orient="row",
    )
    parsed = templates.parse(
        ["form[-2:2]", "trigram[-1:1]", "form[0]|tag[-2]", *templates.patterns(1)]
    )
    rows = windows.rows(table, parsed)
    x, names = rows.matrix(), rows.names
    assert (rows.matrix(slice(3, 9)) != x[3:9]).nnz == 0
    assert names.is_sorted()
    expected = []
    for sentence in sentences:
        padded = [("<S>",) * 2] * 2 + sentence + [("</S>",) * 2] * 2
        for i in range(2, len(sentence) + 2):
            found = {f"form[{o}]={padded[i + o][0]}" for o in range(-2, 3)}
            found.add(f"form[0]|tag[-2]={padded[i][0]} {padded[i - 2][1]}")
            for span in ((-1, 0), (0, 1), (-1, 0, 1)):
                found.add(
                    "|".join(f"pos[{o}]" for o in span)
                    + "="
                    + " ".join(padded[i + o][1] for o in span)
                )
            for o in (o for o in (-1, 0, 1) if 2 <= i + o < len(sentence) + 2):
                marked = f"^{padded[i + o][0]}$"
                found |= {f"trigram[{o}]={marked[n : n + 3]}" for n in range(len(marked) - 2)}
            expected.append(sorted(found))
    assert [names.gather(x.indices[a:b]).to_list() for a, b in pairwise(x.indptr)] == expected
    known = windows.rows(table, parsed, known=names[::3]).matrix()
    assert (known != x[:, ::3]).nnz == 0
